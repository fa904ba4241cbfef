// A song's sketch: a sample of n-grams too long to be shared by chance, which two songs draw alike.

import { ngramHashes, stepsBetween } from "../../base/ngrams.ts";
import { scramble } from "../../base/random.ts";
import { type Grid, musicalTime } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { pitchedParts } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import { gapClass, paceTo, pitchClass, quantise, TICKS } from "../prepare/quantise.ts";

/** The least of some distinct hashes, in order, and how many there are in all. */
export interface Sample {
  readonly hashes: Uint32Array;
  readonly of: number;
}

/** It is plain data. */
export interface Sketch {
  /** The melody's first. */
  readonly lines: readonly Sample[];
  /** Of all the pitched notes together, or else the drums. It depends neither on parts nor on the tune. */
  readonly texture: Sample;
}

const SAMPLED = { melody: 128, line: 48, texture: 48 };

/**
 * Steps in an n-gram: of intervals with their rhythm, of intervals alone, and of whole chords. A line
 * that moves in few ways holds most short ones, so there are long ones too.
 */
const STEPS = { exact: 5, intervals: 8, long: 20, chords: 12 };
/** An n-gram in which under this share of the steps move, as in a drone, tells no song. */
const LEAST_MOVING = 0.3;

function sampleOf(all: Uint32Array, size: number): Sample {
  all.sort();
  let count = 0;
  for (let i = 0; i < all.length; i++)
    if (!count || all[i] !== all[count - 1]) all[count++] = all[i]!;
  return { hashes: all.slice(0, Math.min(count, size)), of: count };
}

/** From each note of a line to the next: the interval, and that with its rhythm. */
export type Steps = Record<"intervals" | "timed", readonly number[]>;

export function stepsOf(notes: Notes, grid: Grid): Steps {
  const quantised = quantise(notes, grid);
  const intervals = stepsBetween(quantised.pitch).map(pitchClass);
  return { intervals, timed: intervals.map((step, i) => step + 12 * paceTo(quantised, i + 1)) };
}

/** `visit` is told each n-gram's first and last note. `further` makes them all so many steps longer. */
export function eachNgram(
  { intervals, timed }: Steps,
  visit: (hash: number, first: number, last: number) => void,
  further = 0,
): void {
  const movesBefore = [0];
  for (const [i, step] of intervals.entries()) movesBefore.push(movesBefore[i]! + +(step !== 0));
  for (const steps of [STEPS.exact, STEPS.intervals, STEPS.long]) {
    const length = steps + further;
    const hashes = ngramHashes(steps === STEPS.exact ? timed : intervals, length, steps);
    for (let i = 0; i < hashes.length; i++)
      if (movesBefore[i + length]! - movesBefore[i]! >= LEAST_MOVING * length)
        visit(hashes[i]!, i, i + length);
  }
}

function ngramsOfLine(notes: Notes, grid: Grid): Uint32Array {
  const ngrams: number[] = [];
  eachNgram(stepsOf(notes, grid), (hash) => ngrams.push(hash));
  return Uint32Array.from(ngrams);
}

function ngramsOfTexture({ piece, grid }: Song): Uint32Array {
  const parts = pitchedParts(piece).length ? pitchedParts(piece) : piece.parts;
  const struck = new Float64Array(parts.reduce((sum, { notes }) => sum + notes.length, 0));
  const start = Math.min(...parts.map(({ notes }) => musicalTime(grid, notes.onset[0]!)));
  let count = 0;
  for (const { onset, pitch } of parts.map(({ notes }) => notes)) {
    for (let i = 0; i < onset.length; i++) {
      struck[count++] = 128 * Math.round(12 * (musicalTime(grid, onset[i]!) - start)) + pitch[i]!;
    }
  }
  struck.sort();
  const codes: number[] = [];
  for (let i = 0, time = 0, gap = 0, bass = struck[0]! % 128; i < struck.length; ) {
    const [now, lowest] = [Math.floor(struck[i]! / 128), struck[i]! % 128];
    const latest = gapClass(((now - time) * TICKS) / 12);
    let code = codes.length > 1 ? latest - gap : 0;
    for (; Math.floor(struck[i]! / 128) === now; i++) {
      if (struck[i] !== struck[i - 1]) code = scramble(code + (struck[i]! % 128) - bass + 256);
    }
    codes.push(code);
    [time, gap, bass] = [now, latest, lowest];
  }
  // Too few chords make one shorter n-gram.
  return ngramHashes(codes, Math.min(Math.max(codes.length, 1), STEPS.chords));
}

export const sketchOf = (song: Song): Sketch => ({
  lines: song.melody.lines.map(({ notes }, line) =>
    sampleOf(ngramsOfLine(notes, song.grid), line ? SAMPLED.line : SAMPLED.melody),
  ),
  texture: sampleOf(ngramsOfTexture(song), SAMPLED.texture),
});
