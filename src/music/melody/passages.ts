/** A part that mostly accompanies may still have a solo, or quote a tune for a few bars. */
import type { Line } from "../line.ts";
import type { Candidate } from "./candidate.ts";
import type { Context } from "./context.ts";
import ranking from "./ranking.table.json" with { type: "json" };
import { lineOf, stitch } from "./stitch.ts";
import { BAR_COLUMNS, NOTES, SCORES, STEPS } from "./voice-features.ts";

const MOST_VOICES = 32;
/** A bar's evidence grows with its notes up to this many. */
const FULL_BAR = 5;
const ENTRY_COST = 8;
/** A rest or a broken chord belongs to a passage only between bars that move by step. */
const NO_EVIDENCE = -1;
const FEWEST_NOTES = 10;
const BRIEF = 80;

/** The most tune-like passages of these voices as one line, if they have any. */
export function tunefulPassages(all: readonly Candidate[], { barEnds }: Context): Line | undefined {
  if (!all.length) return undefined;
  const voices = [undefined, ...all.slice(0, MOST_VOICES)];
  const worth = new Float64Array(barEnds.length * voices.length);
  for (let v = 1; v < voices.length; v++) {
    const { bars } = voices[v]!.survey;
    for (let bar = 0; bar < barEnds.length; bar++) {
      const notes = bars[bar * BAR_COLUMNS + NOTES]!;
      const lead = bars[bar * BAR_COLUMNS + SCORES]! / notes - ranking.tuneLevel;
      const evidence = notes ? lead * Math.min(notes, FULL_BAR) : NO_EVIDENCE;
      const steps = bars[bar * BAR_COLUMNS + STEPS]!;
      worth[bar * voices.length + v] =
        steps > notes / 8 ? evidence : Math.min(evidence, NO_EVIDENCE);
    }
  }
  const spans = stitch(voices, worth, barEnds, ENTRY_COST);
  const long = spans.filter(({ from, to }) => to - from >= FEWEST_NOTES);
  return long.length ? lineOf(long, "other") : undefined;
}

/** Whether the voice is no more than one such passage: cheap to keep, though it ranks low. */
export const isBriefTune = ({ notes, survey }: Candidate): boolean =>
  notes.length >= FEWEST_NOTES && notes.length <= BRIEF && survey.noteScore > ranking.tuneLevel;
