// The one search. For each query, each method that accepts some of a collection's works chooses which
// of them to judge, in rounds. `scan`, `audit`, the guard and prior art are views of what it finds.

import { setImmediate } from "node:timers/promises";
import { groupBy } from "../base/group.ts";
import type { RunOptions } from "../base/run.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import type { Query, Similarity } from "../match/method.ts";
import {
  accepts,
  type Kind,
  MEDIA,
  type Medium,
  type MethodId,
  mediumOf,
  threadsFor,
} from "../match/methods.ts";
import { wholeContentOf } from "../match/verdict.ts";
import { isRecording } from "../music/song.ts";
import { Leaders } from "./leaders.ts";
import { strategyOf } from "./methods/index.ts";
import { runRounds, storedFor } from "./rounds.ts";
import { type Own, Scope } from "./scope.ts";
import type { Breadth, Round, Sampled, Strategy } from "./strategy.ts";

/** It is plain data when the methods are given by name, and can then be sent to another machine. */
export interface Search extends Breadth {
  readonly methods: readonly MethodId[];
  readonly queries: readonly Query[];
  /** For each query, the works that are never matches: its own. */
  readonly own?: readonly (readonly Own[])[];
  /** For each query, the least score that is wanted. */
  readonly leastScores?: readonly number[];
  /** Only works that are dated before this year. */
  readonly before?: number;
}

export interface StoredWork extends Label {
  readonly record: Uint8Array;
}

/** What one collection, or several, gave for a query. Lists by method follow `Search.methods`. */
export interface Sought {
  readonly searched: number;
  /** The works that it met, whether or not a method accepts them. See `coverageOf`. */
  readonly kinds: Record<Kind, number>;
  /** See `Leaders` for which are kept. */
  readonly matches: {
    readonly work: StoredWork;
    readonly scores: (Similarity | undefined)[];
    readonly identical?: boolean;
  }[];
  readonly samples: (readonly Sampled[] | undefined)[];
}

export interface Searched {
  readonly results: Sought[];
  /** How many works `before` left out because they have no year. */
  readonly undated: number;
}

/** Each is loaded only where it has work to do. */
export type Strategies = readonly (Strategy | undefined)[];

/** One query's rounds, each with its method's place in the search's list. */
function* seek(
  scope: Scope,
  search: Search,
  q: number,
  strategies: Strategies,
  stored: (work: number) => StoredWork,
): Generator<Round & { method: number }, Sought, void> {
  const { methods, top, all, exhaustive, mostExpect } = search;
  const { collection } = scope;
  const query = search.queries[q]!;
  const medium = mediumOf(query);
  const searched = scope.indexOf((other) => methods.some((each) => accepts(each, medium, other)));
  const itself = new Set((search.own?.[q] ?? []).flatMap((label) => scope.worksThatAre(label)));
  const own = new Set([...itself].filter((work) => searched.has(work)));
  const content = wholeContentOf(query);
  const twins = new Set(
    content ? scope.worksHolding(content).filter((work) => !itself.has(work)) : [],
  );
  const scores = new Map(Array.from(twins, (work) => [work, [] as (Similarity | undefined)[]]));
  const samples: Sought["samples"] = [];
  for (const [method, strategy] of strategies.entries()) {
    const index = scope.indexOf((other) => accepts(methods[method]!, medium, other));
    if (!strategy || !index.works) continue;
    const leaders = new Leaders(top, collection);
    const keep = (work: number, scored: Similarity) => {
      if (scores.has(work)) scores.get(work)![method] = scored;
      leaders.add(work, scored);
    };
    const found = [...scores.keys()].filter((work) => index.has(work));
    const leastScore = search.leastScores?.[q];
    const breadth = { top, all, exhaustive, mostExpect, leastScore };
    const rounds = strategy.rounds({ ...breadth, query, collection, index, own, found, keep });
    let step = rounds.next();
    for (; !step.done; step = rounds.next()) {
      const { take, ...round } = step.value;
      if (round.works.length)
        yield { ...round, method, take: (work, result) => own.has(work) || take(work, result) };
    }
    samples[method] = step.value;
    for (const { work, scored } of leaders.best())
      (scores.get(work) ?? scores.set(work, []).get(work)!)[method] = scored;
  }
  return {
    searched: searched.works - own.size,
    kinds: scope.kinds(itself),
    matches: Array.from(scores, ([work, each]) => ({
      work: stored(work),
      scores: each,
      identical: twins.has(work),
    })),
    samples,
  };
}

/** Many queries may lead to one work. */
function storedOnce(collection: Collection): (work: number) => StoredWork {
  const fetched = new Map<number, StoredWork>();
  return (work) =>
    fetched.get(work) ??
    fetched.set(work, { ...collection.label(work), record: collection.record(work) }).get(work)!;
}

/** Why a work of each medium that no method takes is not searched. */
const UNTAKEN = [
  ["recording", "it is a recording, and this method needs written notes"],
  ["written", "it is written, and this method needs a recording"],
] as const;

/** The queries advance together, so that a work is read once for all that meet it in one stage. */
export async function searchCollection(
  collection: Collection,
  search: Search,
  options: RunOptions,
): Promise<Searched> {
  const { methods, queries } = search;
  const scope = new Scope(collection, search.before);
  const media = [...new Set(queries.map(mediumOf))];
  const hasWork = (method: MethodId) =>
    media.some((ours) =>
      MEDIA.some((theirs) => scope.count(theirs) && accepts(method, ours, theirs)),
    );
  const strategies = await Promise.all(
    methods.map((each) => (hasWork(each) ? strategyOf(each) : undefined)),
  );
  for (const [m, strategy] of strategies.entries()) {
    const isAccepted = (theirs: Medium) => media.some((ours) => accepts(methods[m]!, ours, theirs));
    const { works = [], reason = "" } = strategy?.unjudged?.(scope.indexOf(isAccepted)) ?? {};
    for (const work of works)
      options.onSkip?.({ work: collection.label(work).id, reason, partial: true });
  }
  const stored = storedOnce(collection);
  const results: Sought[] = [];
  let waiting = queries.map((_, q) => ({ q, rounds: seek(scope, search, q, strategies, stored) }));
  while (waiting.length) {
    const asked = [];
    for (const [i, { q, rounds }] of waiting.entries()) {
      const { done, value } = rounds.next();
      if (done) results[q] = value;
      else asked.push({ ...value, q, rounds, query: queries[q]! });
      options.onProgress?.({ stage: "Choosing works", done: i + 1, total: waiting.length });
      // A queue's worker must keep up its pulse.
      if (i % 16 === 15 || isRecording(queries[q]!)) await setImmediate();
    }
    for (const rounds of groupBy(asked, ({ method, stage }) => `${method} ${stage}`).values()) {
      const { method, stage } = rounds[0]!;
      const job = { method: methods[method]!, stage };
      const threads = threadsFor(methods, options);
      await runRounds(collection, job, strategies[method]!.stages[stage]!, rounds, {
        ...options,
        threads,
      });
    }
    waiting = asked;
  }
  // A search with `leastScores` follows one that has already said so.
  for (const [medium, reason] of search.leastScores ? [] : UNTAKEN) {
    if (methods.some((each) => accepts(each, medium, medium))) continue;
    for (const work of scope.withTune(medium))
      options.onSkip?.({ work: collection.label(work).id, reason });
  }
  return { results, undated: scope.undated };
}

/** The same for a search's first query, on this thread and at once. Its stages must give no promises. */
export function searchAtOnce(scope: Scope, search: Search, strategies: Strategies): Sought {
  const rounds = seek(scope, search, 0, strategies, storedOnce(scope.collection));
  for (let step = rounds.next(); ; step = rounds.next()) {
    if (step.done) return step.value;
    const { method, works, take } = step.value;
    const stage = strategies[method]!.stages[step.value.stage]!;
    const ours = stage.ofQuery(search.queries[0]!);
    for (const work of works)
      take(
        work,
        stage.score(ours, stage.ofWork(storedFor(stage, scope.collection, work))) as never,
      );
  }
}
