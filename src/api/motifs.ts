import type { Motifs, MotifsOptions } from "../commands/motifs.ts";
import { motifsOfWork } from "../commands/motifs.ts";
import { mapWorks } from "../sources/works.ts";
import { MOTIFS } from "./accepted.ts";
import { check } from "./options.ts";

/** How often each bar of each work repeats, and which phrases of its melody recur. */
export async function motifs(
  sources: readonly string[],
  options: MotifsOptions = {},
): Promise<Motifs[]> {
  check({ sources }, options, MOTIFS);
  return mapWorks(sources, motifsOfWork, { part: options.part }, options);
}
