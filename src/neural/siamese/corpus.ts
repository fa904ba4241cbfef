// The melodies that a network learns from and is measured on.

import { createHash } from "node:crypto";
import { melodyOfWork } from "../../catalogue/melodies.ts";
import type { RunOptions } from "../../catalogue/run.ts";
import { mapWorks } from "../../catalogue/works.ts";
import { InputError } from "../../music/errors.ts";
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

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

/** The melodies that give a window. Equal ones count once, so that none lies in two splits. */
export async function readMelodies(
  sources: readonly string[],
  options: RunOptions = {},
): Promise<Melody[]> {
  const distinct = new Map<string, Melody>();
  for (const { notes, grid } of await mapWorks(sources, melodyOfWork, undefined, options)) {
    const melody = scaleBars(notes, grid);
    if (studyWindows(melody).length) distinct.set(sha256(windowKey(melody)), melody);
  }
  return [...distinct.values()];
}

/** Songs in the ratio 8:1:1. Their notes and the seed decide the split; names and order do not. */
export function splitSongs(melodies: readonly Melody[], seed: number): Split {
  if (melodies.length < LEAST_SONGS) {
    throw new InputError(
      `training needs at least ${LEAST_SONGS} different melodies, and these sources hold ${melodies.length}`,
    );
  }
  const drawn = melodies
    .map((melody) => ({ melody, lot: sha256(`${seed} ${windowKey(melody)}`) }))
    .sort((a, b) => (a.lot < b.lot ? -1 : 1));
  const songs = drawn.map(({ melody }) => melody);
  const tenth = Math.max(Math.round(songs.length / 10), 1);
  return {
    test: songs.slice(0, tenth),
    validation: songs.slice(tenth, 2 * tenth),
    training: songs.slice(2 * tenth),
    hash: sha256(drawn.map(({ lot }) => lot).join()).slice(0, 16),
  };
}

export const songCounts = ({ training, validation, test }: Split) => ({
  training: training.length,
  validation: validation.length,
  test: test.length,
});
