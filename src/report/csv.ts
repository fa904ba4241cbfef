// Results as tables for a spreadsheet.
import type { Comparison } from "../catalogue/compare.ts";
import type { Hit, Scan } from "../catalogue/scan.ts";
import { printable } from "./text.ts";

type Cell = string | number | boolean | undefined;
type Columns<Row> = Record<string, (row: Row) => Cell>;

/**
 * A spreadsheet runs a cell that begins with one of these as a formula. Where it splits lines at
 * semicolons, as much of Europe's do, a cell also begins after each of those.
 */
const FORMULA = /(^|;)(?=[\s"]*[=+\-@＝＋－＠])/g;

function cell(value: Cell): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = printable(value).replace(FORMULA, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function csv<Row>(columns: Columns<Row>, rows: readonly Row[]): string {
  const readers = Object.values(columns);
  const lines = [
    Object.keys(columns),
    ...rows.map((row) => readers.map((read) => cell(read(row)))),
  ];
  const text = lines.map((cells) => `${cells.join(",")}\r\n`).join("");
  // Without the mark, Excel takes anything but ASCII for the local code page.
  return /\P{ASCII}/u.test(text) ? `\ufeff${text}` : text;
}

interface Match {
  readonly query: string;
  readonly hit?: Hit;
  readonly passage?: Hit["passages"][number];
}

const MATCH: Columns<Match> = {
  query: ({ query }) => query,
  work: ({ hit }) => hit?.work,
  title: ({ hit }) => hit?.metadata?.title,
  artist: ({ hit }) => hit?.metadata?.artist,
  year: ({ hit }) => hit?.metadata?.year,
  level: ({ hit }) => hit?.level,
  score: ({ hit }) => hit?.score,
  expect: ({ hit }) => hit?.expect,
  passage: ({ hit, passage }) => passage && hit!.passages.indexOf(passage) + 1,
  queryFromBar: ({ passage }) => passage?.query.fromBar,
  queryToBar: ({ passage }) => passage?.query.toBar,
  queryPart: ({ passage }) => passage?.query.part,
  sourceFromBar: ({ passage }) => passage?.source.fromBar,
  sourceToBar: ({ passage }) => passage?.source.toBar,
  sourcePart: ({ passage }) => passage?.source.part,
  semitones: ({ passage }) => passage?.semitones,
  stretch: ({ passage }) => passage?.stretch,
  notes: ({ passage }) => passage?.notes,
  equalPitches: ({ passage }) => passage?.equalPitches,
  equalRhythms: ({ passage }) => passage?.equalRhythms,
  ignored: ({ passage }) => passage?.ignored,
  others: ({ passage }) => passage?.others,
};

const matchesOf = (query: string, hit: Hit): Match[] =>
  hit.passages.length ? hit.passages.map((passage) => ({ query, hit, passage })) : [{ query, hit }];

/** One row for each passage, or one for the pair if it has none. */
export const comparisonCsv = (result: Comparison): string =>
  csv(MATCH, matchesOf(result.query, { ...result, work: result.source }));

/** One row for each passage of each hit. A query without hits keeps a row, to show it was checked. */
export const scanCsv = (scans: readonly Scan[]): string =>
  csv(
    MATCH,
    scans.flatMap(({ query, hits }) =>
      hits.length ? hits.flatMap((hit) => matchesOf(query, hit)) : [{ query }],
    ),
  );
