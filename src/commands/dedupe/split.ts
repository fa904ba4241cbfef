// Divides works into training, validation and test lists, with each group on one side.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import { groupBy } from "../../base/group.ts";
import { splitId } from "../../base/work-id.ts";
import { naming } from "../../files/disk-errors.ts";
import { makeFolder, writeWhole } from "../../files/write.ts";
import { Partition } from "../../search/versions/groups.ts";
import { dealGroups, ROWS_FILE, SIDES } from "../../search/versions/split.ts";

export interface SplitOptions {
  /** Two or three proportions, such as `[8, 1, 1]`: train, (valid,) test. */
  readonly split?: readonly number[];
  /** The folder for the lists. Default: "split". */
  readonly out?: string;
  /** Replace lists that are already there. */
  readonly overwrite?: boolean;
  readonly seed?: number;
}

export interface SplitList {
  readonly file: string;
  readonly works: number;
  /** For each table that was split, the rows of this side. They count from 0, as Python does. */
  readonly rows?: Record<string, number[]>;
}

interface Listed {
  readonly id: string;
  readonly file: string;
}

const namesOf = (split: readonly number[]) =>
  SIDES.filter((name) => name !== "valid" || split.length > 2);

/** The files that a split will write. It throws if it could not, so call it before the work. */
export function splitFiles({ split = [], out = "split", overwrite }: SplitOptions): string[] {
  const files = namesOf(split).map((name) => join(out, `${name}.txt`));
  const taken = [...SIDES.map((name) => `${name}.txt`), ROWS_FILE]
    .map((name) => join(out, name))
    .find((file) => existsSync(file));
  if (taken && !overwrite)
    throw new InputError(`${taken} exists; choose another --out, or give --overwrite`);
  naming(`cannot write ${out}`, () => makeFolder(out));
  return files;
}

/** A row counts as a file, so its number ends the work's `file`; the id may add a tune's. */
function rowOf({ id, file }: Listed): { table: string; row: number } | undefined {
  const { number } = splitId(file);
  const { path } = splitId(id);
  const outer = splitId(path);
  return number
    ? { table: outer.number === number ? outer.path : path, row: number - 1 }
    : undefined;
}

/** A row that holds several tunes can only go to one side. */
function withRowsWhole(groups: readonly Listed[][]): Listed[][] {
  const sets = new Partition(groups.length);
  const groupOf = new Map<string, number>();
  for (const [i, group] of groups.entries()) {
    for (const { file } of group.filter(rowOf)) {
      sets.join(i, groupOf.get(file) ?? i);
      groupOf.set(file, i);
    }
  }
  const joined = groupBy(groups.keys(), (i) => sets.rootOf(i));
  return Array.from(joined.values(), (some) => some.flatMap((i) => groups[i]!));
}

/** `addresses` has the SOURCE of each work whose id no longer leads to it. */
export function writeSplit(
  groups: readonly Listed[][],
  files: string[],
  addresses: ReadonlyMap<string, string>,
  { split, seed, out = "split" }: SplitOptions,
): SplitList[] {
  const broken = groups.flat().find(({ id }) => /[\r\n]/.test(id));
  if (broken) throw new InputError(`${broken.id}: a name with a line break cannot stand in a list`);
  const tables = [...new Set(groups.flat().flatMap((work) => rowOf(work)?.table ?? []))];
  const lists = dealGroups(withRowsWhole(groups), { shares: split!, seed }).map((works, i) => {
    const lines = works.map(({ id }) => `${addresses.get(id) ?? id}\n`);
    writeWhole(files[i]!, lines.sort().join(""));
    const byTable = groupBy(
      works.flatMap((work) => rowOf(work) ?? []),
      ({ table }) => table,
    );
    const rowsIn = (table: string) =>
      [...new Set(byTable.get(table)?.map(({ row }) => row))].sort((a, b) => a - b);
    const rows = Object.fromEntries(tables.map((table) => [table, rowsIn(table)]));
    return { file: files[i]!, works: works.length, ...(tables.length && { rows }) };
  });
  // What an earlier split left would contradict this one.
  for (const name of [ROWS_FILE, ...(files.length < SIDES.length ? ["valid.txt"] : [])])
    rmSync(join(out, name), { force: true });
  if (tables.length) {
    const bySide = namesOf(split!).map((name, i) => [name, lists[i]!.rows]);
    writeWhole(join(out, ROWS_FILE), `${JSON.stringify(Object.fromEntries(bySide))}\n`);
  }
  return lists;
}
