// A training set, in batches of distinct bars, and the nearest bars found in them.
import { countOf } from "./bars.ts";
import { DistinctBars } from "./distinct.ts";
import { leadOf, NEAREST, NEAREST_FIELDS, noResults, type TrainingSets } from "./nearest.ts";
import { MOTIF_REPEATS } from "./repeats.ts";
import type { TrainingBars } from "./sides.ts";

/** Distinct bars in one index. It takes each thread about 130 MB. */
const BATCH_BARS = 250_000;

/** Offsets in the record of where a training bar first stands. */
export const ORIGIN = { work: 0, bar: 1, repeats: 2, shape: 3 } as const;
export const ORIGIN_FIELDS = 4;

export interface Batch {
  readonly sets: TrainingSets;
  readonly origins: Float64Array;
}

export class TrainingSet {
  bars = 0;
  motifBars = 0;
  #works = 0;
  readonly #batches: Batch[] = [];
  #open = openBatch();

  add(bars: TrainingBars): void {
    const { distinct, counts, motifCounts, origins } = this.#open;
    const work = this.#works++;
    for (let i = 0; i < countOf(bars); i++) {
      const id = distinct.add(bars, i);
      if (id === counts.length) {
        counts.push(0);
        motifCounts.push(0);
        origins.push(work, bars.numbers[i]!, bars.repeats[i]!, bars.shapes[i]!);
      }
      const motif = +(bars.repeats[i]! >= MOTIF_REPEATS);
      counts[id]!++;
      motifCounts[id]! += motif;
      if (i < bars.own) this.motifBars += motif;
    }
    this.bars += bars.own;
    if (distinct.count >= BATCH_BARS) this.#close();
  }

  get hasFullBatch(): boolean {
    return this.#batches.length > 0;
  }

  /** Hands the batches over, so that each can be freed once it has been searched. */
  takeBatches(which: "full" | "all" = "all"): Batch[] {
    if (which === "all") this.#close();
    return this.#batches.splice(0);
  }

  #close(): void {
    const { distinct, counts, motifCounts, origins } = this.#open;
    if (!distinct.count) return;
    const sets = {
      ...distinct.sets(),
      counts: Int32Array.from(counts),
      motifCounts: Int32Array.from(motifCounts),
    };
    this.#batches.push({ sets, origins: Float64Array.from(origins) });
    this.#open = openBatch();
  }
}

const openBatch = () => ({
  distinct: new DistinctBars(),
  counts: [] as number[],
  motifCounts: [] as number[],
  origins: [] as number[],
});

/** Each query's nearest training bar so far: its `NEAREST` fields, and its `ORIGIN` fields. */
export interface Matches {
  readonly results: Int32Array;
  readonly origins: Float64Array;
}

export const noMatches = (queries: number): Matches => ({
  results: noResults(queries),
  origins: new Float64Array(queries * ORIGIN_FIELDS),
});

/**
 * Takes in what a later part of the training set gave for queries `first` onwards. `originOf` gives
 * the origin of a query's bar there.
 */
export function absorb(
  into: Matches,
  results: Int32Array,
  first: number,
  originOf: (q: number, bar: number) => ArrayLike<number>,
): void {
  const known = into.results;
  for (let at = 0, q = first; at < results.length; at += NEAREST_FIELDS, q++) {
    const to = q * NEAREST_FIELDS;
    const lead = leadOf(results, at, known, to);
    if (lead < 0 || !results[at + NEAREST.ties]) continue;
    const ties = lead ? 0 : known[to + NEAREST.ties]!;
    const motifTies = lead ? 0 : known[to + NEAREST.motifTies]!;
    if (!ties || Math.abs(results[at + NEAREST.shift]!) < Math.abs(known[to + NEAREST.shift]!)) {
      for (let field = 0; field < NEAREST.ties; field++) known[to + field] = results[at + field]!;
      into.origins.set(originOf(q, results[at + NEAREST.bar]!), q * ORIGIN_FIELDS);
    }
    known[to + NEAREST.ties] = ties + results[at + NEAREST.ties]!;
    known[to + NEAREST.motifTies] = motifTies + results[at + NEAREST.motifTies]!;
  }
}
