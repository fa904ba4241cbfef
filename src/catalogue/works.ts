// The works of SOURCEs: loaded here, or reduced to something compact on several threads.
import { InputError } from "../music/errors.ts";
import { eachWork, type Loaded, loadEntry, type Work } from "./load.ts";
import { type PoolOptions, share } from "./pool.ts";
import type { RunOptions, Skipped } from "./run.ts";
import { type Entry, listSources } from "./sources.ts";
import { nameOf, type Task } from "./task.ts";

export type { Work } from "./load.ts";

/** Every work, read on this thread: for queries and other small sets. */
export async function loadWorks(
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Work[]> {
  const entries = listSources(sources, options);
  const tally = new Tally(entries, options);
  const works: Work[] = [];
  for (const [i, entry] of entries.entries()) {
    for (const work of tally.count(entry, await loadEntry(entry, options.barlines)))
      works.push(work);
    options.onProgress?.({ stage: "Reading", done: i + 1, total: entries.length });
  }
  tally.finish();
  return works;
}

/** Each work put through a task, in order. A work for which it throws an `InputError` is skipped. */
export async function mapWorks<Setup, Result>(
  sources: readonly string[],
  task: Task<Setup, Work, Result>,
  setup: NoInfer<Setup>,
  options: RunOptions & PoolOptions = {},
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
  options: RunOptions & PoolOptions = {},
): Promise<void> {
  const entries = listSources(sources, options);
  const tally = new Tally(entries, options);
  await share(
    { name: nameOf(task), setup, loading: { barlines: options.barlines } },
    eachWork(await task(setup), options.barlines),
    entries,
    (loaded, i) => {
      for (const result of tally.count(entries[i]!, loaded)) take(result);
    },
    { stage: "Reading", ...options },
  );
  tally.finish();
}

/** Reports what was skipped, and refuses a run in which nothing could be read. */
class Tally {
  readonly #sources: Set<string>;
  /** SOURCEs that have given neither a work nor a reason. */
  readonly #silent: Set<string>;
  /** Held back until a work is read, since a lone failure is the run's error instead. */
  readonly #held: Skipped[] = [];
  readonly #options: RunOptions;
  #anyRead = false;

  constructor(entries: readonly Entry[], options: RunOptions) {
    this.#sources = new Set(entries.map((entry) => entry.source));
    this.#silent = new Set(this.#sources);
    this.#options = options;
  }

  count<T>(entry: Entry, { works, skipped }: Loaded<T>): T[] {
    if (works.length || skipped.length) this.#silent.delete(entry.source);
    this.#anyRead ||= works.length > 0;
    for (const each of skipped) this.#held.push(each);
    if (this.#anyRead) this.#release();
    return works;
  }

  finish(): void {
    for (const work of this.#silent) this.#held.push({ work, reason: "it holds no music files" });
    if (!this.#anyRead && this.#held.length === 1) {
      throw new InputError(`${this.#held[0]!.work}: ${this.#held[0]!.reason}`);
    }
    this.#release();
    if (!this.#anyRead) {
      throw new InputError(`nothing could be read in ${[...this.#sources].join(", ")}`);
    }
  }

  #release(): void {
    for (const skipped of this.#held.splice(0)) this.#options.onSkip?.(skipped);
  }
}
