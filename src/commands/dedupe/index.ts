import type { Accounted } from "../../base/account.ts";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { KINDS, type Kind, methodsOf } from "../../match/methods.ts";
import { NO_PEAKS } from "../../music/recording.ts";
import { coverageOf } from "../../search/coverage.ts";
import { groupVersions } from "../../search/versions/index.ts";
import { type Fingerprint, fingerprintWork } from "../../search/versions/tasks.ts";
import { Account } from "../../sources/account.ts";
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

/** A work of a group, and the set that it is from. Two sets may have works of one name. */
export interface Member {
  /** Its place in `groups`, from 1. */
  readonly group: number;
  readonly work: string;
  readonly set: "source" | "against";
}

export interface Duplicates extends Accounted {
  /** Versions of one song. The first of each is the one to keep: the fullest that has a tune and needed no repair, or else the longest recording. */
  readonly groups: string[][];
  readonly members: Member[];
  /** How many works were compared, those of `against` aside. */
  readonly works: number;
  /** With `against`: each work that has a version there, in the order of the sources. */
  readonly leaks?: Leak[];
  readonly split?: SplitList[];
}

const byMerit = (a: Fingerprint, b: Fingerprint) =>
  b.merits.map((merit, i) => merit - a.merits[i]!).find(Boolean) ?? 0;

/** How many of `works` could be compared with some of `others`. Every gap is reported, as in a scan. */
function countCompared(
  works: Fingerprint[],
  others: Fingerprint[],
  { onSkip }: RunOptions,
): number {
  const kinds = Object.fromEntries(KINDS.map((kind) => [kind, 0])) as Record<Kind, number>;
  for (const { kind } of others) kinds[kind]++;
  return works.filter(({ id: work, kind, record }) => {
    if (kind === "written" && kinds.written) return true;
    const { gap } = coverageOf(unpackSong(record), methodsOf(), kinds);
    if (gap) onSkip?.({ work, ...gap });
    return !gap || gap.partial;
  }).length;
}

/** Groups the versions of each song. It deletes nothing. */
export async function dedupe(
  sources: readonly string[],
  given: DedupeOptions = {},
): Promise<Duplicates> {
  const account = new Account(given);
  const { options } = account;
  const { against = [], split, seed = 1 } = options;
  if (!split && (options.out !== undefined || options.overwrite)) {
    throw new InputError("--out and --overwrite go with --split");
  }
  if (split && against.length)
    throw new InputError("--split divides one set, so it does not go with --against");
  const files = split && splitFiles(options);
  async function read(set: Member["set"], from: readonly string[]) {
    const reading = { ...account.side(set), drumsAlone: true, recordings: true };
    const works = await mapWorks(from, fingerprintWork, undefined, reading);
    for (const { id: work, hasPeaks } of works)
      if (hasPeaks === false) account.add(set, { work, reason: NO_PEAKS, partial: true });
    return works;
  }
  const ours = await read("source", sources);
  const theirs = against.length ? await read("against", against) : [];
  const works = ours.concat(theirs);
  const compared = countCompared(ours, against.length ? theirs : ours, account.side("source"));
  const all = (await groupVersions(works, options)).map((group) =>
    group
      .map((at) => ({ ...works[at]!, set: at < ours.length ? "source" : "against" }) as const)
      .sort(byMerit),
  );
  const shown = all.filter((group) =>
    against.length ? new Set(group.map(({ set }) => set)).size > 1 : group.length > 1,
  );
  const versionsOf = new Map(
    shown.flatMap((group) => {
      const [own, others] = ["source", "against"].map((side) =>
        group.flatMap(({ id, set }) => (set === side ? id : [])),
      );
      return own!.map((work) => [work, others!]);
    }),
  );
  const ids = ours.map(({ id }) => id);
  const leaks = ids
    .filter((work) => versionsOf.has(work))
    .map((work) => ({ work, against: versionsOf.get(work)! }));
  const addresses = files && (await addressesOf(ids, sources, options));
  return {
    groups: shown.map((group) => [...new Set(group.map(({ id }) => id))]),
    members: shown.flatMap((group, i) =>
      group.map(({ id, set }) => ({ group: i + 1, work: id, set })),
    ),
    works: compared,
    leaks: against.length ? leaks : undefined,
    split: files && writeSplit(all, files, addresses!, options),
    ...(await account.close(
      { split: split?.join(":"), seed: split && seed },
      { sources, against },
    )),
  };
}
