import type { Options } from "csv-parse";

const DELIMITERS = [",", ";", "\t"];
const LINES_SEEN = 20;

/** How to parse a CSV file that begins so, as spreadsheets and programs save it. */
export function dialectOf(start: string): Options {
  // Excel may begin with a line that names its delimiter.
  const named = /^"?sep=(.)/i.exec(start)?.[1];
  const lines = start
    .trimStart()
    .replace(/"[^"]*("|$)/g, "")
    .split(/[\r\n]+/, LINES_SEEN);
  // A title may stand above the header, so the delimiter is the sign that most lines have equally often.
  const evidence = (delimiter: string) => {
    const counts = lines.map((line) => line.split(delimiter).length - 1).filter(Boolean);
    const agreeing = (count: number) => counts.filter((each) => each === count).length;
    return Math.max(0, ...counts.map((count) => agreeing(count) + count / (count + 1)));
  };
  const commonest = DELIMITERS.toSorted((a, b) => evidence(b) - evidence(a));
  return {
    delimiter: named ?? commonest[0],
    from_line: named ? 2 : 1,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
  };
}
