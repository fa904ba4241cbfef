import { pipeline, Readable } from "node:stream";
import { parse } from "csv-parse";
import { textOf } from "../../formats/bytes.ts";
import { LIMITS } from "../../formats/limits.ts";
import type { Content } from "../containers/content.ts";
import { dialectOf } from "./csv-dialect.ts";
import type { Row } from "./music-column.ts";
import { textIn } from "./text.ts";

/** No column's name has a barline, nor a field of ABC on a line of its own. */
const isHeader = (cells: readonly string[]) => !cells.some((cell) => /\||(^|\n|\\n)K:/.test(cell));

export async function* csvRows(content: Content): AsyncGenerator<Row> {
  const parser = parse({
    ...dialectOf(textOf(content.head)),
    skip_empty_lines: true,
    max_record_size: LIMITS.fileBytes,
  });
  const records = pipeline(Readable.from(textIn(content)), parser, () => {});
  let columns: string[] | undefined;
  let number = 0;
  for await (const record of records as AsyncIterable<string[]>) {
    if (!columns && isHeader(record)) {
      columns = record.map((name, i) => (record.indexOf(name) === i ? name.trim() : ""));
      continue;
    }
    columns ??= [];
    const cells = Object.fromEntries(record.map((cell, i) => [columns![i] || i + 1, cell]));
    yield { number: ++number, cells };
  }
}
