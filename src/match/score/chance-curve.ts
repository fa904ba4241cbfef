// Chance for the methods other than the default one, which give one number for a pair.
import { countUpTo, dot } from "../../base/arithmetic.ts";

/**
 * How a statistic falls among unrelated pairs. Its centre and spread are linear in traits of the
 * pair, such as the logarithms of their lengths; the shape of what remains is a measured curve.
 */
export interface ChanceModel {
  readonly centre: readonly number[];
  readonly logSpread: readonly number[];
  /** Rising standardised values, and the log of the share of unrelated pairs that reach each. */
  readonly knots: readonly number[];
  readonly logShares: readonly number[];
}

const standardised = (
  model: Pick<ChanceModel, "centre" | "logSpread">,
  statistic: number,
  traits: readonly number[],
): number => (statistic - dot(traits, model.centre)) / Math.exp(dot(traits, model.logSpread));

/** The log of the chance that an unrelated pair with these traits reaches the statistic. */
export function logChance(
  model: ChanceModel,
  statistic: number,
  traits: readonly number[],
): number {
  const { knots, logShares } = model;
  const value = standardised(model, statistic, traits);
  if (value < knots[0]!) return logShares[0]! / (1 + knots[0]! - value);
  // Past the last knot the tail goes on as an exponential.
  const k = Math.min(countUpTo(knots, value), knots.length - 1);
  const slope = (logShares[k]! - logShares[k - 1]!) / (knots[k]! - knots[k - 1]!);
  return logShares[k - 1]! + slope * (value - knots[k - 1]!);
}

/** One unrelated pair. */
export interface Sample {
  readonly statistic: number;
  readonly traits: readonly number[];
}

export const reachedBy = (values: readonly number[], share: number): number =>
  values.toSorted((a, b) => b - a)[Math.floor(share * values.length)]!;

/** A model whose centre and spread are fitted, with its curve measured at these shares of the pairs. */
export function withTail(
  fitted: Pick<ChanceModel, "centre" | "logSpread">,
  samples: readonly Sample[],
  shares: readonly number[],
): ChanceModel {
  const values = samples.map(({ statistic, traits }) => standardised(fitted, statistic, traits));
  // The knots must rise even where few songs give equal scores.
  const knots = shares.map((share, i) => reachedBy(values, share) + i * 1e-3);
  return { ...fitted, knots, logShares: shares.map(Math.log) };
}
