// Which of a file's earlier works each of its present ones is. Numbers alone do not tell, since a
// tunebook's shift when a tune is put in or taken out.
import { groupBy } from "../../base/group.ts";
import { holdsSameSong, packSong, unpackSong } from "../../catalogue/record.ts";
import { seedsOf } from "../../catalogue/seeds.ts";
import { sha256Of } from "../../files/hash.ts";

export interface Tune {
  /** What its id has after the file's path: "" or "#3". */
  readonly end: string;
  readonly record: Uint8Array;
}

/** An edited tune shares at least this much of the shorter version's seeds. */
const LEAST_SHARED = 0.5;
/** A seed that more of a book's tunes hold tells none of them apart. */
const MOST_HOLDERS = 50;

/** Equal for records of one song, whichever release packed them. */
export const songKey = (record: Uint8Array): string => sha256Of(packSong(unpackSong(record)));

const titleOf = ({ record }: Tune) => unpackSong(record).piece.title.trim();
const hashesOf = ({ record }: Tune) => seedsOf(unpackSong(record)).hashes;

/** Pairs of an edited tune and its earlier self, the most alike first. */
function alike<Old extends Tune>(tunes: Tune[], olds: Old[]): [Tune, Old][] {
  const holders = new Map<number, { old: Old; seeds: number }[]>();
  for (const old of olds) {
    const hashes = hashesOf(old);
    const holder = { old, seeds: hashes.length };
    for (const hash of hashes) if (!holders.get(hash)?.push(holder)) holders.set(hash, [holder]);
  }
  const pairs = tunes.flatMap((tune) => {
    const hashes = hashesOf(tune);
    const sharing = [...hashes].flatMap((hash) => {
      const all = holders.get(hash) ?? [];
      return all.length > MOST_HOLDERS ? [] : all;
    });
    return [...groupBy(sharing, (holder) => holder)].flatMap(([{ old, seeds }, { length }]) =>
      length < LEAST_SHARED * Math.min(seeds, hashes.length)
        ? []
        : { tune, old, likeness: length / (seeds + hashes.length) },
    );
  });
  return pairs.sort((a, b) => b.likeness - a.likeness).map(({ tune, old }) => [tune, old]);
}

/** Whether what was said of a tune's predecessor holds for it. */
export const inherits = async (tune: Tune, old: Tune): Promise<boolean> =>
  (await import("../../sources/same-music.ts")).isSameMusic(tune.record, old.record);

/** The tune that each takes the place of, if any. A file of one work is that work, whatever it holds now. */
export function predecessors<Old extends Tune>(
  tunes: readonly Tune[],
  olds: readonly Old[],
  isSameFile: boolean,
): (Old | undefined)[] {
  if (tunes.length === 1 && olds.length === 1 && !tunes[0]!.end && !olds[0]!.end) return [...olds];
  const paired = new Map<Tune, Old>();
  const free = new Set(olds);
  const pair = (tune: Tune, old: Old | undefined) => {
    if (old && !paired.has(tune) && free.delete(old)) paired.set(tune, old);
  };
  const unpaired = () => tunes.filter((tune) => !paired.has(tune));
  const inPlace = new Map(olds.map((old) => [old.end, old]));
  const pairInPlace = (test: (tune: Tune, old: Old) => boolean) => {
    for (const tune of unpaired()) {
      const old = inPlace.get(tune.end);
      if (old && test(tune, old)) pair(tune, old);
    }
  };
  const pairBy = (key: (tune: Tune) => string, onlyIfUnique = false) => {
    const earlier = groupBy([...free], key);
    for (const [name, group] of groupBy(unpaired(), key)) {
      const others = earlier.get(name) ?? [];
      if (onlyIfUnique && (!name || group.length > 1 || others.length > 1)) continue;
      for (const [i, tune] of group.entries()) pair(tune, others[i]);
    }
  };
  const steps = [
    () => pairInPlace((tune, old) => holdsSameSong(tune.record, old.record)),
    () => pairInPlace(() => isSameFile && tunes.length === olds.length),
    () => pairBy(({ record }) => songKey(record)),
    () => pairBy(titleOf, true),
    () => alike(unpaired(), [...free]).map(([tune, old]) => pair(tune, old)),
  ];
  for (const step of steps) if (free.size && paired.size < tunes.length) step();
  return tunes.map((tune) => paired.get(tune));
}
