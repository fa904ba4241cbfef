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

/** What begins at some written times, in the order of playing. */
export function soundingsOf(onset: ArrayLike<Quarters>, played: readonly Stretch[]): Sounding[] {
  const soundings: Sounding[] = [];
  let elapsed = 0;
  for (const [stretch, [from, to]] of played.entries()) {
    if (soundings.length > MOST_TIMES * onset.length) break;
    for (
      let index = countUpTo(onset, from - JUST_BEFORE);
      onset[index]! < to - JUST_BEFORE;
      index++
    )
      soundings.push({ index, time: elapsed + onset[index]! - from, stretch });
    elapsed += to - from;
  }
  return soundings;
}

/** Notes with a score's repeats unfolded. */
export const asPlayed = ({ onset, duration, pitch }: Notes, played: readonly Stretch[]): Notes =>
  notesFrom(
    soundingsOf(onset, played).map(({ index, time }) => [time, duration[index]!, pitch[index]!]),
  );
