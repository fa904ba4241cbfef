// Puts every work of some SOURCEs through a test. A catalogue's records are read straight from it.

import type { Loading, RunOptions } from "../base/run.ts";
import { unpackSong } from "../catalogue/record.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { MEDIUM_SEEDS } from "../catalogue/seeds.ts";
import { GONE } from "../catalogue/segment.ts";
import { listSources } from "../sources/listing.ts";
import type { Work } from "../sources/load.ts";
import { streamListed } from "../sources/works.ts";
import type { Task } from "../threads/task.ts";
import { withCurrent } from "./shards.ts";

export interface Visit<Setup, Result> {
  readonly task: Task<Setup, Work, Result>;
  readonly setup: Setup;
  /** A stored work for which this is false is not unpacked, and only counted. */
  readonly mayPass?: (record: Uint8Array) => boolean;
  /** Only works dated before this year. */
  readonly before?: number;
  /** Only about so many works of each catalogue, and so many files, evenly spaced. */
  readonly sample?: number;
}

export interface Visited<Result> {
  readonly results: Result[];
  /** Works that `mayPass` turned away, and those that `before` left out for having no year. */
  turnedAway: number;
  undated: number;
  /** Whether `sample` left any out. */
  isSample: boolean;
}

const PROGRESS_EVERY = 4096;

export function visitWorks<Setup, Result extends { readonly year?: number }>(
  sources: readonly string[],
  { task, setup, mayPass, before, sample = Infinity }: Visit<Setup, Result>,
  options: RunOptions & Loading,
): Promise<Visited<Result>> {
  const visited: Visited<Result> = { results: [], turnedAway: 0, undated: 0, isSample: false };
  function isEarly(year: number | undefined): boolean {
    if (before !== undefined && !year) visited.undated++;
    return before === undefined || (!!year && year < before);
  }
  function isDrawn(place: number, count: number): boolean {
    const drawn = place % Math.max(Math.round(count / sample), 1) === 0;
    visited.isSample ||= !drawn;
    return drawn;
  }
  return withCurrent(listSources(sources, options), options, async (catalogues, loose) => {
    const test = await task(setup);
    for (const catalogue of catalogues) {
      const total = catalogue.contents.works;
      let done = 0;
      const index = new SeedIndex(catalogue.segments);
      // Those that are not written are never counted as searched unseen.
      const marked = new Set(
        Object.values(MEDIUM_SEEDS).flatMap((seed) => [...index.worksWith(seed)]),
      );
      for (const { first, sizes, years } of catalogue.segments) {
        for (let i = 0; i < sizes.length; i++) {
          if (sizes[i] === GONE) continue;
          if (++done % PROGRESS_EVERY === 0 || done === total)
            options.onProgress?.({ stage: "Searching", done, total });
          if (!isDrawn(done, total) || !isEarly(years[i])) continue;
          const record = catalogue.record(first + i);
          if (mayPass && !marked.has(first + i) && !mayPass(record)) visited.turnedAway++;
          else
            visited.results.push(
              await test({ ...catalogue.label(first + i), song: unpackSong(record) }),
            );
        }
      }
    }
    const some = loose.filter(
      (entry, i) => entry.catalogue || entry.container || isDrawn(i, loose.length),
    );
    const take = (result: Result) => isEarly(result.year) && visited.results.push(result);
    if (some.length) await streamListed(some, task, setup, take, options);
    return visited;
  });
}
