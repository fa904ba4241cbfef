// Which works a query is aligned with: all of them, or the most promising and then, for as long as
// the later ones still give hits, as many again.

import type { SeedIndex } from "../catalogue/seed-index.ts";
import { rankBySeeds } from "../catalogue/seed-ranking.ts";
import { notesIn, seedsOf } from "../catalogue/seeds.ts";
import type { Query } from "../match/method.ts";

export interface Breadth {
  readonly top: number;
  readonly all?: boolean;
  readonly exhaustive?: boolean;
  /** Use the seeds however few the works are, and align only so many for a start. */
  readonly shortlist?: number;
}

/** Microseconds that an alignment takes: for the pair, for each seed of the work, and of both. */
const COST = { pair: 60, seed: 0.15, seeds: 1e-4 };
/** A query is aligned with every work when that is reckoned to take less than this. */
const QUICK_MICROSECONDS = 600_000;
/** A query of fewer notes has too few seeds to go by. */
const LEAST_NOTES = 9;
/** A shortlist grows to at most this many times its first size. */
const MOST_GROWTH = 16;

/** How many works are aligned for a start, from the ranking for passages and from that for loose likeness. */
const firstSizes = (works: number) => [
  Math.min(40 + Math.ceil(Math.sqrt(works)), 300),
  Math.min(40 + Math.ceil(3.5 * Math.sqrt(works)), 600),
];

const NONE = new Uint32Array(0);

/** Given the works that are hits so far, the next to align, in ascending order; none at the end. */
export type Shortlist = (hits: readonly number[]) => Uint32Array;

/** `own` are works that cannot be hits. They may still be listed where all are. The `sample` always is. */
export function shortlistFor(
  query: Query,
  own: ReadonlySet<number>,
  index: SeedIndex,
  breadth: Breadth,
  sample: readonly number[],
): Shortlist {
  const { top, all, exhaustive, shortlist } = breadth;
  const seeds = seedsOf(query);
  const cost =
    COST.pair * index.works + (COST.seed + COST.seeds * seeds.hashes.length) * index.seeds;
  if (
    exhaustive ||
    (!shortlist && (cost < QUICK_MICROSECONDS || notesIn(query.melody) < LEAST_NOTES))
  ) {
    const rounds = [index.numbers()];
    return () => rounds.pop() ?? NONE;
  }
  const sizes = shortlist
    ? [shortlist]
    : firstSizes(index.works).map((size) => Math.max(size, all ? 2 * top : 0));
  const rankings = rankBySeeds(index, seeds, Math.max(MOST_GROWTH * sizes[0]!, 4 * top) + own.size);
  const lists = sizes.map((size, r) => {
    const ranked = rankings[r]!.filter(({ work }) => !own.has(work));
    return growing(
      Uint32Array.from(ranked, ({ work }) => work),
      Float32Array.from(ranked, ({ seedScore }) => seedScore),
      size,
    );
  });
  const aligned = new Set<number>();
  let unasked = sample;
  return (hits) => {
    const next = [...unasked, ...lists.flatMap((list) => list(hits))];
    unasked = [];
    return Uint32Array.from(next.filter((work) => aligned.size < aligned.add(work).size)).sort();
  };
}

function growing(works: Uint32Array, seedScores: Float32Array, first: number) {
  let end = 0;
  return (hits: readonly number[]): number[] => {
    const start = end;
    if (start) {
      // Works that tie are in no fixed order, so neither cut may fall among them.
      const late = new Set(works.subarray(seedScores.indexOf(seedScores[start >> 1]!), start));
      if (!hits.some((work) => late.has(work))) return [];
    }
    end = seedScores.lastIndexOf(seedScores[Math.min(2 * start || first, works.length) - 1]!) + 1;
    return [...works.subarray(start, end)];
  };
}
