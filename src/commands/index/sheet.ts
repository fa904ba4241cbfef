// Reads a sheet of titles, artists and years, as spreadsheets save it and as people fill it in.

import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { CsvError, type Options, parse } from "csv-parse/sync";
import { InputError } from "../../base/errors.ts";
import type { Values } from "../../catalogue/metadata.ts";
import { naming } from "../../files/disk-errors.ts";
import { textOf } from "../../formats/bytes.ts";
import { dialectOf } from "../../sources/tables/csv-dialect.ts";

export interface Row {
  /** As a spreadsheet counts. */
  readonly number: number;
  /** The file or the work, as the row names it. */
  readonly name: string;
  readonly values: Values;
}

export interface Sheet {
  readonly file: string;
  /** The column that the user named to join by, as the header spells it. */
  readonly join?: string;
  readonly rows: readonly Row[];
}

/** Says what is wrong with some rows. */
export type Complain = (what: string, rows: readonly Pick<Row, "number" | "name">[]) => void;

const words = (text: string) => text.split(" ");

/** The better name comes first. No date of adding, encoding or editing is among them. */
const NAME_COLUMNS = words(
  "file path filename filepath midifile midifilename midipath sourcefile audiofile work id",
);
const FIELDS = {
  title: words("title songtitle worktitle tracktitle tunetitle songname trackname song tune name"),
  artist: words(
    "artist artists artistname composer composers composername writer writers songwriter songwriters author authors performer",
  ),
  year: words(
    "year yearcomposed composed compositiondate datecomposed yearwritten written copyrightyear yearpublished publicationyear published publicationdate releaseyear yearreleased yearofrelease released releasedate date",
  ),
};

/** So many lines may stand above the header. */
const MOST_LINES_ABOVE = 20;
const CLEARS = /^[-–—]$/;
const NO_YEAR = /^(\?+|n\.?\s?d\.?|n\/a|none|unknown|undated)$/i;
/** A year alone, in a date of any order, or at the start of one such as 19670501. */
const YEAR = /(?<!\d)[12]\d{3}(?=((0\d|1[0-2])[0-3]\d)?(?!\d))/;

const columnName = (cell: string) =>
  cell
    .normalize()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

function cellsOf(text: string, dialect: Options): string[][] {
  // The parser's own trimming of a cell's end refuses `"Made up" (live)`.
  const rows: string[][] = parse(text, { ...dialect, from_line: 1, ltrim: true });
  return rows.map((cells) => cells.map((cell) => cell.replace(/^"(.*)"\s+$/s, "$1").trim()));
}

/** The rows from the header on. Lines above it, such as a title, are passed over. */
function tableIn(text: string, keys: readonly string[]) {
  const has = (cells: string[], names: readonly string[]) =>
    cells.filter(Boolean).length > 1 && cells.some((cell) => names.includes(columnName(cell)));
  const headers = text.split(/\r\n?|\n/, MOST_LINES_ABOVE + 1).flatMap((line) => {
    const dialect = dialectOf(/^"?sep=/i.test(text) ? text : line);
    const [cells = []] = cellsOf(line, { ...dialect, skip_records_with_error: true });
    return has(cells, keys) ? { cells, dialect } : [];
  });
  const best = headers.find(({ cells }) => has(cells, Object.values(FIELDS).flat())) ?? headers[0];
  if (!best) return undefined;
  const rows = cellsOf(text, best.dialect);
  const above = rows.findIndex((cells) => isDeepStrictEqual(cells, best.cells));
  return above < 0
    ? undefined
    : { header: best.cells, rows: rows.slice(above + 1), first: above + 2 };
}

/** The column of each value. Where several could give a field, the others keep their own names. */
function columnsOf(header: string[], nameColumn: number | undefined) {
  const names = header.map(columnName);
  const fields = Object.entries(FIELDS).map(
    ([field, known]) =>
      [field, known.map((name) => names.indexOf(name)).filter((at) => at >= 0)] as const,
  );
  const others = header.flatMap((name, at) => {
    const isTaken = at === nameColumn || fields.some(([, [first]]) => first === at);
    return name && !isTaken && !Object.hasOwn(FIELDS, name) ? [[name, [at]] as const] : [];
  });
  return [...fields.filter(([, columns]) => columns.length), ...others];
}

function rowsIn(text: string, join: string | undefined, complain: Complain) {
  const keys = join === undefined ? NAME_COLUMNS : [columnName(join)];
  const table = tableIn(text, keys);
  if (!table) {
    throw new InputError(
      join === undefined
        ? "it has no header with a column file and another; or name the column to --join by"
        : `it has no header with a column "${join}" and another`,
    );
  }
  const { header, rows, first } = table;
  const key = keys.map((name) => header.map(columnName).indexOf(name)).find((at) => at >= 0)!;
  const isPath = join === undefined || NAME_COLUMNS.slice(0, -2).includes(keys[0]!);
  const columns = columnsOf(header, isPath ? key : undefined);
  const filled = rows.flatMap((cells, r) =>
    cells.some(Boolean) ? { number: first + r, name: cells[key] ?? "", cells } : [],
  );
  const tooLong = ({ cells }: { cells: string[] }) => cells.length > header.length;
  complain("have more cells than the header, and were not used", filled.filter(tooLong));

  const notYears: Pick<Row, "number" | "name">[] = [];
  const read = filled
    .filter((row) => row.name && !tooLong(row))
    .map(({ number, name, cells }) => {
      const values = columns.flatMap(([field, from]): [string, Values[string]][] => {
        const cell = from.map((at) => cells[at]).find(Boolean) ?? "";
        if (CLEARS.test(cell)) return [[field, null]];
        if (field !== "year" || !cell) return [[field, cell]];
        if (NO_YEAR.test(cell)) return [[field, ""]];
        const year = Number(cell.match(YEAR)?.[0]);
        if (!year) notYears.push({ number, name: cell });
        return year ? [[field, year]] : [];
      });
      return { number, name, values: Object.fromEntries(values) };
    });
  complain("have a date that is not a year of four digits", notYears);
  return { rows: read, join: isPath ? undefined : header[key] };
}

export function readSheet(
  file: string,
  join: string | undefined,
  complain: Complain,
  bytes?: Uint8Array,
): Sheet {
  return naming(file, () => {
    const text = textOf(bytes ?? readFileSync(file));
    if (text.includes("\ufffd")) throw new InputError('it is not UTF-8; save it as "CSV UTF-8"');
    try {
      return { file, ...rowsIn(text, join, complain) };
    } catch (error) {
      throw error instanceof CsvError ? new InputError(error.message) : error;
    }
  });
}
