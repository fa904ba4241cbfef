// N-grams too long to be shared by chance, which tell versions of a song from other songs.

import { scramble } from "../../base/random.ts";
import { type Grid, musicalTime } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { pitchedParts } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import { gapClass, paceTo, pitchClass, quantise, TICKS } from "../prepare/quantise.ts";
import { furtherSteps } from "./run-length.ts";

/** Steps in a gram: of intervals with their rhythm, of intervals alone, and of whole chords. */
const STEPS = { exact: 5, intervals: 8, chords: 12 };

/** The hash of each run of `steps` codes. Too few codes make one shorter run. */
function runsOf(codes: readonly number[], steps: number): number[] {
  const runs: number[] = [];
  for (let first = 0; first === 0 || first + steps <= codes.length; first++) {
    let hash = steps;
    for (let k = first; k < first + steps && k < codes.length; k++) {
      hash = Math.imul(hash + codes[k]! + 1, 0x9e3779b1) ^ (hash >>> 15);
    }
    // Thirty bits stay small integers in a Set.
    runs.push(scramble(hash) >>> 2);
  }
  return runs;
}

/** The grams that begin at each note of a line. */
interface Grams {
  readonly exact: number[];
  readonly intervals: number[];
  readonly all: Set<number>;
}

/** Stands for a gram in which under this share of the steps move, as in a drone. It matches nothing. */
const STILL = -1;
const LEAST_MOVING = 0.3;

/** Gives a line's grams with so many further steps. */
export type LineGrams = (further?: number) => Grams;

export function gramsOf(notes: Notes, grid: Grid): LineGrams {
  const quantised = quantise(notes, grid);
  const steps = quantised.pitch.slice(1).map((pitch, i) => pitchClass(pitch - quantised.pitch[i]!));
  const timed = steps.map((step, i) => step + 12 * paceTo(quantised, i + 1));
  let moved = 0;
  const movesBefore = [0, ...steps.map((step) => (step ? ++moved : moved))];
  const moving = (codes: number[], length: number) =>
    runsOf(codes, length).map((gram, i) =>
      (movesBefore[i + length] ?? 0) - movesBefore[i]! >= LEAST_MOVING * length ? gram : STILL,
    );
  const made: Grams[] = [];
  return (further = 0) => {
    if (made[further]) return made[further];
    const exact = moving(timed, STEPS.exact + further);
    const intervals = moving(steps, STEPS.intervals + further);
    const all = new Set(exact.concat(intervals));
    all.delete(STILL);
    made[further] = { exact, intervals, all };
    return made[further];
  };
}

/** The share of a line's notes, drones aside, that lie in a gram which the other line has too. */
export function coverage(line: LineGrams, other: LineGrams): number {
  const further = furtherSteps(other().exact.length);
  const { exact, intervals } = line(further);
  const { all } = other(further);
  let [covered, missed, until] = [0, 0, -1];
  for (let i = 0; i < exact.length + STEPS.exact + further; i++) {
    if (all.has(exact[i]!)) until = Math.max(until, i + STEPS.exact + further);
    if (all.has(intervals[i]!)) until = Math.max(until, i + STEPS.intervals + further);
    if (i <= until) covered++;
    else if (exact[i] !== STILL) missed++;
  }
  return covered / (covered + missed);
}

/** Grams of all the pitched notes together, which do not depend on parts or on finding the tune. */
export function textureOf({ piece, grid }: Song): number[] {
  const parts = pitchedParts(piece);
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
  return runsOf(codes, STEPS.chords);
}

/** The `size` least distinct hashes: a sample that two sets draw alike. */
export function sketchOf(hashes: Iterable<number>, size: number): Uint32Array {
  const sorted = Uint32Array.from(hashes).sort();
  let count = 0;
  for (let i = 0; i < sorted.length && count < size; i++) {
    if (!count || sorted[i] !== sorted[count - 1]) sorted[count++] = sorted[i]!;
  }
  return sorted.slice(0, count);
}

/** Estimates the Jaccard index of two sets from sketches of one `size`. */
export function resemblance(a: Uint32Array, b: Uint32Array, size: number): number {
  let [i, j, shared, seen] = [0, 0, 0, 0];
  for (; seen < size && (i < a.length || j < b.length); seen++) {
    const [x, y] = [a[i] ?? Infinity, b[j] ?? Infinity];
    if (x === y) shared++;
    if (x <= y) i++;
    if (y <= x) j++;
  }
  return shared / seen;
}
