import type { Quarters } from "../music/notes.ts";

/** Changes in time order. Of several at one time, the last one holds. */
export const inTimeOrder = <T extends { readonly time: Quarters }>(changes: readonly T[]): T[] =>
  changes
    .toSorted((a, b) => a.time - b.time)
    .filter((change, i, sorted) => change.time !== sorted[i + 1]?.time);

export const distinctTimes = (times: readonly Quarters[]): Quarters[] =>
  times.toSorted((a, b) => a - b).filter((time, i, sorted) => time !== sorted[i - 1]);
