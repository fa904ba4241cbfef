import type { Options } from "csv-parse";

const DELIMITERS = [",", ";", "\t"];

/** How to parse a CSV file that begins so, as spreadsheets and programs save it. */
export function dialectOf(start: string): Options {
  // Excel may begin with a line that names its delimiter.
  const named = /^"?sep=(.)/i.exec(start)?.[1];
  const header = start
    .trimStart()
    .replace(/"[^"]*"/g, "")
    .split(/[\r\n]/, 1)[0]!;
  const commonest = DELIMITERS.toSorted((a, b) => header.split(b).length - header.split(a).length);
  return {
    delimiter: named ?? commonest[0],
    from_line: named ? 2 : 1,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
  };
}
