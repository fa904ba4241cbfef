import type { Motifs } from "../catalogue/motifs.ts";
import { motifsOfWork } from "../catalogue/motifs.ts";
import type { RunOptions } from "../catalogue/run.ts";
import { mapWorks } from "../catalogue/works.ts";
import { check } from "./options.ts";

/** How often each bar of each work repeats, and which phrases of its melody recur. */
export async function motifs(
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Motifs[]> {
  check({ sources }, options);
  return mapWorks(sources, motifsOfWork, undefined, options);
}
