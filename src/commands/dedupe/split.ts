// Divides works into training, validation and test lists, with each group on one side.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import { seededRandom, shuffled } from "../../base/random.ts";
import { naming } from "../../files/disk-errors.ts";
import { makeFolder, writeWhole } from "../../files/write.ts";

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
}

/** The files that a split will write. It throws if it could not, so call it before the work. */
export function splitFiles({ split = [], out = "split", overwrite }: SplitOptions): string[] {
  const names = split.length === 2 ? ["train", "test"] : ["train", "valid", "test"];
  const files = names.map((name) => join(out, `${name}.txt`));
  const taken = files.find((file) => existsSync(file));
  if (taken && !overwrite)
    throw new InputError(`${taken} exists; choose another --out, or give --overwrite`);
  naming(`cannot write ${out}`, () => makeFolder(out));
  return files;
}

/** The largest groups go first, each to a side drawn by the room that it has left. */
export function writeSplit(
  groups: readonly string[][],
  files: string[],
  { split, seed = 1 }: SplitOptions,
): SplitList[] {
  const broken = groups.flat().find((id) => /[\r\n]/.test(id));
  if (broken) throw new InputError(`${broken}: a name with a line break cannot stand in a list`);
  const random = seededRandom(seed);
  const total = groups.reduce((sum, { length }) => sum + length, 0);
  const whole = split!.reduce((sum, share) => sum + share);
  const sides = split!.map((share) => ({ room: (total * share) / whole, works: [] as string[] }));
  for (const group of shuffled(groups, random).sort((a, b) => b.length - a.length)) {
    const open = sides.filter(({ room }) => room >= group.length);
    let side = sides.reduce((a, b) => (b.room > a.room ? b : a));
    let drawn = random() * open.reduce((sum, { room }) => sum + room, 0);
    for (const each of open) {
      if (drawn >= 0) side = each;
      drawn -= each.room;
    }
    side.room -= group.length;
    for (const work of group) side.works.push(work);
  }
  return sides.map(({ works }, i) => {
    writeWhole(
      files[i]!,
      works
        .sort()
        .map((id) => `${id}\n`)
        .join(""),
    );
    return { file: files[i]!, works: works.length };
  });
}
