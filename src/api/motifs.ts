import type { RunOptions } from "../base/run.ts";
import type { Motifs } from "../commands/motifs.ts";
import { motifsOfWork } from "../commands/motifs.ts";
import { mapWorks } from "../sources/works.ts";
import { REPORTED } from "./accepted.ts";
import { check } from "./options.ts";

/** How often each bar of each work repeats, and which phrases of its melody recur. */
export async function motifs(
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Motifs[]> {
  check({ sources }, options, REPORTED);
  return mapWorks(sources, motifsOfWork, undefined, options);
}
