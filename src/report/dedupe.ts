import type { Duplicates, Leak } from "../commands/dedupe/index.ts";
import { count, plural, printable } from "./text.ts";
import { leaksFinding, versionsFinding } from "./words.ts";

/** A leak lists this many of its versions. */
const VERSIONS_SHOWN = 3;

function leaksText(leaks: readonly Leak[], works: number): string[] {
  const listed = leaks.map(({ work, against }) => {
    const more = against.length - VERSIONS_SHOWN;
    const versions = against.slice(0, VERSIONS_SHOWN).map((id) => `  = ${printable(id)}`);
    return [printable(work), ...versions, ...(more > 0 ? [`  and ${count(more)} more`] : [])].join(
      "\n",
    );
  });
  return [...listed, leaksFinding(leaks.length, works)];
}

function groupsText({ groups, works }: Duplicates): string[] {
  const finding = versionsFinding(groups, works);
  if (!groups.length) return [finding];
  return [
    ...groups.map((group) =>
      group.map((id, i) => `${i ? "    " : "keep"}  ${printable(id)}`).join("\n"),
    ),
    `${finding} Nothing was deleted.`,
  ];
}

export function dedupeText(result: Duplicates): string {
  const { leaks, works, split = [] } = result;
  const lists = split.map(
    ({ file, works }) => `Wrote ${printable(file)}: ${plural(works, "work")}`,
  );
  return [...(leaks ? leaksText(leaks, works) : groupsText(result)), lists.join("\n")]
    .filter(Boolean)
    .join("\n\n");
}
