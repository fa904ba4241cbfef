// The works of SOURCEs: loaded here, or reduced to something compact on several threads.

import type { Loading, RunOptions } from "../base/run.ts";
import { endBelow, splitId } from "../base/work-id.ts";
import { isNamedAsSound } from "../formats/extensions.ts";
import { type PoolOptions, runOnThreads } from "../threads/pool.ts";
import { mapJobs, nameOf, type Task } from "../threads/task.ts";
import { storedEntriesOf, withEntries } from "./catalogues.ts";
import type { Entry } from "./entry.ts";
import { type ListOptions, listSources } from "./listing.ts";
import { eachWork, loadEntry, type Work } from "./load.ts";
import { SkipLog } from "./skip-log.ts";

export type { Work } from "./load.ts";

/** The task that gives a work as it is. */
export const wholeWork = () => (work: Work) => work;

/** Every work: for queries and other small sets. Only recordings are worth other threads. */
export async function loadWorks(
  sources: readonly string[],
  options: RunOptions & Loading = {},
): Promise<Work[]> {
  const works: Work[] = [];
  const listed = listSources(sources, options);
  const hears = options.recordings && listed.some(({ id }) => isNamedAsSound(id));
  const threads = hears ? options.threads : 1;
  await streamListed(listed, wholeWork, undefined, (work) => works.push(work), {
    ...options,
    threads,
  });
  return works;
}

/** Each work put through a task, in order. A work for which it throws an `InputError` is skipped. */
export async function mapWorks<Setup, Result>(
  sources: readonly string[],
  task: Task<Setup, Work, Result>,
  setup: NoInfer<Setup>,
  options: RunOptions & Loading & PoolOptions = {},
): Promise<Result[]> {
  const results: Result[] = [];
  await streamWorks(sources, task, setup, (result) => results.push(result), options);
  return results;
}

/** Like `mapWorks`, but hands each result on instead of keeping them all. */
export async function streamWorks<Setup, Result>(
  sources: readonly string[],
  task: Task<Setup, Work, Result>,
  setup: NoInfer<Setup>,
  take: (result: Result) => void,
  options: RunOptions & Loading & PoolOptions = {},
): Promise<void> {
  await streamListed(listSources(sources, options), task, setup, take, options);
}

/** It gives a promise only where `take` does. */
function inTurn<T>(items: readonly T[], take: (item: T) => unknown, from = 0): unknown {
  for (let i = from; i < items.length; i++) {
    const pending = take(items[i]!);
    if (pending instanceof Promise) return pending.then(() => inTurn(items, take, i + 1));
  }
}

/** Reading waits for a promise that `take` returns. */
export async function streamListed<Setup, Result>(
  listed: readonly Entry[],
  task: Task<Setup, Work, Result>,
  setup: NoInfer<Setup>,
  take: (result: Result) => unknown,
  options: RunOptions & Loading & PoolOptions,
): Promise<void> {
  const skips = new SkipLog(listed, options);
  const { barlines, drumsAlone, chordsAlone, recordings, hashed } = options;
  const loading = { barlines, drumsAlone, chordsAlone, recordings, hashed };
  await withEntries(listed, options, async (entries) => {
    const underWay = new Map<number, Entry>();
    await runOnThreads(
      { name: nameOf(task), setup, loading },
      eachWork(await task(setup), loading),
      mapJobs(entries, (entry, i) => underWay.set(i, entry).get(i)!),
      (loaded, i) => {
        const results = skips.count(underWay.get(i)!, loaded);
        underWay.delete(i);
        return inTurn(results, take);
      },
      { stage: "Reading", ...options },
    );
  });
  skips.finish();
}

/** Entries one at a time, with each container replaced by what it holds. */
export async function* filesIn(entries: readonly Entry[]): AsyncGenerator<Entry> {
  for (const entry of entries) {
    if (!entry.container) yield entry;
    else yield* new (await import("./containers/walk.ts")).Walk(entry).entries();
  }
}

/**
 * The works behind some ids that a run on these SOURCEs gave. They are looked up among the SOURCEs
 * and never opened as paths, since part of an id can be a name from inside someone else's archive.
 */
export async function worksById(
  sources: readonly string[],
  ids: readonly string[],
  { barlines, column, pipes, described }: ListOptions,
): Promise<Map<string, Work>> {
  const listed = listSources(sources, { column, pipes, described });
  const files = new Set(ids.flatMap((id) => [id, splitId(id).path]));
  const entries = listed.flatMap((entry): Entry[] => {
    const { id, catalogue, container } = entry;
    if (!container) return !catalogue && files.has(id) ? [entry] : [];
    const only = ids.flatMap((each) => endBelow(id, each) ?? []);
    return only.length ? [{ ...entry, container: { ...container, only } }] : [];
  });
  const stored = await storedEntriesOf(listed, [...new Set(ids)]);
  const wanted = new Set(ids);
  const works = new Map<string, Work>();
  for await (const entry of filesIn([...entries, ...stored])) {
    for (const work of (
      await loadEntry(entry, { barlines, drumsAlone: true, chordsAlone: true, recordings: true })
    ).works) {
      if (wanted.has(work.id))
        works.set(work.id, work.song.grid.barless ? { ...work, entry } : work);
    }
  }
  return works;
}
