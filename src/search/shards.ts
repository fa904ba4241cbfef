// Searches several shards as one set, so that `expect` counts them all.

import pLimit from "p-limit";
import type { Hash } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import type { QueueOptions, RunOptions } from "../base/run.ts";
import type { Catalogue } from "../catalogue/catalogue.ts";
import type { Collection } from "../catalogue/collection.ts";
import { hasOtherAnalysis } from "../catalogue/versions.ts";
import { noticeIfOutdated, tellGaps, withDistinct } from "../sources/catalogues.ts";
import type { Entry } from "../sources/entry.ts";
import { listSources } from "../sources/listing.ts";
import { readCollection } from "./in-memory.ts";
import { matchesIn, merged } from "./matches.ts";
import { type Search, type Searched, searchCollection } from "./search.ts";

/** Some of the works to be searched, on this machine or another. */
export type Shard = (search: Search) => Promise<Searched>;

/** Opens the catalogues that can be searched as they are. `loose` has all else, which has to be read. */
export function withCurrent<T>(
  listed: readonly Entry[],
  options: RunOptions & { readonly hashes?: Map<string, Hash> },
  use: (catalogues: Catalogue[], loose: Entry[]) => Promise<T>,
): Promise<T> {
  const catalogues = listed.filter(({ catalogue }) => catalogue);
  return withDistinct(listed, async (opened) => {
    const current: Catalogue[] = [];
    const loose = listed.filter(({ catalogue }) => !catalogue);
    for (const [i, entry] of catalogues.entries()) {
      const { contents } = opened[i]!;
      if (!contents.works) throw new InputError(`${entry.id}: the catalogue holds no works`);
      // `index` may commit before the run ends, and the result must name what was searched.
      if (contents.hashSum && !entry.only)
        options.hashes?.set(entry.id, { sha256: contents.hashSum, files: contents.files });
      if (contents.barlines !== (options.barlines ?? "auto")) {
        options.onNotice?.(
          `${entry.id} was made with --barlines ${contents.barlines}, so its works are barred again, which is slow.`,
        );
      } else if (!hasOtherAnalysis(contents)) {
        noticeIfOutdated(entry, opened[i]!, options);
        tellGaps(entry, opened[i]!, listed, options);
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
  options: RunOptions & QueueOptions & Partial<Pick<Search, "methods">>,
  use: (shards: Shard[]) => Promise<T>,
): Promise<T> {
  if (options.queue !== undefined) {
    for (const method of options.methods ?? [])
      if (typeof method === "object") throw new InputError(`workers cannot run ${method.name}`);
    const { withQueue } = await import("./queue/client.ts");
    return withQueue(sources, options, (asks) => use(asks.map((ask) => (scan) => ask({ scan }))));
  }
  return withCurrent(listSources(sources, options), options, async (catalogues, loose) => {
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

export const askShards = async (shards: readonly Shard[], search: Search): Promise<Searched> =>
  merged(await Promise.all(shards.map((shard) => shard(search))));

/** Each query's matches, and how many works it met. */
export async function searchShards(shards: readonly Shard[], search: Search) {
  const answer = await askShards(shards, search);
  const matches = await matchesIn(search, answer);
  const results = answer.results.map(({ searched, kinds }, q) => ({
    searched,
    kinds,
    matches: matches[q]!,
  }));
  return { results, undated: answer.undated };
}
