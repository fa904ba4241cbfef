// The songs that a network trains on, validates on and is tested on. No song has versions on two sides.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { isList } from "../files/paths.ts";
import { groupVersions } from "../search/versions/index.ts";
import { fingerprintWork } from "../search/versions/tasks.ts";
import { mapWorks } from "../sources/works.ts";

export interface Sides<T> {
  readonly training: T[];
  readonly validation: T[];
  readonly test: T[];
}

interface Dealer<T> {
  read(sources: readonly string[]): Promise<T[]>;
  /** Its own split, which knows nothing of versions. */
  deal(songs: T[]): Sides<T>;
}

/** What `dedupe --split` writes. With two proportions there is no `valid.txt`. */
const LISTS = ["train.txt", "valid.txt", "test.txt"];

/** The lists, if the sources are their folder, or they themselves. */
export function listsIn(sources: readonly string[]): (string | undefined)[] | undefined {
  const [first = ""] = sources;
  const isFolder =
    sources.length === 1 && statSync(first, { throwIfNoEntry: false })?.isDirectory();
  const given = isFolder
    ? readdirSync(first)
        .filter((name) => !name.startsWith("."))
        .map((name) => `@${join(first, name)}`)
    : sources;
  const lists = LISTS.map((name) =>
    given.find((source) => isList(source) && basename(source.slice(1)) === name),
  );
  return lists[0] && lists[2] && lists.filter(Boolean).length === given.length ? lists : undefined;
}

/** A held-out song moves to the earliest side that holds a version of it. */
function withVersionsTogether<T extends { id: string }>(
  dealt: Sides<T>,
  songOf: Map<string, number>,
): Sides<T> {
  const sides = [dealt.training, dealt.validation, dealt.test];
  const sideOf = new Map<number | undefined, number>();
  for (const [side, songs] of [...sides.entries()].reverse())
    for (const { id } of songs) sideOf.set(songOf.get(id), side);
  const on = (side: number) => sides.flat().filter(({ id }) => sideOf.get(songOf.get(id)) === side);
  for (const side of [1, 2]) {
    if (!sides[side]!.length || on(side).length) continue;
    const training = [...new Set(on(0).map(({ id }) => songOf.get(id)))];
    if (training.length < 2)
      throw new InputError(
        "too few of these songs are different ones: the others are their versions",
      );
    sideOf.set(training.at(-1), side);
  }
  return { training: on(0), validation: on(1), test: on(2) };
}

async function ownSplit<T extends { id: string }>(
  sources: readonly string[],
  { read, deal }: Dealer<T>,
  options: RunOptions,
) {
  const dealt = deal(await read(sources));
  // The first reading has named the files that cannot be read.
  const quiet = { ...options, onSkip: undefined, onNotice: undefined, stage: "Finding versions" };
  const works = await mapWorks(sources, fingerprintWork, undefined, quiet);
  const groups = await groupVersions(works, options);
  const songOf = new Map(
    groups.flatMap((group, song) => group.map((work) => [works[work]!.id, song])),
  );
  return withVersionsTogether(dealt, songOf);
}

export async function readSides<T extends { id: string }>(
  sources: readonly string[],
  dealer: Dealer<T>,
  options: RunOptions,
): Promise<Sides<T>> {
  const lists = listsIn(sources);
  if (!lists) return ownSplit(sources, dealer, options);
  const [training, validation, test] = lists.map((list) => (list ? [list] : undefined));
  const tested = await dealer.read(test!);
  if (validation) {
    return {
      training: await dealer.read(training!),
      validation: await dealer.read(validation),
      test: tested,
    };
  }
  const own = await ownSplit(training!, dealer, options);
  return { training: [...own.training, ...own.test], validation: own.validation, test: tested };
}
