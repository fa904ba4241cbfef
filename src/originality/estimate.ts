// Figures with intervals from resampling whole songs. The bars of one song are alike, so resampling
// bars would overstate how much is known.
import { pick, type Random, seededRandom } from "../base/random.ts";

/** The middle 95% of the resampled values. */
export type Interval = readonly [low: number, high: number];

export interface Estimate {
  readonly value: number;
  readonly interval: Interval;
}

/** Something measured in a song, which any name or number stands for. */
export interface OfSong {
  readonly song: string | number;
}

const RESAMPLES = 1000;

/** The bootstrap: a figure of many sets of as many songs, drawn with replacement. */
export const resample = <Song, Figure>(
  songs: readonly Song[],
  random: Random,
  figure: (drawn: Song[]) => Figure,
): Figure[] =>
  Array.from({ length: RESAMPLES }, () => figure(songs.map(() => pick(songs, random))));

export function intervalOf(values: readonly number[]): Interval {
  const sorted = Float64Array.from(values).sort();
  return [
    sorted[Math.floor(0.025 * sorted.length)]!,
    sorted[Math.ceil(0.975 * sorted.length) - 1]!,
  ];
}

/** A figure that depends only on the sums of the items' terms. Null where it is not defined. */
export function estimate<Item extends OfSong>(
  items: readonly Item[],
  termsOf: (item: Item) => number[],
  figure: (sums: number[]) => number,
): Estimate | null {
  const add = (sums: number[] | undefined, terms: number[]) =>
    terms.map((term, i) => term + (sums?.[i] ?? 0));
  const bySong = new Map<Item["song"], number[]>();
  for (const item of items) bySong.set(item.song, add(bySong.get(item.song), termsOf(item)));
  const songs = [...bySong.values()];
  const value = songs.length ? figure(songs.reduce(add)) : NaN;
  if (!Number.isFinite(value)) return null;
  const resampled = resample(songs, seededRandom(1), (drawn) => figure(drawn.reduce(add)));
  return { value, interval: intervalOf(resampled.filter(Number.isFinite)) };
}

export const estimateMean = <Item extends OfSong>(
  items: readonly Item[],
  of: (item: Item) => number,
): Estimate | null =>
  estimate(
    items,
    (item) => [of(item), 1],
    ([sum, count]) => sum! / count!,
  );
