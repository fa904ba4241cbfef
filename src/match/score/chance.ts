// From a pair of encoded lines' log odds to how often unrelated songs do as well.

import { dot } from "../../base/arithmetic.ts";
import type { Pairing } from "../align/prefilter.ts";
import fitted from "./chance.table.json" with { type: "json" };
import { logChance, standardised } from "./significance.ts";
import { couldBeVersions } from "./whole-tune.ts";

/** What chance scores depend on. The last two count the lines that are not melodies. */
export function chanceTraits({ query, source }: Pick<Pairing, "query" | "source">): number[] {
  const [smaller, larger] = query.novelty <= source.novelty ? [query, source] : [source, query];
  const small = Math.log(Math.min(Math.max(smaller.novelty, 7), 400)) - 3.5;
  const large = Math.log(Math.max(larger.novelty, 20)) - 4.5;
  const accompanying = +(query.line > 0) + +(source.line > 0);
  const surprise = (nats: number) => Math.min(Math.max(nats, 2), 4.5) - 3;
  return [
    1,
    small,
    large,
    small * small,
    Math.exp(small - large - 1),
    surprise(smaller.surprise),
    surprise(larger.surprise),
    Math.abs(surprise(smaller.surprise) - surprise(larger.surprise)),
    +couldBeVersions(query, source),
    +(accompanying > 0),
    +(accompanying > 1),
  ];
}

/**
 * Past its last knot the fitted tail is too thin: the few fitting pairs out there fall off at
 * little over half its rate. A claim that far out should err towards caution.
 */
const FAR_TAIL = 0.55;

/** The log of how many pairs of lines in two unrelated songs would reach these odds. */
export function logExpected(pairing: Pairing, odds: number): number {
  const chance = logChance(fitted, odds, chanceTraits(pairing));
  const edge = fitted.logShares.at(-1)!;
  return (chance < edge ? edge + FAR_TAIL * (chance - edge) : chance) - Math.log(pairing.share);
}

/**
 * A pair's log odds on the scale that ranks whole songs. Accompaniments resemble each other by
 * chance more than melodies do, so theirs become those of two melodies that would be as rare.
 */
export function rankingOdds(pairing: Pairing, odds: number): number {
  const traits = chanceTraits(pairing);
  const value = standardised(fitted, odds, traits);
  traits.fill(0, -2);
  return (
    dot(traits, fitted.centre) +
    value * Math.exp(dot(traits, fitted.logSpread)) +
    Math.log(pairing.share)
  );
}

/** The log of the chance that at least one does. */
export const logAtLeastOne = (logCount: number): number =>
  logCount < -20 ? logCount : Math.log(-Math.expm1(-Math.exp(logCount)));
