import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { groupVersions } from "../../search/versions/index.ts";
import { type Fingerprint, fingerprintWork } from "../../search/versions/tasks.ts";
import { addressesOf } from "../../sources/locate.ts";
import { mapWorks } from "../../sources/works.ts";
import { type SplitList, type SplitOptions, splitFiles, writeSplit } from "./split.ts";

export interface DedupeOptions extends RunOptions, SplitOptions {
  /** A second set, such as the training set. Only groups with works of both are then given. */
  readonly against?: readonly string[];
}

export interface Leak {
  readonly work: string;
  /** Its versions in the second set. */
  readonly against: string[];
}

export interface Duplicates {
  /** Versions of one song. The first of each is the one to keep: the fullest that has a tune and needed no repair. */
  readonly groups: string[][];
  /** How many works were read, those of `against` aside. */
  readonly works: number;
  /** With `against`: each work that has a version there. */
  readonly leaks?: Leak[];
  readonly split?: SplitList[];
}

const byMerit = (a: Fingerprint, b: Fingerprint) =>
  b.merits.map((merit, i) => merit - a.merits[i]!).find(Boolean) ?? 0;

/** Groups the versions of each song. It deletes nothing. */
export async function dedupe(
  sources: readonly string[],
  options: DedupeOptions = {},
): Promise<Duplicates> {
  const { against = [], split } = options;
  if (!split && (options.out !== undefined || options.overwrite)) {
    throw new InputError("--out and --overwrite go with --split");
  }
  if (split && against.length)
    throw new InputError("--split divides one set, so it does not go with --against");
  const files = split && splitFiles(options);
  const ours = await mapWorks(sources, fingerprintWork, undefined, options);
  const theirs = against.length ? await mapWorks(against, fingerprintWork, undefined, options) : [];
  const works = ours.concat(theirs);
  const groups = await groupVersions(works, options);
  const ids = (group: number[]) => [
    ...new Set(
      group
        .map((work) => works[work]!)
        .sort(byMerit)
        .map(({ id }) => id),
    ),
  ];

  if (!against.length) {
    const all = files ? groups.map(ids) : [];
    const addresses = files && (await addressesOf(all.flat(), sources, options));
    const listed = all.map((group) => group.map((id) => addresses?.get(id) ?? id));
    return {
      groups: groups.filter(({ length }) => length > 1).map(ids),
      works: ours.length,
      split: files && writeSplit(listed, files, options),
    };
  }
  const crossing = groups.filter(
    (group) => group[0]! < ours.length && group.at(-1)! >= ours.length,
  );
  const leaks = crossing.flatMap((group) => {
    const versions = ids(group.filter((work) => work >= ours.length));
    return group
      .filter((work) => work < ours.length)
      .map((work) => ({ work: works[work]!.id, against: versions }));
  });
  return { groups: crossing.map(ids), works: ours.length, leaks };
}
