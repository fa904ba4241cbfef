import { adam } from "./adam.ts";

/** Runs Adam with a rate for each value, falling to 0. `gradient` fills in the slope for one step. */
export function minimise(
  values: Float64Array,
  rates: readonly number[],
  steps: number,
  gradient: (slope: Float64Array) => void,
): void {
  const slope = new Float64Array(values.length);
  const move = new Float64Array(values.length);
  const descend = adam(move);
  for (let step = 0; step < steps; step++) {
    gradient(slope.fill(0));
    move.fill(0);
    descend(slope, 1 - step / steps);
    for (const [i, rate] of rates.entries()) values[i]! += rate * move[i]!;
  }
}
