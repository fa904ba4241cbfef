import { countUpTo } from "../base/arithmetic.ts";
import type { Quarters } from "./notes.ts";
import { DEFAULT_QUARTERS_PER_MINUTE, type Tempo } from "./piece.ts";

/** Gives the seconds from a piece's start to any time in it. */
export function clockOf(tempos: readonly Tempo[]): (time: Quarters) => number {
  const times = [0];
  const seconds = [0];
  const paces = [60 / DEFAULT_QUARTERS_PER_MINUTE];
  for (const { time, quartersPerMinute } of tempos) {
    seconds.push(seconds.at(-1)! + (time - times.at(-1)!) * paces.at(-1)!);
    times.push(time);
    paces.push(60 / quartersPerMinute);
  }
  return (time) => {
    const i = Math.max(countUpTo(times, time) - 1, 0);
    return seconds[i]! + (time - times[i]!) * paces[i]!;
  };
}
