// Catalogue catalogues, duplicates and workers. LMDB and the queue are loaded only when they are used.

import type { RunOptions } from "../base/run.ts";
import type { DedupeOptions, Duplicates } from "../commands/dedupe/index.ts";
import type { IndexOptions } from "../commands/index/index.ts";
import type { Listed, Removed } from "../commands/index/list-remove.ts";
import type { Indexed } from "../commands/index/placing.ts";
import type { RunningWorker, WorkerOptions } from "../commands/worker.ts";
import { DEDUPE, INDEX, REMOVE, WORKER } from "./accepted.ts";
import { check } from "./options.ts";

export type { Leak, Member as GroupMember } from "../commands/dedupe/index.ts";
export type {
  DedupeOptions,
  Duplicates,
  Indexed,
  IndexOptions,
  Listed,
  Removed,
  RunningWorker,
  WorkerOptions,
};

/**
 * Adds the new works of some SOURCEs to a catalogue, and replaces the changed ones.
 *
 * @example
 * await index(["songs/"], { to: "songs.reprise" });
 */
export async function index(sources: readonly string[], options: IndexOptions): Promise<Indexed> {
  // Without a SOURCE, the catalogue is only brought up to date.
  check({ ...(sources?.length !== 0 && { sources }), to: options?.to }, options, INDEX);
  return (await import("../commands/index/index.ts")).index(sources, options);
}

/** Every work of a catalogue, in the order of their paths. */
export async function listWorks(catalogue: string): Promise<Listed[]> {
  check({ catalogue });
  return (await import("../commands/index/list-remove.ts")).listWorks(catalogue);
}

/**
 * Removes the works that `paths` name: a work, a file, or all below a folder or an archive. They
 * need not exist any more. If one names no work of the catalogue, nothing is removed.
 */
export async function removeWorks(
  paths: readonly string[],
  options: RunOptions & { readonly from: string },
): Promise<Removed> {
  check({ paths, from: options?.from }, options, REMOVE);
  return (await import("../commands/index/list-remove.ts")).removeWorks(paths, options);
}

/** Groups the versions of each song. It deletes nothing. */
export async function dedupe(
  sources: readonly string[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  check({ sources }, options, DEDUPE);
  return (await import("../commands/dedupe/index.ts")).dedupe(sources, options);
}

/** Serves shards to `scan` and `audit` with `queue`. Resolves once they are being served. */
export async function worker(options: WorkerOptions): Promise<RunningWorker> {
  check({ queue: options?.queue, in: options?.in }, options, WORKER);
  return (await import("../commands/worker.ts")).worker(options);
}
