/** Pieces whose bars are known, and the measure of finding them again. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countUpTo } from "../../src/base/arithmetic.ts";
import { readPieces } from "../../src/formats/index.ts";
import { accentsOf } from "../../src/music/barlines/accents.ts";
import { type Grid, writtenGrid } from "../../src/music/grid.ts";
import type { Quarters } from "../../src/music/notes.ts";
import { lastOnset, type Piece, pitchedParts } from "../../src/music/piece.ts";
import { filesIn, loadSong } from "./data.ts";

export interface Barred {
  readonly piece: Piece;
  readonly downbeats: Grid["downbeats"];
}

export async function annotated(paths: readonly string[]): Promise<Barred[]> {
  const songs: Barred[] = [];
  for (const path of paths) {
    const { piece, grid } = await loadSong(path);
    songs.push({ piece, downbeats: grid.downbeats });
  }
  return songs;
}

/** Every piece in these files that has pitched notes, with the bars that its file gives it. */
export async function asWritten(paths: readonly string[]): Promise<Barred[]> {
  const songs: Barred[] = [];
  for (const path of paths) {
    for (const piece of await readPieces(readFileSync(path)).catch(() => [])) {
      if (pitchedParts(piece).length)
        songs.push({ piece, downbeats: writtenGrid(piece).downbeats });
    }
  }
  return songs;
}

/** One in `step` of a set's files. Fitting takes those from 0, and measuring those from 1. */
export const sampleOf = (data: string, set: string, pattern: RegExp, step: number, from: 0 | 1) =>
  filesIn(join(data, set), pattern).filter((_, i) => i % step === from);

export function leadSheets(data: string): { train: string[]; heldOut: string[] } {
  const all = filesIn(join(data, "formats", "lead-sheets"), /\.mxl$/);
  return { train: all.filter((_, i) => i % 5), heldOut: all.filter((_, i) => i % 5 === 0) };
}

/** The same music at other times. `warp` must keep them in order. */
export function retimed({ piece, downbeats }: Barred, warp: (time: Quarters) => Quarters): Barred {
  const parts = piece.parts.map(({ notes, ...part }) => ({
    ...part,
    notes: {
      ...notes,
      onset: notes.onset.map(warp),
      duration: notes.onset.map((time, i) => warp(time + notes.duration[i]!) - warp(time)),
    },
  }));
  return { piece: { ...piece, parts }, downbeats: downbeats.map(warp) };
}

export const firstOnset = ({ parts }: Piece): Quarters =>
  Math.min(...parts.map(({ notes }) => notes.onset[0]!));

/** As a MIDI file that has no meter and begins with its first note. */
export function meterless(song: Barred): Barred {
  const start = firstOnset(song.piece);
  const { piece, downbeats } = retimed(song, (time) => time - start);
  return { piece: { ...piece, format: "midi", meters: [], downbeats: undefined }, downbeats };
}

const TOLERANCE: Quarters = 1 / 8;

/** The F-measure of downbeats, from the first note to the last. */
export function downbeatF({ piece, downbeats }: Barred, found: Grid["downbeats"]): number {
  const [from, to] = [firstOnset(piece) - TOLERANCE, lastOnset(piece) + TOLERANCE];
  const inside = (time: Quarters) => time >= from && time <= to;
  const [truth, given] = [downbeats.filter(inside), found.filter(inside)];
  const hits = given.filter(
    (time) => countUpTo(truth, time + TOLERANCE) > countUpTo(truth, time - TOLERANCE),
  );
  return (2 * hits.length) / (truth.length + given.length || 1);
}

/**
 * Whether long, low notes fall on the beat before or after the annotated downbeats more than on
 * them. POP909's annotations were made by a program, and some run a beat early for a whole song.
 */
export function isOffByABeat({ piece, downbeats }: Barred): boolean {
  const { byStep } = accentsOf(piece, 4);
  const weightAt = (beat: number) =>
    downbeats.reduce((sum, time) => {
      const step = Math.floor(4 * (time + beat));
      return sum + (byStep[step] ?? 0) + (byStep[step + 1] ?? 0);
    }, 0);
  return Math.max(weightAt(1), weightAt(-1)) > weightAt(0);
}
