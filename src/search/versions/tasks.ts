// The parts of `dedupe` that run on any thread.

import { packSong, unpackSong } from "../../catalogue/record.ts";
import { gramsOf, sketchOf } from "../../match/same-song/ngrams.ts";
import {
  comparable,
  type Relation,
  relationOf,
  textureSketch,
} from "../../match/same-song/versions.ts";
import { noteCount } from "../../music/piece.ts";
import type { Work } from "../../sources/load.ts";

const SKETCH = { melody: 64, line: 24 };

/** What is compared of a work. */
export interface Likeness {
  readonly record: Uint8Array;
  readonly texture: Uint32Array;
}

export interface Fingerprint extends Likeness {
  readonly id: string;
  /** A sample of its grams, by which its versions are found. */
  readonly sample: Uint32Array;
  /** What makes a version the one to keep, the weightiest first. */
  readonly merits: number[];
}

export const fingerprintWork =
  () =>
  ({ id, song }: Work): Fingerprint => {
    const { piece, grid, melody } = song;
    const texture = textureSketch(song);
    const lines = melody.lines.flatMap(({ notes }, line) => [
      ...sketchOf(gramsOf(notes, grid)().all, line ? SKETCH.line : SKETCH.melody),
    ]);
    return {
      id,
      record: packSong(song, true),
      texture,
      sample: sketchOf([...lines, ...texture.subarray(0, SKETCH.line)], Infinity),
      merits: [+melody.tuneful, +!piece.repairs.length, noteCount(piece.parts), piece.parts.length],
    };
  };

const opened = ({ record, texture }: Likeness) => comparable(unpackSong(record), texture);

/** The task that tells how a work stands to each of its candidates. */
export const relateWorks =
  () =>
  ([work, ...candidates]: Likeness[]): Relation[] => {
    const ours = opened(work!);
    return candidates.map((each) => relationOf(ours, opened(each)));
  };
