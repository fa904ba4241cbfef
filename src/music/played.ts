import { countUpTo } from "../base/arithmetic.ts";
import { type Notes, notesFrom, type Quarters } from "./notes.ts";
import type { Stretch } from "./piece.ts";

/** A list of sections could repeat a long one without end. */
const MOST_TIMES = 8;
const JUST_BEFORE = 1e-6;

/** One sounding of a written note or chord. */
export interface Sounding {
  /** Its place among the written ones. */
  readonly index: number;
  /** When it is played, and in which of the stretches. */
  readonly time: Quarters;
  readonly stretch: number;
}

/** For each stretch that is played, the places of the first written time in it and of the first after it. */
function rangesPlayed(
  onset: ArrayLike<Quarters>,
  played: readonly Stretch[],
): [first: number, end: number][] {
  const ranges: [number, number][] = [];
  let count = 0;
  for (const [from, to] of played) {
    if (count > MOST_TIMES * onset.length) break;
    const first = countUpTo(onset, from - JUST_BEFORE);
    const end = Math.max(countUpTo(onset, to - JUST_BEFORE), first);
    ranges.push([first, end]);
    count += end - first;
  }
  return ranges;
}

/** What begins at some written times, in the order of playing. */
export function soundingsOf(onset: ArrayLike<Quarters>, played: readonly Stretch[]): Sounding[] {
  const soundings: Sounding[] = [];
  let elapsed = 0;
  for (const [stretch, [first, end]] of rangesPlayed(onset, played).entries()) {
    const [from, to] = played[stretch]!;
    for (let index = first; index < end; index++)
      soundings.push({ index, time: elapsed + onset[index]! - from, stretch });
    elapsed += to - from;
  }
  return soundings;
}

/** The pitches alone, in that order. */
export function pitchesPlayed({ onset, pitch }: Notes, played: readonly Stretch[]): Uint8Array {
  const ranges = rangesPlayed(onset, played);
  const pitches = new Uint8Array(ranges.reduce((sum, [first, end]) => sum + end - first, 0));
  let at = 0;
  for (const [first, end] of ranges) for (let i = first; i < end; i++) pitches[at++] = pitch[i]!;
  return pitches;
}

/** Notes with a score's repeats unfolded. */
export const asPlayed = ({ onset, duration, pitch }: Notes, played: readonly Stretch[]): Notes =>
  notesFrom(
    soundingsOf(onset, played).map(({ index, time }) => [time, duration[index]!, pitch[index]!]),
  );
