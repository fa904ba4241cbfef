/** What a measure adds to a score: straight lines between the points, level beyond the ends. */
export interface Curve {
  readonly at: readonly number[];
  readonly adds: readonly number[];
}

/** A linear model: the sum of one curve for each measure. */
export function sumOfCurves(curves: readonly Curve[], measures: ArrayLike<number>): number {
  let sum = 0;
  for (let m = 0; m < curves.length; m++) {
    const { at, adds } = curves[m]!;
    const value = measures[m]!;
    let above = 0;
    while (above < at.length && at[above]! < value) above++;
    if (above === 0) sum += adds[0]!;
    else if (above === at.length) sum += adds[above - 1]!;
    else {
      const share = (value - at[above - 1]!) / (at[above]! - at[above - 1]!);
      sum += adds[above - 1]! + share * (adds[above]! - adds[above - 1]!);
    }
  }
  return sum;
}
