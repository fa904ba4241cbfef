// The report of `dedupe`.

import { groupBy } from "../../../base/group.ts";
import type { RunOptions } from "../../../base/run.ts";
import type { Duplicates, Member } from "../../../commands/dedupe/index.ts";
import { noteCount } from "../../../music/piece.ts";
import { dedupeFinding } from "../../dedupe.ts";
import type { DedupeReport } from "../model.ts";
import { packOpening } from "../pack.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

/** Works are read this many groups at a time, since a large collection's would not fit in memory. */
const GROUPS_AT_ONCE = 500;

/** The groups of versions. It takes the arguments that `dedupe` was given. */
export async function dedupeReport(
  result: Duplicates,
  sources: readonly string[],
  options: RunOptions & ReportOptions & { readonly against?: readonly string[] } = {},
): Promise<DedupeReport> {
  const { members, leaks } = result;
  const groups = [...groupBy(members, ({ group }) => group).values()];
  const labels = leaks ? ["In the other set", "Leaked"] : ["Keep", "Duplicate"];
  const shown: DedupeReport["groups"][number][] = [];
  for (let first = 0; first < groups.length; first += GROUPS_AT_ONCE) {
    const some = groups.slice(first, first + GROUPS_AT_ONCE);
    const ids = some.flat().map(({ work }) => work);
    const workOf = await worksOf([...sources, ...(options.against ?? [])], ids, options);
    const version = ({ work, set }: Member, rank: number) => {
      const { piece, grid } = workOf(work).song;
      const isSpare = leaks ? set === "source" : rank > 0;
      return {
        opening: packOpening(workOf(work)),
        bars: grid.downbeats.length,
        parts: piece.parts.length,
        notes: noteCount(piece.parts),
        isSpare,
        label: labels[+isSpare]!,
      };
    };
    shown.push(...some.map((group) => group.map(version)));
  }
  return {
    kind: "dedupe",
    title: "Versions of the same song",
    ...accountedFor(dedupeFinding(result), result, options),
    guide: leaks
      ? "Each group is a song that is in both sets."
      : "Each group begins with the version that Reprise suggests keeping.",
    groups: shown,
  };
}
