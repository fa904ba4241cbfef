// The parts of `dedupe` that run on any thread.

import { packSong, unpackSong } from "../../catalogue/record.ts";
import { type Sketch, sketchOf } from "../../match/same-song/sketch.ts";
import { noteCount } from "../../music/piece.ts";
import type { Work } from "../../sources/load.ts";

export interface Fingerprint {
  readonly id: string;
  readonly file: string;
  readonly sketch: Sketch;
  /** With its lines alone. */
  readonly record: Uint8Array;
  /** What makes a version the one to keep, the weightiest first. */
  readonly merits: number[];
}

export const fingerprintWork =
  () =>
  ({ id, file, song }: Work): Fingerprint => {
    const { piece, melody } = song;
    return {
      id,
      file,
      sketch: sketchOf(song),
      record: packSong(song, true),
      merits: [+melody.tuneful, +!piece.repairs.length, noteCount(piece.parts), piece.parts.length],
    };
  };

/** The task that tells whether two records are at the level `same`. */
export async function alignPair() {
  const { areSame } = await import("../../match/reprise.ts");
  return ([a, b]: Uint8Array[]) => areSame(unpackSong(a!), unpackSong(b!));
}
