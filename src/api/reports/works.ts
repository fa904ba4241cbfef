import { statSync } from "node:fs";
import { loadEntry, type Work } from "../../catalogue/load.ts";
import { select } from "../../catalogue/query.ts";
import type { RunOptions } from "../../catalogue/run.ts";
import { listSources } from "../../catalogue/sources.ts";
import { InputError } from "../../music/errors.ts";

/**
 * The works behind a result's ids. They are looked up among the SOURCEs and never opened as paths,
 * since part of an id can be a name from inside someone else's archive.
 */
export async function worksOf(
  sources: readonly string[],
  ids: readonly string[],
  { barlines }: RunOptions,
): Promise<(id: string) => Work> {
  const wanted = new Set(ids);
  const files = new Set(ids.flatMap((id) => [id, id.replace(/#\d+$/, "")]));
  const works = new Map<string, Work>();
  for (const entry of listSources(sources).filter(({ id }) => files.has(id))) {
    if (!(entry.zipped || statSync(entry.file).isFile())) {
      throw new InputError(`${entry.id}: a report must read it again, so it cannot be a pipe`);
    }
    for (const work of (await loadEntry(entry, barlines)).works) {
      if (wanted.has(work.id)) works.set(work.id, work);
    }
  }
  return (id) => {
    if (works.has(id)) return works.get(id)!;
    throw new InputError(`${id}: it cannot be read again for the report`);
  };
}

/** A work with the lines that were matched when one part was asked for. */
export const withPart = (work: Work, part: string | undefined): Work => ({
  ...work,
  song: select(work, { part }, {}),
});
