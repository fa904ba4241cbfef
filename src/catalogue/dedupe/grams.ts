// Figures too long to be shared by chance, which tell versions of a song from other songs.
import { contourOf, gapClass, paceTo, pitchClass, TICKS } from "../../match/contour.ts";
import { type Grid, musicalTime } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { pitchedParts } from "../../music/piece.ts";
import { scramble } from "../../music/random.ts";
import type { Song } from "../../music/song.ts";

/** Steps in a gram: of intervals with their rhythm, of intervals alone, and of whole chords. */
const STEPS = { exact: 5, intervals: 8, chords: 6 };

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
export interface LineGrams {
  readonly exact: number[];
  readonly intervals: number[];
  readonly all: Set<number>;
}

export function gramsOf(notes: Notes, grid: Grid): LineGrams {
  const contour = contourOf(notes, grid);
  const steps = contour.pitch.slice(1).map((pitch, i) => pitchClass(pitch - contour.pitch[i]!));
  const exact = runsOf(
    steps.map((step, i) => step + 12 * paceTo(contour, i + 1)),
    STEPS.exact,
  );
  const intervals = runsOf(steps, STEPS.intervals);
  return { exact, intervals, all: new Set(exact.concat(intervals)) };
}

/** The share of a line's notes that lie in a gram which the other line has too. */
export function coverage({ exact, intervals }: LineGrams, other: LineGrams): number {
  let [covered, until] = [0, -1];
  for (let i = 0; i <= exact.length + STEPS.exact - 1; i++) {
    if (other.all.has(exact[i]!)) until = Math.max(until, i + STEPS.exact);
    if (other.all.has(intervals[i]!)) until = Math.max(until, i + STEPS.intervals);
    if (i <= until) covered++;
  }
  return covered / (exact.length + STEPS.exact);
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
