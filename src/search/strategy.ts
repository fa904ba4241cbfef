// What a method brings to a search: which works to judge, and what its scores are worth among them.
import { deserialize } from "node:v8";
import { once } from "../base/once.ts";
import type { Collection } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { SeedIndex } from "../catalogue/seed-index.ts";
import type { Method, Query, Similarity } from "../match/method.ts";

/** How much is asked for. */
export interface Breadth {
  /** The most matches for a query. */
  readonly top: number;
  /** Those at the level of chance will be listed, so they should be the very best. */
  readonly all?: boolean;
  readonly exhaustive?: boolean;
  /** Only matches with at most this `expect` are wanted, which spares most of the work. */
  readonly mostExpect?: number;
}

/** One query's search of one collection, by one method. */
export interface Seeking extends Breadth {
  readonly query: Query;
  readonly collection: Collection;
  /** The works that the method accepts. */
  readonly index: SeedIndex;
  /** The works that are never matches. Rounds may list them, and are told nothing of them. */
  readonly own: ReadonlySet<number>;
  /** What earlier methods have found, which this one must judge too. */
  readonly found: readonly number[];
  /** Only matches with this score are wanted, in place of `mostExpect`. */
  readonly leastScore?: number;
  /** Puts a work forward as a match. */
  keep(work: number, scored: Similarity): void;
}

/** Some works to put through one stage, in ascending order. The results come in any order. */
export interface Round<Result = never> {
  readonly stage: keyof Strategy["stages"];
  readonly works: Uint32Array;
  /** About what it takes one thread. */
  readonly ms: number;
  take(work: number, result: Result): void;
}

/** What is stored of a work, as a stage reads it. */
export interface Stored {
  readonly bytes: Uint8Array;
  /** They are what `kept` gave, and not the record. */
  readonly isKept: boolean;
}

/** One step in judging pairs. It runs on any thread, and its results are plain data. */
export interface Stage<Ours = unknown, Theirs = unknown> {
  /** What a collection keeps of a work for this stage. Where it gives nothing, the record is read. */
  kept?(collection: Collection, work: number): Uint8Array | undefined;
  ofQuery(query: Query): Ours | Promise<Ours>;
  ofWork(stored: Stored): Theirs | Promise<Theirs>;
  score(ours: Ours, theirs: Theirs): unknown;
}

/** Something that a search saw of its works. Shards' samples are merged by keeping the least `order`s. */
export interface Sampled {
  readonly order: number;
  readonly values: readonly number[];
}

export const SAMPLE_SIZE = 320;

export interface Strategy {
  /** Up to two cheaper stages that turn most works down, the cheapest first; and the method itself. */
  readonly stages: { readonly filter?: Stage; readonly screen?: Stage; readonly full: Stage };
  /** Each round is done before the next is asked for. It ends with the sample that `expect` needs. */
  rounds(seeking: Seeking): Generator<Round, readonly Sampled[] | undefined, void>;
  /** Those of the works that it accepts which it cannot judge, and why. */
  unjudged?(index: SeedIndex): { works: Iterable<number>; reason: string };
  /** Default: a pair's chance times the works searched. */
  expectAmong?(
    query: Query,
    searched: number,
    sample: readonly Sampled[],
  ): (scored: never) => number;
}

export const ascending = (works: Iterable<number>): Uint32Array =>
  Uint32Array.from(new Set(works)).sort();

/** A method as a stage. A query is prepared once, however many rounds it has. */
export function stageOf<Prepared>(method: Method<Prepared>): Stage<Prepared, Prepared> {
  const { key } = method;
  return {
    kept: (collection, work) => (key === undefined ? undefined : collection.prepared?.(key, work)),
    ofQuery: once((query: Query) => method.prepare(query)),
    ofWork: ({ bytes, isKept }) =>
      isKept ? deserialize(bytes) : method.prepare(unpackSong(bytes)),
    score: (ours, theirs) => method.score(ours, theirs),
  };
}

/** About what two short tunes take. */
export const PAIR_MS = 0.06;
