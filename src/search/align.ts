// Scores pairs of queries and works on several threads. Works go in blocks, so that each is
// prepared once however many queries meet it.

import { deserialize } from "node:v8";
import type { RunOptions } from "../base/run.ts";
import type { Collection } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { Method, Query, Similarity } from "../match/method.ts";
import { isDefault, loadByEar, loadMethod, type MethodName, threadsFor } from "../match/methods.ts";
import { TAIL_LENGTH, type Tail } from "../match/score/chance.ts";
import { streamJobs } from "../threads/pool.ts";

export interface Asked {
  readonly method?: MethodName | Method;
  readonly queries: readonly Query[];
}

interface Scoring extends Asked {
  /** Every pair has a recording in it, and is scored in this way. */
  readonly byEar?: "sweeping" | "listening";
}

const hasTail = ({ method, byEar }: Scoring) => isDefault(method) && !byEar;

/** The default method also says how high unrelated pairs like this one score. */
export interface Scored extends Similarity {
  readonly tail?: Tail;
}

interface Block {
  /** Each work's record or, where the catalogue has kept that, what the method prepared of it. */
  readonly works: { record?: Uint8Array; prepared?: Uint8Array }[];
  /** A query, and the places in the block of the works that it meets. */
  readonly meetings: [query: number, works: number[]][];
}

/** The task that gives the score and the chance of each pair in a block. */
export async function scoreBlock(asked: Scoring) {
  const method: Method = asked.byEar
    ? (await loadByEar())[asked.byEar]
    : await loadMethod(asked.method);
  const withTail = hasTail(asked);
  const queries: unknown[] = [];
  return async ({ works, meetings }: Block): Promise<number[]> => {
    const sources: unknown[] = [];
    for (const { record, prepared } of works) {
      sources.push(
        prepared
          ? deserialize(prepared)
          : await method.prepare(unpackSong(record!, Boolean(asked.byEar))),
      );
    }
    const results: number[] = [];
    for (const [q, places] of meetings) {
      queries[q] ??= await method.prepare(asked.queries[q]!);
      for (const place of places) {
        const { score, chance, tail }: Scored = method.score(queries[q], sources[place]);
        results.push(score, chance);
        if (withTail) results.push(...tail!);
      }
    }
    return results;
  };
}

/** A block is cut to about this many pairs, within these numbers of works. */
const BLOCK = { pairs: 1000, least: 8, most: 64 };

/** About what two short tunes take. */
const PAIR_MS = 0.06;
const LISTENING_MS = 0.5;

/** `wanted` gives each query its works, in ascending order. */
export async function scorePairs(
  collection: Collection,
  asked: Scoring,
  wanted: readonly Uint32Array[],
  take: (query: number, work: number, scored: Scored) => void,
  options: RunOptions,
): Promise<void> {
  const lists = [...new Set(wanted)];
  const works =
    lists.length === 1
      ? lists[0]!
      : Uint32Array.from(new Set(lists.flatMap((list) => [...list]))).sort();
  const pairs = wanted.reduce((sum, { length }) => sum + length, 0);
  const size = Math.min(
    Math.max(Math.round((BLOCK.pairs * works.length) / pairs), BLOCK.least),
    BLOCK.most,
  );
  const key = typeof asked.method === "object" ? asked.method.key : undefined;
  const worksOf = (block: number) => [...works.subarray(block * size, (block + 1) * size)];
  // The pool asks for blocks in order, so each query's list is walked once.
  const cursors = wanted.map(() => 0);
  const underWay = new Map<number, Block["meetings"]>();

  function blockAt(block: number): Block {
    const numbers = worksOf(block);
    const meetings: Block["meetings"] = [];
    for (const [q, list] of wanted.entries()) {
      const places: number[] = [];
      while (list[cursors[q]!]! <= numbers.at(-1)!)
        places.push(numbers.indexOf(list[cursors[q]!++]!));
      if (places.length) meetings.push([q, places]);
    }
    underWay.set(block, meetings);
    const stored = numbers.map((work) => {
      const prepared = key === undefined ? undefined : collection.prepared?.(key, work);
      return prepared ? { prepared } : { record: collection.record(work) };
    });
    return { works: stored, meetings };
  }

  const stride = 2 + (hasTail(asked) ? TAIL_LENGTH : 0);
  function takeBlock(results: number[], block: number): void {
    const numbers = worksOf(block);
    let at = 0;
    for (const [q, places] of underWay.get(block)!) {
      for (const place of places) {
        const tail = stride > 2 ? results.slice(at + 2, at + stride) : undefined;
        take(q, numbers[place]!, { score: results[at]!, chance: results[at + 1]!, tail });
        at += stride;
      }
    }
    underWay.delete(block);
  }

  const jobs = { length: Math.ceil(works.length / size), at: blockAt };
  await streamJobs(
    scoreBlock,
    { method: asked.method, queries: asked.queries, byEar: asked.byEar },
    jobs,
    takeBlock,
    {
      ...options,
      stage: "Searching",
      leastMs: pairs * (asked.byEar === "listening" ? LISTENING_MS : PAIR_MS),
      threads: threadsFor(asked.method, options),
    },
  );
}
