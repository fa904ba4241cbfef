// The songs that a network trains on, validates on and is tested on. No song has versions on two sides.
import { readdirSync, statSync } from "node:fs";
import { basename, join } from "node:path";
import { InputError } from "../base/errors.ts";
import { groupBy } from "../base/group.ts";
import type { RunOptions } from "../base/run.ts";
import { isList } from "../files/paths.ts";
import { groupVersions } from "../search/versions/index.ts";
import { dealGroups, ROWS_FILE, SIDES } from "../search/versions/split.ts";
import { fingerprintWork } from "../search/versions/tasks.ts";
import { mapWorks } from "../sources/works.ts";

export interface Sides<T> {
  readonly training: T[];
  readonly validation: T[];
  readonly test: T[];
}

interface Dealer<T> {
  read(sources: readonly string[]): Promise<T[]>;
  /** Its paper's split, which knows nothing of versions. */
  deal(songs: T[]): Sides<T>;
}

/** The lists that `dedupe --split` writes, if the sources are their folder, or they themselves. */
export function listsIn(sources: readonly string[]): (string | undefined)[] | undefined {
  const [first = ""] = sources;
  const isFolder =
    sources.length === 1 && statSync(first, { throwIfNoEntry: false })?.isDirectory();
  const given = isFolder
    ? readdirSync(first)
        .filter((name) => !name.startsWith(".") && name !== ROWS_FILE)
        .map((name) => `@${join(first, name)}`)
    : sources;
  const lists = SIDES.map((name) =>
    given.find((source) => isList(source) && basename(source.slice(1)) === `${name}.txt`),
  );
  return lists[0] && lists[2] && lists.filter(Boolean).length === given.length ? lists : undefined;
}

async function ownSplit<T extends { id: string }>(
  sources: readonly string[],
  { read, deal }: Dealer<T>,
  options: RunOptions,
) {
  const { training, validation, test } = deal(await read(sources));
  // The first reading has named the files that cannot be read.
  const quiet = { ...options, onSkip: undefined, onNotice: undefined, stage: "Finding versions" };
  const works = await mapWorks(sources, fingerprintWork, undefined, quiet);
  const songOf = new Map(
    (await groupVersions(works, options)).flatMap((group, song) =>
      group.map((work) => [works[work]!.id, song]),
    ),
  );
  const dealt = [training, validation, test].flatMap((songs, side) =>
    songs.map((song) => ({ song, side })),
  );
  const shares = [training, validation, test].map(({ length }) => length);
  const groups = [...groupBy(dealt, ({ song }) => songOf.get(song.id)).values()];
  const sides = dealGroups(groups, { shares, sideOf: ({ side }) => side }).map((side, i) => {
    if (shares[i] && !side.length)
      throw new InputError(
        "too few of these songs are different ones: the others are their versions",
      );
    // A model's batches follow the order in which its songs were dealt.
    const own = new Set(side);
    return dealt.flatMap((each) => (own.has(each) ? [each.song] : []));
  });
  return { training: sides[0]!, validation: sides[1]!, test: sides[2]! };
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
