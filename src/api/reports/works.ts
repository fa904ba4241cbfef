import { select } from "../../catalogue/query.ts";
import type { RunOptions } from "../../catalogue/run.ts";
import { loadWorks, type Work } from "../../catalogue/works.ts";

/** The works behind a result's ids. The run has already said what there was to say of them. */
export async function worksOf(
  _sources: readonly string[],
  ids: readonly string[],
  { barlines }: RunOptions,
): Promise<(id: string) => Work> {
  const works = new Map<string, Work>();
  for (const id of new Set(ids)) works.set(id, (await loadWorks([id], { barlines }))[0]!);
  return (id) => works.get(id)!;
}

/** A work with the lines that were matched when one part was asked for. */
export const withPart = (work: Work, part: string | undefined): Work => ({
  ...work,
  song: select(work, { part }, {}),
});
