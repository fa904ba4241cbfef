import { dot } from "../../src/base/arithmetic.ts";
import { pick, type Random } from "../../src/base/random.ts";
import { type ChanceModel, type Sample, withTail } from "../../src/match/score/chance-curve.ts";
import { minimise } from "./minimise.ts";

/** How a statistic falls among unrelated pairs, with its curve measured at these shares of them. */
export function fitTail(
  samples: readonly Sample[],
  shares: readonly number[],
  random: Random,
): ChanceModel {
  const size = samples[0]!.traits.length;
  const sorted = samples.map(({ statistic }) => statistic).sort((a, b) => b - a);
  const upper = (share: number) => sorted[Math.floor(share * sorted.length)]!;
  const values = new Float64Array(2 * size);
  const model = { centre: values.subarray(0, size), logSpread: values.subarray(size) };
  const unit = upper(0.002) - upper(0.1);
  [values[0], values[size]] = [upper(0.1), Math.log(unit)];
  // Quantile regression: the centre is reached by 1 pair in 10, and centre plus spread by 1 in 500.
  const rates = Array.from(values, (_, i) => (i < size ? 0.01 * unit : 0.01));
  minimise(values, rates, 1500, (slope) => {
    for (let n = 0; n < 10_000; n++) {
      const { statistic, traits } = pick(samples, random);
      const spread = Math.exp(dot(traits, model.logSpread));
      const excess = statistic - dot(traits, model.centre);
      for (let i = 0; i < size; i++) {
        slope[i]! += (0.1 - +(excess > 0)) * traits[i]!;
        slope[size + i]! += (0.002 - +(excess > spread)) * traits[i]!;
      }
    }
  });
  const rounded = (numbers: ArrayLike<number>) =>
    Array.from(numbers, (value) => Number(value.toFixed(4)));
  const fitted = { centre: rounded(model.centre), logSpread: rounded(model.logSpread) };
  return withTail(fitted, samples, shares);
}
