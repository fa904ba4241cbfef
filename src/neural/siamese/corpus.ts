// The melodies that a network learns from and is measured on.

import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { sha256Of } from "../../files/hash.ts";
import { withoutExactCopies } from "../../match/same-song/exact.ts";
import { mapWorks } from "../../sources/works.ts";
import { melodyOfWork } from "./melodies.ts";
import { type PlainNote, scaleBars, studyWindows, windowKey } from "./windows.ts";

/** A song's tune, with its bars scaled. */
export type Melody = readonly PlainNote[];

export interface Split {
  readonly training: readonly Melody[];
  readonly validation: readonly Melody[];
  readonly test: readonly Melody[];
  /** Changes with any note of any song, and with nothing else. */
  readonly hash: string;
}

const LEAST_SONGS = 4;

/** The melodies that give a window. Equal ones count once, so that none lies in two splits. */
export async function readMelodies(
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Melody[]> {
  const melodies = (await mapWorks(sources, melodyOfWork, undefined, options))
    .map(({ notes, grid }) => scaleBars(notes, grid))
    .filter((melody) => studyWindows(melody).length);
  return withoutExactCopies(melodies, (melody) => sha256Of(windowKey(melody)));
}

/** Songs in the ratio 8:1:1. Their notes and the seed decide the split; names and order do not. */
export function splitSongs(melodies: readonly Melody[], seed: number): Split {
  if (melodies.length < LEAST_SONGS) {
    throw new InputError(
      `training needs at least ${LEAST_SONGS} different melodies, and these sources hold ${melodies.length}`,
    );
  }
  const drawn = melodies
    .map((melody) => ({ melody, lot: sha256Of(`${seed} ${windowKey(melody)}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const songs = drawn.map(({ melody }) => melody);
  const tenth = Math.max(Math.round(songs.length / 10), 1);
  return {
    test: songs.slice(0, tenth),
    validation: songs.slice(tenth, 2 * tenth),
    training: songs.slice(2 * tenth),
    hash: sha256Of(drawn.map(({ lot }) => lot).join()).slice(0, 16),
  };
}

export const songCounts = ({ training, validation, test }: Split) => ({
  training: training.length,
  validation: validation.length,
  test: test.length,
});
