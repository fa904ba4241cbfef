// Whether two lines hold the same music, in any order and however often its sections are repeated.
import { NO_BARS } from "../../music/grid.ts";
import { asPlayed } from "../../music/played.ts";
import type { Song } from "../../music/song.ts";
import { lineFeatures } from "../prepare/line-features.ts";
import type { QuantisedLine } from "../prepare/quantise.ts";
import { paceTo, quantise } from "../prepare/quantise.ts";
import { furtherSteps } from "./run-length.ts";

/** Two lines are the same when this share of each one's notes is found in the other. */
export const SAME_SHARE = 0.8;
/** Runs this long are seldom shared by chance, and one changed note spoils only itself. */
const RUN_NOTES = 8;

/** For each note, the run that begins on it, blind to key and to the unit of time. */
function runsOf(quantised: QuantisedLine, notes: number): string[] {
  const { pitch } = quantised;
  const leaps = pitch
    .map((now, i) => String.fromCharCode(128 + now - (pitch[i - 1] ?? now)))
    .join("");
  const paces = pitch.map((_, i) => String.fromCharCode(128 + paceTo(quantised, i))).join("");
  return pitch
    .slice(notes - 1)
    .map((_, i) => leaps.slice(i + 1, i + notes) + paces.slice(i + 2, i + notes));
}

function shareIn(ours: string[], theirs: Set<string>, notes: number): number {
  let covered = 0;
  let until = 0;
  for (const [i, run] of ours.entries()) {
    if (!theirs.has(run)) continue;
    covered += i + notes - Math.max(i, until);
    until = i + notes;
  }
  return covered / (ours.length + notes - 1);
}

/** The lesser of the two lines' shares of notes that lie in runs which the other has exactly. */
function sharedThroughout(a: QuantisedLine, b: QuantisedLine): number {
  const notes = RUN_NOTES + furtherSteps(Math.min(a.pitch.length, b.pitch.length));
  const [ours, theirs] = [runsOf(a, notes), runsOf(b, notes)];
  return Math.min(shareIn(ours, new Set(theirs), notes), shareIn(theirs, new Set(ours), notes));
}

/** A melody as written, and as its repeats and endings have it played. */
function formsOf({ piece, melody, grid }: Song): QuantisedLine[] {
  const { notes } = melody.lines[0]!;
  const written = lineFeatures(notes, grid).quantised;
  return piece.played ? [written, quantise(asPlayed(notes, piece.played), NO_BARS)] : [written];
}

/** `sharedThroughout` for two songs' melodies, in whichever forms agree best. */
export function tunesShared(a: Song, b: Song): number {
  const theirs = formsOf(b);
  return Math.max(
    ...formsOf(a).flatMap((ours) => theirs.map((each) => sharedThroughout(ours, each))),
  );
}
