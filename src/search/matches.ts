// From what shards gave to each query's matches, with the `expect` that one search of them all gives.

import { identityOf } from "../base/work-id.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { Query } from "../match/method.ts";
import { KINDS } from "../match/methods.ts";
import { levelOf } from "../match/score/significance.ts";
import { expectIfIdentical, overall, type Rating, verdictOn } from "../match/verdict.ts";
import { byPath } from "./leaders.ts";
import { strategyOf } from "./methods/index.ts";
import type { Search, Searched, Sought, StoredWork, Strategies } from "./search.ts";
import { SAMPLE_SIZE, type Sampled } from "./strategy.ts";

export interface Match {
  readonly work: StoredWork;
  readonly score: number;
  readonly expect: number;
  readonly ratings: Rating[];
  readonly identical?: boolean;
}

function mergedSample(samples: readonly (readonly Sampled[] | undefined)[]): Sampled[] {
  const sorted = samples.flatMap((each) => each ?? []).sort((a, b) => a.order - b.order);
  const last = sorted[SAMPLE_SIZE - 1]?.order ?? Infinity;
  return sorted.filter(({ order }) => order <= last);
}

/** With `top`, only so many matches are kept of each method. */
export function mergedSought(parts: readonly Sought[], top = Infinity): Sought {
  if (parts.length === 1) return parts[0]!;
  const matches = parts.flatMap(({ matches }) => matches);
  const leading = (method: number) =>
    matches
      .filter(({ scores }) => scores[method])
      .sort((a, b) => b.scores[method]!.score - a.scores[method]!.score || byPath(a.work, b.work))
      .slice(0, top);
  const methods = [...Array(Math.max(...parts.map(({ samples }) => samples.length))).keys()];
  return {
    searched: parts.reduce((sum, { searched }) => sum + searched, 0),
    kinds: Object.fromEntries(
      KINDS.map((kind) => [kind, parts.reduce((sum, { kinds }) => sum + kinds[kind], 0)]),
    ) as Sought["kinds"],
    matches: [
      ...new Set([...methods.flatMap(leading), ...matches.filter(({ identical }) => identical)]),
    ],
    samples: methods.map((m) => mergedSample(parts.map(({ samples }) => samples[m]))),
  };
}

/** What several shards gave, as if they were one. */
export const merged = (answers: readonly Searched[], top?: number): Searched => ({
  results: answers[0]!.results.map((_, q) =>
    mergedSought(
      answers.map(({ results }) => results[q]!),
      top,
    ),
  ),
  undated: answers.reduce((sum, { undated }) => sum + undated, 0),
});

/** The best first. None above the level of chance comes after one at it. */
export function matchesOf(
  query: Query,
  { searched, matches, samples }: Sought,
  { methods, mostExpect = Infinity }: Pick<Search, "methods" | "mostExpect">,
  strategies: Strategies,
): Match[] {
  const expects = methods.map((_, m) =>
    matches.some(({ scores }) => scores[m])
      ? strategies[m]!.expectAmong?.(query, searched, samples[m] ?? [])
      : undefined,
  );
  const isChance = ({ expect }: Match) => +(levelOf(expect) === "chance");
  const seen = new Set<string>();
  return (
    matches
      .map(({ work, scores, identical }): Match => {
        const ratings = scores.flatMap((scored, m): Rating | [] => {
          if (!scored) return [];
          const expect = expects[m]?.(scored as never) ?? scored.chance * searched;
          return { method: methods[m]!, scored, expect };
        });
        const { score, expect } = overall(ratings);
        return {
          work,
          ratings,
          score,
          expect: identical ? expectIfIdentical(expect) : expect,
          identical,
        };
      })
      .filter(({ expect }) => expect <= mostExpect)
      .sort(
        (a, b) =>
          +!a.identical - +!b.identical ||
          isChance(a) - isChance(b) ||
          b.score - a.score ||
          byPath(a.work, b.work),
      )
      // Workers' shards may hold different music at one path, which scores differently.
      .filter(({ work, score }) => seen.size < seen.add(`${identityOf(work)} ${score}`).size)
  );
}

/** For each query of a search. */
export async function matchesIn(search: Search, { results }: Searched): Promise<Match[][]> {
  const hasScored = (m: number) =>
    results.some(({ matches }) => matches.some(({ scores }) => scores[m]));
  const strategies = await Promise.all(
    search.methods.map((method, m) => (hasScored(m) ? strategyOf(method) : undefined)),
  );
  return results.map((sought, q) => matchesOf(search.queries[q]!, sought, search, strategies));
}

export interface Unexplained extends Pick<Match, "ratings" | "work"> {
  readonly query: Query;
}

/** The task that finds the passages of a match. */
export const explainMatch =
  () =>
  ({ query, work, ratings }: Unexplained) =>
    verdictOn(query, unpackSong(work.record), ratings, true);
