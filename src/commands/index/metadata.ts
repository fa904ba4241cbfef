// Titles, artists and years from a CSV file, as spreadsheets save it.

import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { CsvError, parse } from "csv-parse/sync";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { joinId, splitId } from "../../base/work-id.ts";
import type { Label, Metadata } from "../../catalogue/collection.ts";
import { naming } from "../../files/disk-errors.ts";
import { textOf } from "../../formats/bytes.ts";
import { dialectOf } from "../../sources/tables/csv-dialect.ts";

export interface MetadataRow {
  /** The file or the work, as the row names it. */
  readonly name: string;
  /** Its real path, where the name leads to a file from the CSV's folder or the current one. */
  readonly path?: string;
  readonly metadata: Metadata;
}

const NAME_COLUMNS = ["file", "path", "work", "filename", "filepath", "id"];

const columnName = (cell: string) => cell.toLowerCase().replace(/[\s_"-]/g, "");

function cellsOf(file: string): string[][] {
  const text = textOf(readFileSync(file)).trimStart();
  if (text.includes("\ufffd")) throw new InputError('it is not UTF-8; save it as "CSV UTF-8"');
  try {
    return parse(text, { ...dialectOf(text), trim: true });
  } catch (error) {
    throw error instanceof CsvError ? new InputError(error.message) : error;
  }
}

function realPathOf(name: string, folder: string): string | undefined {
  const { path: file, number } = splitId(name);
  const path = [resolve(folder, file), resolve(file)].find((each) => existsSync(each));
  return path && joinId(realpathSync.native(path), number);
}

export function readMetadata(file: string, { onNotice }: RunOptions): MetadataRow[] {
  return naming(file, () => {
    const [header = [], ...rows] = cellsOf(file);
    const columns = header.map(columnName);
    const nameColumn = NAME_COLUMNS.find((name) => columns.includes(name));
    if (!nameColumn || !["title", "artist", "year"].some((name) => columns.includes(name))) {
      throw new InputError("its first line must name a column file, and title, artist or year");
    }
    return rows.flatMap((cells, r) => {
      const cell = (column: string) => cells[columns.indexOf(column)] || undefined;
      const name = cell(nameColumn);
      if (!name) return [];
      // A year alone, or in a date of any order.
      const year = Number(cell("year")?.match(/(?<!\d)[12]\d{3}(?!\d)/)?.[0]) || undefined;
      if (cell("year") && !year)
        onNotice?.(`${file}, row ${r + 2}: "${cell("year")}" is not a year.`);
      const given = Object.entries({ title: cell("title"), artist: cell("artist"), year });
      const metadata = Object.fromEntries(given.filter(([, value]) => value !== undefined));
      return { name, path: realPathOf(name, dirname(file)), metadata };
    });
  });
}

const plain = (path: string) => path.normalize().replaceAll("\\", "/").replace(/^\.\//, "");

/** The ways in which a row may name a work: by any end of its path, with or without the extension. */
function* namesOf({ id, file }: Label): Generator<string> {
  for (const whole of new Set([id, file, file.replace(/\.\w+$/, "")])) {
    const path = plain(whole);
    yield path;
    for (let at = path.indexOf("/"); at >= 0; at = path.indexOf("/", at + 1))
      yield path.slice(at + 1);
  }
}

/** What the rows say of each work. A row that fits no file, or several, is reported and not used. */
export function matchRows(
  rows: readonly MetadataRow[],
  works: Iterable<[work: number, label: Label]>,
  { onNotice }: RunOptions,
): Map<number, Metadata> {
  const byName = new Map(rows.map((row) => [plain(row.name), row]));
  const byPath = new Map([...byName.values()].map((row) => [row.path, row]));
  const fits = new Map<
    MetadataRow,
    { work: number; file: string; exact: boolean; rank: number }[]
  >();
  for (const [work, label] of works) {
    const exact = [label.id, label.file].map((path) => byPath.get(path));
    const named = Array.from(namesOf(label), (name) => byName.get(name));
    for (const [rank, row] of [...new Set([...exact, ...named])].entries()) {
      const fit = { work, file: label.file, exact: exact.includes(row), rank };
      if (row && !fits.get(row)?.push(fit)) fits.set(row, [fit]);
    }
  }
  const said: { work: number; rank: number; row: MetadataRow }[] = [];
  const unused = { "no work in the catalogue": [] as string[], "several files": [] as string[] };
  for (const row of byName.values()) {
    const all = fits.get(row) ?? [];
    const found = all.some(({ exact }) => exact) ? all.filter(({ exact }) => exact) : all;
    if (!found.length) unused["no work in the catalogue"].push(row.name);
    else if (found.some(({ file }) => file !== found[0]!.file))
      unused["several files"].push(row.name);
    else for (const { work, rank } of found) said.push({ work, rank, row });
  }
  for (const [what, names] of Object.entries(unused)) {
    if (names.length)
      onNotice?.(`Metadata rows that name ${what}: ${names.length}, such as "${names[0]}".`);
  }
  // A row that names a tune has the last word over one that names its tunebook.
  const described = new Map<number, Metadata>();
  for (const { work, row } of said.sort((a, b) => b.rank - a.rank)) {
    described.set(work, { ...described.get(work), ...row.metadata });
  }
  return described;
}
