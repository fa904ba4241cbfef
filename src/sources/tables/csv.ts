import { parse } from "csv-parse";
import { textOf } from "../../formats/bytes.ts";
import { checkLimit } from "../../formats/limits.ts";
import { type Content, through } from "../containers/content.ts";
import { flatten, MOST_CELLS } from "./cells.ts";
import { dialectOf } from "./csv-dialect.ts";
import type { Row } from "./table.ts";
import { textIn } from "./text.ts";

/** The header stands within so many lines that are not empty. */
const MOST_ABOVE = 20;

/** No column's name has a barline, a field of ABC on a line of its own, or MIDI in base64. */
const hasMusic = (cells: readonly string[]) =>
  cells.some((cell) => /\||(^|\n|\\n)K:|^TVRoZ/.test(cell));

const widthOf = (cells: readonly string[]) => cells.findLastIndex((cell) => cell.trim()) + 1;

/** A title or a note above the header is narrower than the table. −1 if there is no header. */
function headerAmong(records: readonly string[][]): number {
  const first = records.findIndex(hasMusic);
  if (!first) return -1;
  const above = records.slice(0, first < 0 ? undefined : first);
  const widest = Math.min(
    Math.max(...above.map(widthOf)),
    widthOf(records[first] ?? above.at(-1)!),
  );
  return above.findIndex((cells) => widthOf(cells) >= widest && (widest < 3 || cells[1]?.trim()));
}

async function* recordsIn(content: Content): AsyncGenerator<string[]> {
  const dialect = dialectOf(textOf(content.head));
  const parser = parse({ ...dialect, skip_empty_lines: true });
  async function* withinLimits() {
    let row = { number: 0, bytes: 0, cells: 0 };
    for await (const text of textIn(content)) {
      if (row.number !== parser.info.records) {
        row = { number: parser.info.records, bytes: 0, cells: 0 };
      } else {
        row.bytes += text.length;
        row.cells += text.split(dialect.delimiter as string).length;
      }
      checkLimit("rowBytes", row.bytes);
      checkLimit("values", row.cells);
      yield Buffer.from(text);
    }
  }
  for await (const record of through<string[]>(withinLimits(), parser))
    yield record.length > MOST_CELLS ? record.slice(0, MOST_CELLS) : record;
}

export async function* csvRows(content: Content): AsyncGenerator<Row> {
  const start: string[][] = [];
  let columns: string[] | undefined;
  let number = 0;
  function* rowsOf(records: string[][]): Generator<Row> {
    if (!columns && records.length) {
      const header = headerAmong(records);
      const names = records.splice(0, header + 1).at(-1) ?? [];
      const seen = new Set<string>();
      columns = names.map((name) => (seen.has(name) ? "" : seen.add(name) && name.trim()));
    }
    for (const record of records) {
      number++;
      // A spreadsheet saves an empty row as its delimiters.
      if (Math.max(record.length, columns!.length) > 1 && !widthOf(record)) continue;
      const cells = Object.fromEntries(record.map((cell, i) => [columns![i] || i + 1, cell]));
      yield { number, cells: flatten(cells) };
    }
  }
  try {
    for await (const record of recordsIn(content)) {
      start.push(record);
      if (columns || hasMusic(record) || start.length > MOST_ABOVE) yield* rowsOf(start.splice(0));
    }
  } catch (error) {
    yield* rowsOf(start);
    throw error;
  }
  yield* rowsOf(start);
}
