// The report of `dedupe`.

import type { RunOptions } from "../../../base/run.ts";
import type { Duplicates } from "../../../commands/dedupe/index.ts";
import { noteCount } from "../../../music/piece.ts";
import { leaksFinding, versionsFinding } from "../../words.ts";
import type { DedupeReport } from "../model.ts";
import { packOpening } from "../pack.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

/** Works are read this many groups at a time, since a large collection's would not fit in memory. */
const GROUPS_AT_ONCE = 500;

/** The groups of versions. It takes the arguments that `dedupe` was given. */
export async function dedupeReport(
  { groups, leaks, works }: Duplicates,
  sources: readonly string[],
  options: RunOptions & ReportOptions & { readonly against?: readonly string[] } = {},
): Promise<DedupeReport> {
  const leaked = new Set(leaks?.map(({ work }) => work));
  const markOf = (id: string, rank: number) => {
    const isSpare = leaks ? leaked.has(id) : rank > 0;
    const labels = leaks ? ["In the other set", "Leaked"] : ["Keep", "Duplicate"];
    return { isSpare, label: labels[Number(isSpare)]! };
  };
  const shown: DedupeReport["groups"][number][] = [];
  for (let first = 0; first < groups.length; first += GROUPS_AT_ONCE) {
    const some = groups.slice(first, first + GROUPS_AT_ONCE);
    const workOf = await worksOf([...sources, ...(options.against ?? [])], some.flat(), options);
    const version = (id: string, rank: number) => {
      const { piece, grid } = workOf(id).song;
      const size = { parts: piece.parts.length, notes: noteCount(piece.parts) };
      return {
        opening: packOpening(workOf(id)),
        bars: grid.downbeats.length,
        ...size,
        ...markOf(id, rank),
      };
    };
    shown.push(...some.map((group) => group.map(version)));
  }
  return {
    kind: "dedupe",
    title: "Versions of the same song",
    finding: leaks ? leaksFinding(leaks.length, works) : versionsFinding(groups, works),
    guide: leaks
      ? "Each group is a song that is in both sets."
      : "Each group begins with the version that Reprise suggests keeping.",
    notices: options.notices ?? [],
    groups: shown,
    provenance: await provenanceOf({}, { Songs: sources, Against: options.against }, options),
  };
}
