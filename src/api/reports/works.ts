import { select } from "../../catalogue/query.ts";
import type { RunOptions } from "../../catalogue/run.ts";
import { loadWorks, type Work } from "../../catalogue/works.ts";

import { InputError } from "../../music/errors.ts";

/** The works behind a result's ids. The run has already said what there was to say of them. */
export async function worksOf(
  _sources: readonly string[],
  ids: readonly string[],
  { barlines }: RunOptions,
): Promise<(id: string) => Work> {
  const loaded = ids.length ? await loadWorks([...new Set(ids)], { barlines }) : [];
  const works = new Map(loaded.map((work) => [work.id, work]));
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
