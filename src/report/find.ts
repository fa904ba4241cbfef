import type { Found } from "../commands/find/index.ts";
import type { FigureHit } from "../commands/find/task.ts";
import { uncheckedLines } from "./account.ts";
import { workText } from "./metadata.ts";
import { table } from "./table.ts";
import { count } from "./text.ts";
import { readingOf } from "./typed.ts";
import { bars, clock, figureFinding, figurePlace, shift } from "./words.ts";

const HITS_LISTED = 15;

/** A column is left out where it says nothing of the hits shown. */
const COLUMNS: [
  head: string,
  cell: (hit: FigureHit) => string | number,
  usual?: string | number,
][] = [
  ["Year", ({ metadata }) => metadata?.year ?? "", ""],
  ["First in", (hit) => `${bars(hit)} (${clock(hit.fromSeconds)})`],
  ["Line", figurePlace, "melody"],
  ["The work has it", ({ semitones }) => shift({ semitones: -semitones })],
  ["Times", ({ times }) => times, 1],
  ["Work", ({ work, metadata }) => workText(work, { ...metadata, year: undefined })],
];

export function foundText(found: Found): string {
  const { hits, songs } = found;
  const shown = hits.slice(0, HITS_LISTED);
  const columns: typeof COLUMNS = [
    ["Song", ({ song }) => (songs < hits.length ? song : ""), ""],
    ...COLUMNS,
  ];
  const telling = columns.filter(([, cell, usual]) => shown.some((hit) => cell(hit) !== usual));
  const rows = shown.map((hit) => telling.map(([, cell]) => cell(hit)));
  const more = hits.length - rows.length;
  return [
    [figureFinding(found), ...readingOf(found)].join("\n"),
    uncheckedLines(found.unchecked).join("\n"),
    rows.length ? table([telling.map(([head]) => head), ...rows]) : "",
    more ? `And ${count(more)} more; --csv and --json list them all.` : "",
  ]
    .filter(Boolean)
    .join("\n\n");
}
