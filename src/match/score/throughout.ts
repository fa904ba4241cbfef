// Whether two melodies hold the same music, in any order and however often its sections are repeated.
import { ngramHashes } from "../../base/ngrams.ts";
import { NO_BARS } from "../../music/grid.ts";
import { asPlayed } from "../../music/played.ts";
import type { Song } from "../../music/song.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { TRAIT, TRAITS } from "../prepare/fields.ts";
import { MOTION } from "../prepare/habits.ts";
import { lineFeatures } from "../prepare/line-features.ts";
import { paceTo, type QuantisedLine, quantise } from "../prepare/quantise.ts";

type Tune = Pick<QuantisedLine, "pitch" | "time">;

/** Runs this long are seldom shared by chance, and one changed note spoils only itself. */
const RUN_NOTES = 8;
const LONGER = { pastNotes: 500, stepsADoubling: 3 };

/** The steps to add to a run that is looked for in a line of so many notes, which holds most short ones. */
export const furtherSteps = (notes: number): number =>
  Math.floor(LONGER.stepsADoubling * Math.max(Math.log2(notes / LONGER.pastNotes), 0));

/** For each note, the run of so many that begins on it, blind to key and to the unit of time. */
function runsOf(tune: Tune, notes: number): Uint32Array {
  const { pitch } = tune;
  const codes = pitch
    .slice(2)
    .map(
      (now, i) =>
        ((pitch[i + 1]! - pitch[i]!) * 256 + now - pitch[i + 1]!) * 32 + paceTo(tune, i + 2),
    );
  return ngramHashes(codes, notes - 2);
}

function shareIn(ours: Uint32Array, theirs: Set<number>, notes: number): number {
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
function sharedThroughout(a: Tune, b: Tune, least = RUN_NOTES): number {
  const notes = least + furtherSteps(Math.min(a.pitch.length, b.pitch.length));
  const [ours, theirs] = [runsOf(a, notes), runsOf(b, notes)];
  return Math.min(shareIn(ours, new Set(theirs), notes), shareIn(theirs, new Set(ours), notes));
}

/** A melody as written, and as its repeats and endings have it played. */
function formsOf({ piece, melody, grid }: Song): Tune[] {
  const { notes } = melody.lines[0]!;
  const written = lineFeatures(notes, grid).quantised;
  return piece.played ? [written, quantise(asPlayed(notes, piece.played), NO_BARS)] : [written];
}

/** The share of its notes that each melody has in the other, in whichever forms agree best. */
export function tunesShared(a: Song, b: Song): number {
  const theirs = formsOf(b);
  return Math.max(
    ...formsOf(a).flatMap((ours) => theirs.map((each) => sharedThroughout(ours, each))),
  );
}

/** The most varied formulas, such as an Alberti bass under eight chords, have about 45 different runs. */
const LEAST_RUNS = 56;
/** Two lines that move in few ways hold all of each other's short runs, but not so much in long ones. */
const LONG = { notes: 32, leastShare: 0.6 };
const NATS_A_RUN = 0.4;
/** More than this is left to the usual evidence, which such a pair has in plenty unless it is all stock. */
const MOST_NATS = 40;
/** Lines whose habits of motion differ by more cannot be the same, and that is quickly seen. */
const MOST_APART = 0.4;

function tuneOf({ length, traits }: EncodedLine): Tune {
  const column = (trait: number) => Array.from({ length }, (_, n) => traits[n * TRAITS + trait]!);
  return { pitch: column(TRAIT.pitch), time: column(TRAIT.time) };
}

/**
 * A tune may be made of broken chords from end to end, so that no passage of it counts. These are the
 * least log odds of two that are the same throughout, and more varied than any one formula is.
 */
export function oddsThroughout(query?: EncodedLine, source?: EncodedLine): number {
  if (query?.line !== 0 || source?.line !== 0) return -Infinity;
  if (Math.min(query.length, source.length) < LEAST_RUNS) return -Infinity;
  if (MOTION.some((_, k) => Math.abs(query.habits[k]! - source.habits[k]!) > MOST_APART))
    return -Infinity;
  const [ours, theirs] = [tuneOf(query), tuneOf(source)];
  if (sharedThroughout(ours, theirs, LONG.notes) < LONG.leastShare) return -Infinity;
  const runs = Math.min(...[ours, theirs].map((tune) => new Set(runsOf(tune, RUN_NOTES)).size));
  return runs < LEAST_RUNS ? -Infinity : Math.min(NATS_A_RUN * runs, MOST_NATS);
}
