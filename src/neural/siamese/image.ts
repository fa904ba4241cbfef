// A window as a network sees it: the paper's piano roll, or a smaller one that no key can change.
import { type HostTensor, sizeOf } from "../tensor.ts";
import { WINDOW_QUARTERS, type Window } from "./windows.ts";

export const IMAGE = { height: 128, width: 320 };

export type View = "paper" | "centred";

/** The lit pixels of the paper's image, as row × width + column. The highest pitch is row 0. */
export function litPixels(window: Window): number[] {
  const columnAt = (time: number) => Math.round((time * IMAGE.width) / WINDOW_QUARTERS);
  const pixels = new Set<number>();
  for (const [onset, duration, pitch] of window) {
    const from = Math.min(columnAt(onset), IMAGE.width - 1);
    const to = Math.min(Math.max(columnAt(onset + duration), from + 1), IMAGE.width);
    for (let x = from; x < to; x++) pixels.add((IMAGE.height - 1 - pitch) * IMAGE.width + x);
  }
  return [...pixels];
}

/** The centred roll has a column for each sixteenth, and a row for each half of a spread. */
const ROLL = { rows: 12, columns: 128, rowsInSpread: 2 };
/** Blocks of its pixels become the channels of one, since wide matrix products run fastest. */
const CELL = { rows: 3, columns: 4 };
/** Where notes begin, and where they sound. */
const PLANE = { onset: 0, held: 1, count: 2 };
const CELLS_ACROSS = ROLL.columns / CELL.columns;
const CHANNELS = CELL.rows * CELL.columns * PLANE.count;
/** In semitones. It keeps a tune of two neighbouring notes from being blown up to fill the roll. */
const LEAST_SPREAD = 2;

export const VIEW_SHAPES: Record<View, readonly number[]> = {
  paper: [IMAGE.height, IMAGE.width, 1],
  centred: [ROLL.rows / CELL.rows, CELLS_ACROSS, CHANNELS],
};

/**
 * Each pitch as its distance from the mean, in spreads. Dividing by the spread matters: when notes
 * are removed from a tune of wide leaps, its mean moves by several semitones, but by few spreads.
 */
function standardPitches(window: Window): number[] {
  const total = window.reduce((sum, note) => sum + note[2], 0);
  // Whole numbers until the last division, so that every key gives the very same result.
  const offsets = window.map((note) => (note[2] * window.length - total) / window.length);
  const variance = offsets.reduce((sum, offset) => sum + offset ** 2, 0) / window.length;
  return offsets.map((offset) => offset / Math.sqrt(variance + LEAST_SPREAD ** 2));
}

/** Ink is shared between neighbouring rows and columns, so that a small move is a small change. */
function drawCentred(window: Window, image: Float32Array): void {
  const put = (row: number, column: number, plane: number, ink: number) => {
    const cell = Math.floor(row / CELL.rows) * CELLS_ACROSS + Math.floor(column / CELL.columns);
    const within = (row % CELL.rows) * CELL.columns + (column % CELL.columns);
    if (column < ROLL.columns) image[cell * CHANNELS + within * PLANE.count + plane]! += ink;
  };
  const pitches = standardPitches(window);
  for (const [i, [onset, duration]] of window.entries()) {
    const unbounded = pitches[i]! * ROLL.rowsInSpread + (ROLL.rows - 1) / 2;
    const height = Math.min(Math.max(unbounded, 0), ROLL.rows - 1);
    const row = Math.min(Math.floor(height), ROLL.rows - 2);
    const paint = (column: number, plane: number, ink: number) => {
      put(row, column, plane, ink * (row + 1 - height));
      put(row + 1, column, plane, ink * (height - row));
    };
    const from = (Math.max(onset, 0) * ROLL.columns) / WINDOW_QUARTERS;
    const to = ((onset + duration) * ROLL.columns) / WINDOW_QUARTERS;
    const first = Math.floor(from);
    paint(first, PLANE.onset, first + 1 - from);
    paint(first + 1, PLANE.onset, from - first);
    for (let x = first; x < to; x++) {
      paint(x, PLANE.held, (Math.min(to, x + 1) - Math.max(from, x)) / 2);
    }
  }
}

/** A batch of `count` images; those beyond the windows are blank. */
export function draw(windows: readonly Window[], view: View, count = windows.length): HostTensor {
  const size = sizeOf(VIEW_SHAPES[view]);
  const data = new Float32Array(count * size);
  for (const [i, window] of windows.entries()) {
    const image = data.subarray(i * size, (i + 1) * size);
    if (view === "centred") drawCentred(window, image);
    else for (const pixel of litPixels(window)) image[pixel] = 1;
  }
  return { shape: [count, ...VIEW_SHAPES[view]], data };
}
