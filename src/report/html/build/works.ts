import { InputError } from "../../../base/errors.ts";
import type { RunOptions } from "../../../base/run.ts";
import { select } from "../../../match/query.ts";
import { type Work, worksById } from "../../../sources/works.ts";

/** The works behind a result's ids. The run has already said what there was to say of them. */
export async function worksOf(
  sources: readonly string[],
  ids: readonly string[],
  options: RunOptions,
): Promise<(id: string) => Work> {
  const works = await worksById(sources, ids, options);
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
