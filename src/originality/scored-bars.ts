import { type Bars, countOf, sizeOf } from "./bars.ts";
import type { ScoredBar } from "./figures.ts";
import { NEAREST, NEAREST_FIELDS } from "./nearest.ts";
import { type Matches, ORIGIN, ORIGIN_FIELDS } from "./training.ts";

/** A piece's bars, with each one's number among the distinct bars that were searched for. */
export interface Asked extends Bars {
  readonly queries: readonly number[];
}

export function scoredBarsOf(
  pieces: readonly Asked[],
  { results, origins }: Matches,
  motifBase: number,
): ScoredBar[] {
  const scored: ScoredBar[] = [];
  for (const [piece, bars] of pieces.entries()) {
    for (let i = 0; i < countOf(bars); i++) {
      const at = bars.queries[i]! * NEAREST_FIELDS;
      const from = bars.queries[i]! * ORIGIN_FIELDS;
      const ties = results[at + NEAREST.ties]!;
      scored.push({
        piece,
        bar: bars.numbers[i]!,
        notes: sizeOf(bars, i),
        originality: 1 - results[at + NEAREST.shared]! / results[at + NEAREST.union]!,
        // A bar that shares nothing is as far from every training bar as from any other.
        motifShare: ties ? results[at + NEAREST.motifTies]! / ties : motifBase,
        shift: results[at + NEAREST.shift]!,
        source: ties
          ? {
              work: origins[from + ORIGIN.work]!,
              bar: origins[from + ORIGIN.bar]!,
              repeats: origins[from + ORIGIN.repeats]!,
              shape: origins[from + ORIGIN.shape]!,
            }
          : undefined,
      });
    }
  }
  return scored;
}
