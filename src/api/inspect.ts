import type { Inspection } from "../commands/inspect/describe.ts";
import type { InspectOptions } from "../commands/inspect/index.ts";
import { INSPECT } from "./accepted.ts";
import { check } from "./options.ts";

export type { Inspection, InspectOptions };

/**
 * What is understood of each work: its parts, its bars and its melody.
 *
 * @example
 * const [song] = await inspect(["song.mid"]);
 * console.log(song.reason, song.melody.length);
 */
export async function inspect(
  sources: readonly string[],
  options: InspectOptions = {},
): Promise<Inspection[]> {
  const inspections: Inspection[] = [];
  await inspectEach(sources, (inspection) => inspections.push(inspection), options);
  return inspections;
}

/** Like `inspect`, but hands on each work's result, in order, instead of keeping them all. */
export async function inspectEach(
  sources: readonly string[],
  take: (inspection: Inspection) => void,
  options: InspectOptions = {},
): Promise<void> {
  check({ sources, take }, options, INSPECT);
  return (await import("../commands/inspect/index.ts")).inspectEach(sources, take, options);
}
