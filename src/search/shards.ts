// Searches several shards as one set, so that `expect` counts them all.

import pLimit from "p-limit";
import { InputError } from "../base/errors.ts";
import type { QueueOptions, RunOptions } from "../base/run.ts";
import { identityOf } from "../base/work-id.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import type { Collection } from "../catalogue/collection.ts";
import { hasOtherAnalysis } from "../catalogue/versions.ts";
import { levelOf } from "../match/score/significance.ts";
import { noticeIfOutdated, withDistinct } from "../sources/catalogues.ts";
import type { Entry } from "../sources/entry.ts";
import { listSources } from "../sources/listing.ts";
import { expectAmong } from "./expect.ts";
import { readCollection } from "./in-memory.ts";
import { byPath } from "./leaders.ts";
import { type Match, type Search, type Searched, searchCollection } from "./search.ts";

/** Some of the works to be searched, on this machine or another. */
export type Shard = (search: Search) => Promise<Searched>;

/** Opens the catalogues that can be searched as they are. `loose` has all else, which has to be read. */
export function withCurrent<T>(
  sources: readonly string[],
  options: RunOptions,
  use: (catalogues: Catalogue[], loose: Entry[]) => Promise<T>,
): Promise<T> {
  const listed = listSources(sources, options);
  const catalogues = listed.filter(({ catalogue }) => catalogue);
  return withDistinct(listed, async (opened) => {
    const current: Catalogue[] = [];
    const loose = listed.filter(({ catalogue }) => !catalogue);
    for (const [i, entry] of catalogues.entries()) {
      const { contents } = opened[i]!;
      if (!contents.works) throw new InputError(`${entry.id}: the catalogue holds no works`);
      if (contents.barlines !== (options.barlines ?? "auto")) {
        options.onNotice?.(
          `${entry.id} was made with --barlines ${contents.barlines}, so its works are barred again, which is slow.`,
        );
      } else if (!hasOtherAnalysis(contents)) {
        noticeIfOutdated(entry, opened[i]!, options);
        current.push(opened[i]!);
        continue;
      }
      loose.push(entry);
    }
    return use(current, loose);
  });
}

/** Opens SOURCEs for as long as `use` runs. Each catalogue is a shard, and all other files are one. */
export async function withShards<T>(
  sources: readonly string[],
  options: RunOptions & QueueOptions & Pick<Search, "method">,
  use: (shards: Shard[]) => Promise<T>,
): Promise<T> {
  if (options.queue !== undefined) {
    if (typeof options.method === "object")
      throw new InputError(`workers cannot run ${options.method.name}`);
    const { withQueue } = await import("./queue/client.ts");
    return withQueue(sources, options, (asks) => use(asks.map((ask) => (scan) => ask({ scan }))));
  }
  return withCurrent(sources, options, async (catalogues, loose) => {
    const collections: Collection[] = [...catalogues];
    if (loose.length) collections.push(await readCollection(loose, options));
    // Each search uses every thread.
    const inTurn = pLimit(1);
    return use(
      collections.map(
        (collection) => (search) => inTurn(() => searchCollection(collection, search, options)),
      ),
    );
  });
}

export interface Found {
  /** For each query. */
  readonly results: {
    readonly searched: number;
    readonly matches: (Match & { readonly expect: number })[];
  }[];
  readonly undated: Searched["undated"];
}

/** What several shards give, as if they were one. */
export async function askShards(shards: readonly Shard[], search: Search): Promise<Searched> {
  const answers = await Promise.all(shards.map((shard) => shard(search)));
  const results = search.queries.map((_, q) => {
    const parts = answers.map(({ results }) => results[q]!);
    return {
      searched: parts.reduce((sum, { searched }) => sum + searched, 0),
      matches: parts.flatMap(({ matches }) => matches),
      sample: parts.flatMap(({ sample }) => sample),
    };
  });
  return { results, undated: answers.reduce((sum, { undated }) => sum + undated, 0) };
}

/** Each query's matches, the best first. None above the level of chance comes after one at it. */
export async function searchShards(shards: readonly Shard[], search: Search): Promise<Found> {
  const answer = await askShards(shards, search);
  const results = answer.results.map(({ searched, sample, matches: all }) => {
    const expectOf = expectAmong(searched, sample);
    const isChance = ({ expect }: { expect: number }) => +(levelOf(expect) === "chance");
    const seen = new Set<string>();
    const matches = all
      .map((match) => ({ ...match, expect: expectOf(match) }))
      .sort((a, b) => isChance(a) - isChance(b) || b.score - a.score || byPath(a.work, b.work))
      // Workers' shards may hold different music at one path, which scores differently.
      .filter(({ work, score }) => {
        const key = `${identityOf(work)} ${score}`;
        return !seen.has(key) && seen.add(key);
      });
    return { searched, matches };
  });
  return { results, undated: answer.undated };
}
