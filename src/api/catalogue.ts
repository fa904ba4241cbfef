// Saved catalogues, duplicates and workers. LMDB and the queue are loaded only when they are used.
import type { DedupeOptions, Duplicates } from "../catalogue/dedupe/index.ts";
import type { Indexed, IndexOptions as Options } from "../catalogue/indexing.ts";
import type { RunningWorker, WorkerOptions } from "../catalogue/queue/worker.ts";
import type { RunOptions } from "../catalogue/run.ts";
import type { Listed, Removed } from "../catalogue/upkeep.ts";
import { InputError } from "../music/errors.ts";
import { chosenMethod } from "./match.ts";
import { anySources, check, RULES } from "./options.ts";

export type { Leak } from "../catalogue/dedupe/index.ts";
export type { DedupeOptions, Duplicates, Indexed, Listed, Removed, RunningWorker, WorkerOptions };

export interface IndexOptions extends Omit<Options, "method"> {
  /** Also keep what this method prepares of each work, so that scans with it need not. */
  readonly method?: "siamese" | Options["method"];
  /** For `siamese`: a file that `train siamese` wrote, in place of the model that ships. */
  readonly model?: string;
}

/**
 * Adds the new works of some SOURCEs to a catalogue, and replaces the changed ones.
 *
 * @example
 * await index(["songs/"], { to: "songs.reprise" });
 */
export async function index(sources: readonly string[], options: IndexOptions): Promise<Indexed> {
  check({ sources, to: options?.to }, options, { ...RULES, sources: anySources });
  const method = await chosenMethod(options);
  if (typeof method === "string") throw new InputError(`a catalogue keeps nothing for ${method}`);
  return (await import("../catalogue/indexing.ts")).index(sources, { ...options, method });
}

/** Every work of a catalogue, in the order of their paths. */
export async function listWorks(catalogue: string): Promise<Listed[]> {
  check({ catalogue });
  return (await import("../catalogue/upkeep.ts")).listWorks(catalogue);
}

/**
 * Removes the works that `paths` name: a work, a file, or all below a folder or an archive. They
 * need not exist any more. If one names no work of the catalogue, nothing is removed.
 */
export async function removeWorks(
  paths: readonly string[],
  options: RunOptions & { readonly from: string },
): Promise<Removed> {
  check({ paths, from: options?.from }, options);
  return (await import("../catalogue/upkeep.ts")).removeWorks(paths, options);
}

/** Groups the versions of each song. It deletes nothing. */
export async function dedupe(
  sources: readonly string[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  check({ sources }, options);
  if (!options.split && (options.out !== undefined || options.overwrite)) {
    throw new InputError("--out and --overwrite go with --split");
  }
  return (await import("../catalogue/dedupe/index.ts")).dedupe(sources, options);
}

/** Serves shards to `scan` and `audit` with `queue`. Resolves once they are being served. */
export async function worker(options: WorkerOptions): Promise<RunningWorker> {
  check({ queue: options?.queue, in: options?.in }, options);
  return (await import("../catalogue/queue/worker.ts")).worker(options);
}
