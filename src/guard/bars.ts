// Works' bars, indexed once and kept in memory for queries that come one at a time.
import { type BarSets, countOf } from "../originality/bars.ts";
import { BarIndex, NEAREST, NEAREST_FIELDS } from "../originality/nearest.ts";
import type { TrainingBars } from "../originality/sides.ts";
import {
  absorb,
  type Matches,
  noMatches,
  ORIGIN_FIELDS,
  TrainingSet,
} from "../originality/training.ts";

/** A floor on J is rounded down to a fraction of this, since the index compares whole numbers. */
const FLOOR_STEPS = 1000;

export class KnownBars {
  readonly training = new TrainingSet();
  readonly #parts: { index: BarIndex; origins: Float64Array }[];

  constructor(works: readonly TrainingBars[]) {
    for (const bars of works) this.training.add(bars);
    this.#parts = this.training
      .takeBatches()
      .map(({ sets, origins }) => ({ index: new BarIndex(sets), origins }));
  }

  /** Each query's nearest bar within ±`reach` semitones. None is sought below a J of `least`. */
  nearest(queries: BarSets, reach: number, least = 0): Matches {
    const matches = noMatches(countOf(queries));
    const floor = matches.results.slice();
    for (let at = 0; at < floor.length; at += NEAREST_FIELDS) {
      floor[at + NEAREST.shared] = Math.floor(least * FLOOR_STEPS);
      floor[at + NEAREST.union] = FLOOR_STEPS;
    }
    for (const { index, origins } of this.#parts) {
      absorb(matches, index.nearest(queries, reach, floor), 0, (_, bar) =>
        origins.subarray(bar * ORIGIN_FIELDS, (bar + 1) * ORIGIN_FIELDS),
      );
    }
    return matches;
  }
}
