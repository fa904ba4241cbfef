import type { Found } from "../commands/find/index.ts";
import { uncheckedLines } from "./account.ts";
import { workText } from "./metadata.ts";
import { table } from "./table.ts";
import { count } from "./text.ts";
import { bars, clock, figureFinding, figurePlace, shift } from "./words.ts";

const HITS_LISTED = 40;

export function foundText(found: Found): string {
  const { hits } = found;
  const rows = hits
    .slice(0, HITS_LISTED)
    .map((hit) => [
      hit.song,
      bars(hit),
      clock(hit.fromSeconds),
      figurePlace(hit),
      shift({ semitones: -hit.semitones }),
      hit.times,
      workText(hit.work, hit.metadata),
    ]);
  const more = hits.length - rows.length;
  return [
    [figureFinding(found), ...uncheckedLines(found.unchecked)].join("\n"),
    rows.length
      ? table(
          [["Song", "First in", "At", "Line", "The work has it", "Times", "Work"], ...rows],
          "rlrllr",
        )
      : "",
    more ? `And ${count(more)} more; --csv and --json list them all.` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}
