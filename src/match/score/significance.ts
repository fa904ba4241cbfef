import { countUpTo, dot } from "../../base/arithmetic.ts";

/** The music that rarity and chance are judged against. Results name it. */
export const BACKGROUND =
  "reprise-1 (rarity from POP909 and public-domain lead sheets; chance fitted on pop, folk and band MIDI)";

export const LEVELS = ["chance", "possible", "strong", "same"] as const;
export type Level = (typeof LEVELS)[number];

/** The largest `expect` at each level. */
export const STRONG = 0.003;
export const POSSIBLE = 0.1;

export function levelOf(expect: number, sameThroughout = false): Level {
  if (expect <= STRONG) return sameThroughout ? "same" : "strong";
  return expect <= POSSIBLE ? "possible" : "chance";
}

export const reaches = (level: Level, least: Level): boolean =>
  LEVELS.indexOf(level) >= LEVELS.indexOf(least);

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

export const standardised = (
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
