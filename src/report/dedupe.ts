import { dirname, join } from "node:path";
import type { Side } from "../base/account.ts";
import type { Duplicates, Leak } from "../commands/dedupe/index.ts";
import { ROWS_FILE } from "../search/versions/split.ts";
import { uncheckedLines } from "./account.ts";
import { count, plural, printable } from "./text.ts";

/** A leak lists this many of its versions. */
const VERSIONS_SHOWN = 3;

const leakText = ({ work, against }: Leak): string => {
  const more = against.length - VERSIONS_SHOWN;
  const versions = against.slice(0, VERSIONS_SHOWN).map((id) => `  = ${printable(id)}`);
  return [printable(work), ...versions, ...(more > 0 ? [`  and ${count(more)} more`] : [])].join(
    "\n",
  );
};

const groupText = (group: readonly string[]): string =>
  group.map((id, i) => `${i ? "    " : "keep"}  ${printable(id)}`).join("\n");

export function dedupeFinding({ groups, leaks, works, unchecked }: Duplicates): string {
  const hasGaps = (side: Side) => unchecked.some((each) => each.side === side);
  const ours = plural(works, hasGaps("source") ? "checked work" : "work");
  if (!works) return "No work could be checked.";
  if (leaks) {
    const theirs = hasGaps("against") ? "what could be checked of the other set" : "the other set";
    const { length } = leaks;
    return `${length ? count(length) : "None"} of ${ours} ${length > 1 ? "have" : "has"} a version in ${theirs}.`;
  }
  if (!groups.length) return `No two of ${ours} are versions of one song.`;
  const versions = groups.flat().length;
  return `${count(versions)} of ${ours} are versions of ${plural(groups.length, "song")}. Keeping one of each would leave ${count(works - versions + groups.length)}.`;
}

export function dedupeText(result: Duplicates): string {
  const { groups, leaks, unchecked, split = [] } = result;
  const finding = `${dedupeFinding(result)}${groups.length && !leaks ? " Nothing was deleted." : ""}`;
  const lists = split.map(
    ({ file, works }) => `Wrote ${printable(file)}: ${plural(works, "work")}`,
  );
  if (split[0]?.rows)
    lists.push(
      `Wrote ${printable(join(dirname(split[0].file), ROWS_FILE))}: each side's rows, from 0`,
    );
  return [
    ...(leaks ? leaks.map(leakText) : groups.map(groupText)),
    [finding, ...uncheckedLines(unchecked)].join("\n"),
    lists.join("\n"),
  ]
    .filter(Boolean)
    .join("\n\n");
}
