// Searches one collection: seeds choose the works to align, unless aligning them all is quick anyway.
import { setImmediate } from "node:timers/promises";
import type { RunOptions } from "../base/run.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { GONE, type Segment } from "../catalogue/segment.ts";
import type { Query, Similarity } from "../match/method.ts";
import { isDefault } from "../match/methods.ts";
import { POSSIBLE } from "../match/score/significance.ts";
import { type Asked, scorePairs } from "./align.ts";
import { Leaders } from "./leaders.ts";
import { type Breadth, shortlistFor } from "./shortlist.ts";

/** It is plain data when the method is given by name, and can then be sent to another machine. */
export interface Search extends Asked, Breadth {
  /** The real path of each query's file, whose works are never hits. */
  readonly files?: readonly (string | undefined)[];
  readonly before?: number;
}

export interface StoredWork extends Label {
  readonly record: Uint8Array;
}

export interface Match extends Similarity {
  readonly work: StoredWork;
}

export interface Searched {
  /** For each query. See `Leaders` for which matches are kept. */
  readonly results: { readonly searched: number; readonly matches: Match[] }[];
  /** How many works `before` left out because they have no year. */
  readonly undated: number;
}

function datedBefore(year: number, segment: Segment): Segment {
  const { sizes, years } = segment;
  return {
    ...segment,
    sizes: sizes.map((size, i) => (years[i] && years[i]! < year ? size : GONE)),
  };
}

function undatedIn({ sizes, years }: Segment): number {
  return years.filter((year, i) => !year && sizes[i] !== GONE).length;
}

export async function searchCollection(
  collection: Collection,
  search: Search,
  options: RunOptions,
): Promise<Searched> {
  const { queries, top, before } = search;
  const index = new SeedIndex(
    before === undefined
      ? collection.segments
      : collection.segments.map((each) => datedBefore(before, each)),
  );
  const breadth = { ...search, exhaustive: search.exhaustive || !isDefault(search.method) };
  const stateOf = (query: Query, q: number) => {
    const file = search.files?.[q];
    const own = new Set(
      file === undefined ? [] : collection.worksOfFile(file).filter((work) => index.has(work)),
    );
    const searched = index.works - own.size;
    return {
      own,
      searched,
      isHit: ({ chance }: Similarity) => chance * searched <= POSSIBLE,
      next: shortlistFor(query, own, index, breadth),
      leaders: new Leaders(top, collection),
    };
  };
  const states: ReturnType<typeof stateOf>[] = [];
  for (const [q, query] of queries.entries()) {
    states.push(stateOf(query, q));
    options.onProgress?.({ stage: "Seeding", done: q + 1, total: queries.length });
    // A queue's worker must keep up its pulse.
    await setImmediate();
  }
  const take = (q: number, work: number, similarity: Similarity) => {
    const { own, isHit, leaders } = states[q]!;
    if (!own.has(work) && (search.all || isHit(similarity))) leaders.add(work, similarity);
  };
  for (;;) {
    const wanted = states.map(({ next, leaders, isHit }) =>
      next(
        leaders
          .best()
          .filter(isHit)
          .map(({ work }) => work),
      ),
    );
    if (!wanted.some(({ length }) => length)) break;
    await scorePairs(collection, search, wanted, take, options);
  }

  const fetched = new Map<number, StoredWork>();
  const stored = (work: number) =>
    fetched.get(work) ??
    fetched.set(work, { ...collection.label(work), record: collection.record(work) }).get(work)!;
  return {
    results: states.map(({ searched, leaders }) => ({
      searched,
      matches: leaders
        .best()
        .map(({ score, chance, work }) => ({ score, chance, work: stored(work) })),
    })),
    undated:
      before === undefined
        ? 0
        : collection.segments.reduce((sum, each) => sum + undatedIn(each), 0),
  };
}
