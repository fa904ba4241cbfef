import {
  type Indexed,
  index as indexWorks,
  type IndexOptions as Options,
} from "../catalogue/indexing.ts";
import { chosenMethod } from "./match.ts";

export {
  type DedupeOptions,
  type Duplicates,
  dedupe,
  type Leak,
} from "../catalogue/dedupe/index.ts";
export type { Indexed } from "../catalogue/indexing.ts";
export { type RunningWorker, type WorkerOptions, worker } from "../catalogue/queue/worker.ts";
export { type Listed, listWorks, type Removed, removeWorks } from "../catalogue/upkeep.ts";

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
  const method = await chosenMethod(options);
  return indexWorks(sources, {
    ...options,
    method: typeof method === "object" ? method : undefined,
  });
}
