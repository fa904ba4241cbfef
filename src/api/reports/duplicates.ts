// The report of `dedupe`.
import type { RunOptions } from "../../catalogue/run.ts";
import { noteCount } from "../../music/piece.ts";
import type { DedupeReport, Duplicates } from "../../report/html/model.ts";
import { packOpening } from "../../report/html/pack.ts";
import { plural } from "../../report/text.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

/** Works are read this many groups at a time, since a large collection's would not fit in memory. */
const GROUPS_AT_ONCE = 500;

/** The groups of versions. It takes the arguments that `dedupe` was given. */
export async function dedupeReport(
  { groups }: Duplicates,
  sources: readonly string[],
  options: RunOptions & ReportOptions & { readonly against?: readonly string[] } = {},
): Promise<DedupeReport> {
  const shown: DedupeReport["groups"][number][] = [];
  for (let first = 0; first < groups.length; first += GROUPS_AT_ONCE) {
    const some = groups.slice(first, first + GROUPS_AT_ONCE);
    const workOf = await worksOf([...sources, ...(options.against ?? [])], some.flat(), options);
    const version = (id: string) => {
      const { piece, grid } = workOf(id).song;
      const size = { parts: piece.parts.length, notes: noteCount(piece.parts) };
      return { opening: packOpening(workOf(id)), bars: grid.downbeats.length, ...size };
    };
    shown.push(...some.map((group) => group.map(version)));
  }
  const works = plural(groups.flat().length, "work");
  return {
    kind: "dedupe",
    title: "Versions of the same song",
    finding: groups.length
      ? `${works} are versions of ${plural(groups.length, "song")}.`
      : "No two works are versions of the same song.",
    notices: options.notices ?? [],
    groups: shown,
    provenance: await provenanceOf({}, { Songs: sources, Against: options.against }, options),
  };
}
