// The parts of `dedupe` that run on any thread.

import type { IndexedSong } from "../../catalogue/indexed.ts";
import { packSong, unpackSong } from "../../catalogue/record.ts";
import { type Kind, kindOfWork } from "../../match/methods.ts";
import type { Relation } from "../../match/same-song/relation.ts";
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
  readonly kind: Kind;
  /** A recording is searched for, and has an empty sketch. */
  readonly indexed?: IndexedSong;
  readonly hasPeaks?: boolean;
}

const NO_SKETCH: Sketch = { lines: [], texture: { hashes: new Uint32Array(0), of: 0 } };

export const fingerprintWork =
  () =>
  async ({ id, file, song }: Work): Promise<Fingerprint> => {
    const { piece, melody } = song;
    const kind = kindOfWork(song);
    if (piece.recording) {
      const indexed = (await import("../../catalogue/indexed.ts")).indexSong(song);
      const { peaks } = piece.recording;
      const merits = [0, +!piece.partial, 0, Math.round(peaks?.times.at(-1) ?? 0)];
      const { record } = indexed;
      return { id, file, kind, sketch: NO_SKETCH, record, merits, indexed, hasPeaks: !!peaks };
    }
    return {
      id,
      file,
      kind,
      sketch: sketchOf(song),
      record: packSong(song, true),
      merits: [+melody.tuneful, +!piece.repairs.length, noteCount(piece.parts), piece.parts.length],
    };
  };

/** The task that tells how two records stand to each other, where their sketches leave it open. */
export async function relatePair() {
  const { closerRelation } = await import("../../match/same-song/versions.ts");
  return ([a, b, bySketch]: readonly [Uint8Array, Uint8Array, Relation]) =>
    closerRelation(unpackSong(a), unpackSong(b), bySketch);
}
