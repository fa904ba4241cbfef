// Joins a sheet's rows to a catalogue's works.

import { existsSync, realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "../../base/group.ts";
import type { RunOptions } from "../../base/run.ts";
import { joinId, splitId } from "../../base/work-id.ts";
import { combined, metadataOf, type Values } from "../../catalogue/metadata.ts";
import type { StoredLabel } from "../../catalogue/tables.ts";
import type { Writer } from "../../catalogue/writer.ts";
import type { Complain, Row, Sheet } from "./sheet.ts";

export { readSheet } from "./sheet.ts";

type Labels = Pick<Writer, "worksFrom" | "storedLabel" | "putLabel">;

const MOST_ROWS_NAMED = 5;

export const complaining =
  (file: string, { onNotice }: RunOptions): Complain =>
  (what, rows) => {
    if (!rows.length) return;
    const named = rows.slice(0, MOST_ROWS_NAMED).map(({ number, name }) => `${number} ("${name}")`);
    const more = rows.length - named.length;
    onNotice?.(
      `${file}: rows that ${what}: ${named.join(", ")}${more ? ` and ${more} more` : ""}.`,
    );
  };

/** How a row names a work. The closer way has the last word. */
interface Fit {
  readonly work: number;
  readonly label: StoredLabel;
  /** It names the work itself, and not the file that holds it among others. */
  readonly alone: boolean;
  /** 0 by its real path, 1 by an end of its path, 2 by one without two extensions, and 3 by a value. */
  readonly by: number;
  /** It names the work as it was numbered before its file changed. */
  readonly former?: boolean;
}

const plain = (path: string) => path.normalize().replaceAll("\\", "/").replace(/^\.\//, "");
const loose = (text: string) => text.normalize().toLowerCase().replace(/\s+/g, " ");

/** Where the name leads to a file, from the sheet's folder or the current one. */
function realPathOf(name: string, folder: string): string | undefined {
  const { path: file, number } = splitId(name);
  const path = [resolve(folder, file), resolve(file)].find((each) => existsSync(each));
  return path && joinId(realpathSync.native(path), number);
}

/** Every end of a path, with and without its extension. */
function endsOf(file: string): string[] {
  const path = plain(file);
  const ends = Array.from(path.matchAll(/^|\//g), ({ index, 0: slash }) =>
    path.slice(index + slash.length),
  );
  const all = path.startsWith("/") ? [...ends, path.slice(1)] : ends;
  return [...all, ...all.map((end) => end.replace(/\.\w+$/, ""))];
}

function fitsOf({ file, join, rows }: Sheet, writer: Labels): Map<Row, Fit[]> {
  const byPath = groupBy(rows, ({ name }) => realPathOf(name, dirname(file)));
  const byName = groupBy(rows, ({ name }) => plain(name));
  const byValue = groupBy(join ? rows : [], ({ name }) => loose(name));
  const fits = new Map(rows.map((row) => [row, [] as Fit[]]));
  for (const work of writer.worksFrom(0)) {
    const label = writer.storedLabel(work);
    const add = (found: Row[] = [], fit: Omit<Fit, "work" | "label">) => {
      for (const row of found) fits.get(row)!.push({ work, label, ...fit });
    };
    const ends = endsOf(label.file);
    // As in `song.mid.gz`, or CoCoPops' `song.varms.hum`.
    const stems = /(\.\w+){2}$/.test(label.file) ? endsOf(label.file.replace(/\.\w+$/, "")) : [];
    const addNamed = (end: string, how: Pick<Fit, "alone" | "former">) => {
      add(byPath.get(label.file + end), { ...how, by: 0 });
      for (const name of ends) add(byName.get(name + end), { ...how, by: 1 });
      for (const name of stems) add(byName.get(name + end), { ...how, by: 2 });
    };
    const end = label.id.slice(label.file.length);
    addNamed(end, { alone: true });
    if (end) addNamed("", { alone: false });
    if (label.formerly !== undefined) addNamed(label.formerly, { alone: true, former: true });
    if (!join) continue;
    const { title, other = {} } = metadataOf(label) ?? {};
    const [, value] = Object.entries(other).find(([name]) => loose(name) === loose(join)) ?? [];
    const stem = basename(label.file).replace(/\.\w+$/, "");
    for (const text of [value, title, label.own?.title, !end && stem])
      if (text) add(byValue.get(loose(text)), { alone: true, by: 3 });
  }
  for (const [row, all] of fits) {
    const best = all.reduce((least, { by }) => Math.min(least, by), Infinity);
    fits.set(
      row,
      all.filter(({ by }) => by === best),
    );
  }
  return fits;
}

/** Whether a row says what sheets have already said of a work. */
function agrees({ values }: Row, { statements }: StoredLabel): boolean {
  const said = Object.assign({}, ...(statements ?? []).map((each) => each.values));
  if (values.title && said.title) return values.title === said.title;
  const given = Object.entries(values).filter(([, value]) => value);
  return given.length > 0 && given.every(([name, value]) => said[name] === value);
}

/** The files whose tunes have shifted, and which the sheet still numbers as they were. */
function numberedAsBefore(fits: Map<Row, Fit[]>): Set<string> {
  const votes = new Map<string, number>();
  for (const [row, all] of fits) {
    for (const { label, alone, former } of all) {
      if (!alone || label.formerly === undefined || !agrees(row, label)) continue;
      votes.set(label.file, (votes.get(label.file) ?? 0) + (former ? 1 : -1));
    }
  }
  return new Set([...votes].flatMap(([file, lead]) => (lead > 0 ? file : [])));
}

/** The rows that name each work. A row that fits no work, or several, is reported and not used. */
function rowsOfWorks(sheet: Sheet, writer: Labels, complain: Complain) {
  const fits = fitsOf(sheet, writer);
  const stale = numberedAsBefore(fits);
  const [unknown, ambiguous, shifted]: [Row[], Row[], Row[]] = [[], [], []];
  const used = [...fits].flatMap(([row, all]) => {
    const formerly = all.filter(({ former, label }) => former && stale.has(label.file));
    const isCurrent = ({ former, label, alone }: Fit) =>
      !former && !(alone && stale.has(label.file) && label.formerly !== undefined);
    const found = formerly.length ? formerly : all.filter(isCurrent);
    const named = new Set(found.map(({ work, label, alone }) => (alone ? work : label.file)));
    if (named.size !== 1) (named.size ? ambiguous : unknown).push(row);
    else if (formerly.length) shifted.push(row);
    return named.size === 1 ? found.map((fit) => ({ row, ...fit })) : [];
  });
  complain("name no work in the catalogue", unknown);
  complain("name several files, and were not used", ambiguous);
  complain("number a tune as it was before its file changed, and went to that tune", shifted);
  return groupBy(used, ({ work }) => work);
}

/** Gives the works whose metadata changed. */
export function describeWorks(writer: Labels, sheet: Sheet, complain: Complain): number[] {
  const [name, time] = [basename(sheet.file), Date.now()];
  const [clashing, idle] = [new Set<Row>(), new Set<Row>()];
  const changed: number[] = [];
  for (const [work, fits] of rowsOfWorks(sheet, writer, complain)) {
    // A row that names a tune has the last word over one that names its tunebook.
    const used = [false, true].flatMap((alone) => {
      const level = fits.filter((fit) => fit.alone === alone);
      if (level.every(({ row }) => isDeepStrictEqual(row.values, level[0]!.row.values)))
        return level.slice(0, 1);
      for (const { row } of level) clashing.add(row);
      return [];
    });
    if (!used.length) continue;
    const { label } = used[0]!;
    const earlier = label.statements?.find((each) => each.sheet === name)?.values ?? {};
    const all = used.flatMap(({ row }) => Object.entries(row.values));
    const values: Values = Object.fromEntries([
      ...all.filter(([column, value]) => value === "" && Object.hasOwn(earlier, column)),
      ...all.filter(([, value]) => value !== ""),
    ]);
    const statements = combined(label.statements, [{ sheet: name, time, values }]);
    const last = used.at(-1)!;
    const formerly = last.alone && !last.former ? undefined : label.formerly;
    const described = { ...label, statements, formerly };
    const isChanged = !isDeepStrictEqual(metadataOf(label), metadataOf(described));
    const isNews = !isDeepStrictEqual(earlier, { ...earlier, ...values });
    if (isChanged || isNews || formerly !== label.formerly) writer.putLabel(work, described);
    if (isChanged) changed.push(work);
    const isBlank = last.row.values.year === "" && !values.year;
    if (isBlank && metadataOf({ statements })?.year) idle.add(last.row);
  }
  const inOrder = (rows: Set<Row>) => [...rows].sort((a, b) => a.number - b.number);
  complain("say different things of one file, and were not used", inOrder(clashing));
  complain("have no year, and leave that of another sheet (write - to clear it)", inOrder(idle));
  return changed;
}
