// The parts of `dedupe` that run on any thread.

import { packSong, unpackSong } from "../../catalogue/record.ts";
import { type Sketch, sketchOf } from "../../match/same-song/sketch.ts";
import { noteCount } from "../../music/piece.ts";
import type { Work } from "../../sources/load.ts";
import type { IndexedWork } from "../in-memory.ts";

export interface Fingerprint {
  readonly id: string;
  readonly file: string;
  readonly sketch: Sketch;
  /** With its lines alone. */
  readonly record: Uint8Array;
  /** What makes a version the one to keep, the weightiest first. */
  readonly merits: number[];
  /** A recording is known by its sound, and has an empty sketch. */
  readonly recording?: IndexedWork;
  readonly hasPeaks?: boolean;
}

const NO_SKETCH: Sketch = { lines: [], texture: { hashes: new Uint32Array(0), of: 0 } };

export const fingerprintWork =
  () =>
  async (work: Work): Promise<Fingerprint> => {
    const { id, file, song } = work;
    const { piece, melody } = song;
    if (piece.recording) {
      const recording = (await import("../in-memory.ts")).indexWork()(work);
      const merits = [+!piece.partial, Math.round(piece.recording.peaks?.times.at(-1) ?? 0)];
      return {
        id,
        file,
        sketch: NO_SKETCH,
        record: recording.record,
        merits,
        recording,
        hasPeaks: !!piece.recording.peaks,
      };
    }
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
