// Runs some queries' rounds of one stage on several threads. Works go in blocks, so that each is
// prepared once however many queries meet it.

import type { RunOptions } from "../base/run.ts";
import type { Collection } from "../catalogue/collection.ts";
import type { Query } from "../match/method.ts";
import type { MethodId } from "../match/methods.ts";
import { runOnThreads } from "../threads/pool.ts";
import { nameOf } from "../threads/task.ts";
import { strategyOf } from "./methods/index.ts";
import type { Round, Stage, Stored } from "./strategy.ts";

interface StageName {
  readonly method: MethodId;
  readonly stage: Round["stage"];
}

interface Block {
  readonly works: Stored[];
  /** A query, and the places in the block of the works that it meets. */
  readonly meetings: [query: number, works: number[]][];
}

export function storedFor(stage: Stage, collection: Collection, work: number): Stored {
  const kept = stage.kept?.(collection, work);
  return { bytes: kept ?? collection.record(work), isKept: !!kept };
}

const scorerOf =
  (stage: Stage, queries: readonly Query[]) =>
  async ({ works, meetings }: Block): Promise<unknown[]> => {
    const theirs: unknown[] = [];
    for (const stored of works) theirs.push(await stage.ofWork(stored));
    const results: unknown[] = [];
    for (const [q, places] of meetings) {
      const ours = await stage.ofQuery(queries[q]!);
      for (const place of places) results.push(stage.score(ours, theirs[place]));
    }
    return results;
  };

/** The task that gives the result of each pair in a block. */
export const scoreBlock = async ({ method, stage, queries }: StageName & { queries: Query[] }) =>
  scorerOf((await strategyOf(method)).stages[stage]!, queries);

/** A block is cut to about this many milliseconds, and to at most so many works. */
const BLOCK = { ms: 10, works: 256 };

export async function runRounds(
  collection: Collection,
  name: StageName,
  stage: Stage,
  rounds: readonly (Round & { readonly query: Query })[],
  options: RunOptions,
): Promise<void> {
  const lists = [...new Set(rounds.map(({ works }) => works))];
  const works =
    lists.length === 1
      ? lists[0]!
      : Uint32Array.from(new Set(lists.flatMap((list) => [...list]))).sort();
  const ms = rounds.reduce((sum, round) => sum + round.ms, 0);
  const size = Math.min(Math.ceil((BLOCK.ms * works.length) / ms), BLOCK.works);
  const worksOf = (block: number) => works.subarray(block * size, (block + 1) * size);
  // The pool asks for blocks in order, so each query's list is walked once.
  const cursors = rounds.map(() => 0);
  const underWay = new Map<number, Block["meetings"]>();

  function blockAt(block: number): Block {
    const numbers = worksOf(block);
    const last = numbers.at(-1)!;
    const meetings: Block["meetings"] = [];
    for (let q = 0; q < rounds.length; q++) {
      const list = rounds[q]!.works;
      if (!(list[cursors[q]!]! <= last)) continue;
      const places: number[] = [];
      for (let place = 0; list[cursors[q]!]! <= last; places.push(place))
        place = numbers.indexOf(list[cursors[q]!++]!, place);
      meetings.push([q, places]);
    }
    underWay.set(block, meetings);
    return { works: Array.from(numbers, (work) => storedFor(stage, collection, work)), meetings };
  }

  function takeBlock(results: unknown[], block: number): void {
    const numbers = worksOf(block);
    let at = 0;
    for (const [q, places] of underWay.get(block)!)
      for (const place of places) rounds[q]!.take(numbers[place]!, results[at++] as never);
    underWay.delete(block);
  }

  const queries = rounds.map(({ query }) => query);
  await runOnThreads(
    { name: nameOf(scoreBlock), setup: { ...name, queries } },
    scorerOf(stage, queries),
    { length: Math.ceil(works.length / size), at: blockAt },
    takeBlock,
    { ...options, stage: "Searching", leastMs: ms },
  );
}
