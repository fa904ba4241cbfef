// The melodies that a network learns from and is measured on.

import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { sha256Of } from "../../files/hash.ts";
import { withoutExactCopies } from "../../match/same-song/exact.ts";
import { mapWorks } from "../../sources/works.ts";
import { readSides, type Sides } from "../split.ts";
import { melodyOfWork } from "./melodies.ts";
import { type PlainNote, scaleBars, studyWindows, windowKey } from "./windows.ts";

/** A song's tune, with its bars scaled. */
export type Melody = readonly PlainNote[];

export interface Split extends Sides<Melody> {
  /** Changes with any note of any song and with its side, and with nothing else. */
  readonly hash: string;
}

interface Named {
  readonly id: string;
  readonly melody: Melody;
}

const LEAST_SONGS = 4;

/** The melodies that give a window. Equal ones count once, so that none lies in two splits. */
async function readNamed(sources: readonly string[], options: RunOptions): Promise<Named[]> {
  const songs = (await mapWorks(sources, melodyOfWork, undefined, options))
    .map(({ id, notes, grid }) => ({ id, melody: scaleBars(notes, grid) }))
    .filter(({ melody }) => studyWindows(melody).length);
  return withoutExactCopies(songs, ({ melody }) => sha256Of(windowKey(melody)));
}

const melodiesOf = (songs: readonly Named[]) => songs.map(({ melody }) => melody);

export const readMelodies = async (
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Melody[]> => melodiesOf(await readNamed(sources, options));

const lotOf = (melody: Melody, seed: number) => sha256Of(`${seed} ${windowKey(melody)}`);

/** Songs in the ratio 8:1:1. Their notes and the seed decide the split; names and order do not. */
export function splitSongs<T extends { melody: Melody }>(
  songs: readonly T[],
  seed: number,
): Sides<T> {
  if (songs.length < LEAST_SONGS) {
    throw new InputError(
      `training needs at least ${LEAST_SONGS} different melodies, and these sources hold ${songs.length}`,
    );
  }
  const drawn = songs
    .map((song) => ({ song, lot: lotOf(song.melody, seed) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1))
    .map(({ song }) => song);
  const tenth = Math.max(Math.round(drawn.length / 10), 1);
  return {
    test: drawn.slice(0, tenth),
    validation: drawn.slice(tenth, 2 * tenth),
    training: drawn.slice(2 * tenth),
  };
}

export async function loadSplit(
  sources: readonly string[],
  seed: number,
  given: RunOptions,
): Promise<Split> {
  const options = { pipes: new Map(), ...given };
  const read = (some: readonly string[]) => readNamed(some, options);
  const sides = await readSides(
    sources,
    { read, deal: (songs) => splitSongs(songs, seed) },
    options,
  );
  const [test, validation, training] = [sides.test, sides.validation, sides.training].map(
    melodiesOf,
  ) as [Melody[], Melody[], Melody[]];
  if (!(test.length && validation.length && training.length))
    throw new InputError("each of the lists needs a melody of eight bars or more");
  const lots = [...test, ...validation, ...training].map((melody) => lotOf(melody, seed));
  return { test, validation, training, hash: sha256Of(lots.join()).slice(0, 16) };
}

export const songCounts = ({ training, validation, test }: Split) => ({
  training: training.length,
  validation: validation.length,
  test: test.length,
});
