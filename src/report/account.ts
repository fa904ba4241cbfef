// What was not checked, in words for the terminal and the page alike.
import type { Side, Unchecked } from "../base/account.ts";
import { groupBy } from "../base/group.ts";
import type { Paint } from "./paint.ts";
import { count, plural, printable } from "./text.ts";

/** An entry may be a file, a row or a whole archive, so none is counted as a work. */
export const SIDES: Record<Side, string> = {
  query: "query",
  source: "source",
  generated: "generated",
  train: "training",
  human: "human",
  against: "other set",
};

const NOUNS: Record<Side, [one: string, many?: string]> = {
  query: ["query", "queries"],
  source: ["source"],
  generated: ["generated input"],
  train: ["training input"],
  human: ["human input"],
  against: ["input of the other set", "inputs of the other set"],
};

export const howChecked = ({ partial }: Pick<Unchecked, "partial">): string =>
  partial ? "Checked only in part" : "Not checked";

/** Such as "Not checked: 1 query and 3 sources. Checked only in part: 1 source." Empty if all was. */
export function uncheckedFinding(unchecked: readonly Unchecked[]): string {
  const wholly = unchecked.toSorted((a, b) => +!!a.partial - +!!b.partial);
  return Array.from(groupBy(wholly, howChecked), ([how, some]) => {
    const bySide = groupBy(some, ({ side }) => side);
    const counts = Array.from(bySide, ([side, { length }]) => plural(length, ...NOUNS[side]));
    return `${how}: ${counts.join(" and ")}.`;
  }).join(" ");
}

/** A headline that claims no more than was checked. */
export const qualified = (finding: string, unchecked: readonly Unchecked[]): string =>
  `${finding} ${uncheckedFinding(unchecked)}`.trim();

const MOST_REASONS = 5;

/** For the terminal, under the headline: the counts, and a line for each of the first few reasons. */
export function uncheckedLines(unchecked: readonly Unchecked[], paint?: Paint): string[] {
  if (!unchecked.length) return [];
  const finding = uncheckedFinding(unchecked);
  const alike = [...groupBy(unchecked, ({ reason }) => reason).values()];
  const more = alike.slice(MOST_REASONS).flat().length;
  const line = ([first, ...rest]: Unchecked[]) =>
    `  ${first!.work}${rest.length ? ` and ${count(rest.length)} more` : ""}: ${first!.reason}`;
  return [
    paint?.("bold", finding) ?? finding,
    ...alike.slice(0, MOST_REASONS).map(line).map(printable),
    ...(more > 0 ? [`  And ${count(more)} more; --json, --csv and --html list them all.`] : []),
  ];
}
