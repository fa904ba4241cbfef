// From a pair of strands' log odds to how often unrelated songs do as well.
import fitted from "./chance.table.json" with { type: "json" };
import type { Pairing } from "./search.ts";
import { logChance } from "./significance.ts";

/** What the spread of chance scores depends on. */
export function chanceTraits({ query, source }: Pick<Pairing, "query" | "source">): number[] {
  const [smaller, larger] = query.novelty <= source.novelty ? [query, source] : [source, query];
  const small = Math.log(Math.min(Math.max(smaller.novelty, 4), 400)) - 3.5;
  const large = Math.log(Math.max(larger.novelty, 4)) - 4.5;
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
    +(accompanying > 0),
    +(accompanying > 1),
  ];
}

/** The log of how many pairs of lines in two unrelated songs would reach these odds. */
export const logExpected = (pairing: Pairing, odds: number): number =>
  logChance(fitted, odds, chanceTraits(pairing)) - Math.log(pairing.share);

/** The log of the chance that at least one does. */
export const logAtLeastOne = (logCount: number): number =>
  logCount < -20 ? logCount : Math.log(-Math.expm1(-Math.exp(logCount)));
