// MPD-S's view of a melody: 8-bar windows in which every bar lasts four quarters.
import { barAt, type Grid, musicalTime } from "../../music/grid.ts";
import type { Notes, Quarters } from "../../music/notes.ts";

export type PlainNote = readonly [onset: Quarters, duration: Quarters, pitch: number];

/** One note at a time, in order, within the 32 quarters of a window. */
export type Window = readonly PlainNote[];

export interface PlacedWindow {
  /** Its first bar in the song. */
  readonly bar: number;
  readonly notes: Window;
}

export const WINDOW_BARS = 8;
const WINDOW_STRIDE = 4;
export const BAR_QUARTERS = 4;
export const WINDOW_QUARTERS = WINDOW_BARS * BAR_QUARTERS;
const REST = -1;

/** Times are rounded to twelfths of a quarter, which hold sixteenths and triplets. */
const TICKS = 12;
/** A shorter silence is a player's articulation, and no rest. */
const SHORTEST_REST: Quarters = 0.25;
/** A window is left out of training and of the tables if more of its entries are rests. */
const MOST_RESTS = 0.8;
/** Scaled times that differ by less are the same time. */
const HAIR = 1e-6;

/** The bar of a scaled time, counted from 0. */
export const barIndex = (time: Quarters): number => Math.floor((time + HAIR) / BAR_QUARTERS);

/** The notes with every bar scaled to four quarters. Bar 1 begins at 0, so a pickup is negative. */
export function scaleBars(notes: Notes, grid: Grid): PlainNote[] {
  const starts = Array.from(grid.downbeats, (time) => musicalTime(grid, time));
  const scaled = (time: Quarters): Quarters => {
    // Before the first downbeat and after the last, bars go on as long as the nearest whole one.
    const bar = Math.max(Math.min(barAt(grid, time) - 1, starts.length - 2), 0);
    const length = starts.length > 1 ? starts[bar + 1]! - starts[bar]! : BAR_QUARTERS;
    const ticks = Math.round((musicalTime(grid, time) - starts[bar]!) * TICKS);
    return (bar + ticks / Math.max(Math.round(length * TICKS), 1)) * BAR_QUARTERS;
  };
  const result: PlainNote[] = [];
  for (let i = 0; i < notes.length; i++) {
    const [from, next] = [notes.onset[i]!, notes.onset[i + 1] ?? Infinity];
    const end = from + notes.duration[i]!;
    const onset = scaled(from);
    const until = next === Infinity ? Infinity : scaled(next);
    // A grace note that rounds on to the next note gives way to it.
    if (until - onset < HAIR) continue;
    const ended = musicalTime(grid, next) - musicalTime(grid, end) < SHORTEST_REST - HAIR;
    const to = ended ? until : Math.min(Math.max(scaled(end), onset + 1 / TICKS), until);
    result.push([onset, to - onset, notes.pitch[i]!]);
  }
  return result;
}

/** Every window that begins at bar 1 + a multiple of `stride` and holds a note, those that overhang too. */
export function allWindows(melody: readonly PlainNote[], stride: number): PlacedWindow[] {
  const windows = new Map<number, PlainNote[]>();
  for (const [onset, duration, pitch] of melody) {
    const own = barIndex(onset);
    const earliest = Math.ceil((own - WINDOW_BARS + 1) / stride) * stride;
    for (let first = earliest; first <= own; first += stride) {
      const time = Math.max(onset - first * BAR_QUARTERS, 0);
      if (!windows.has(first + 1)) windows.set(first + 1, []);
      windows.get(first + 1)!.push([time, Math.min(duration, WINDOW_QUARTERS - time), pitch]);
    }
  }
  return [...windows].map(([bar, notes]) => ({ bar, notes }));
}

/** The windows from bar 1 on. A short melody, or an ending that no whole window holds, is padded. */
export function coveringWindows(melody: readonly PlainNote[], stride = WINDOW_STRIDE) {
  const bars = melody.length ? barIndex(melody.at(-1)![0]) + 1 : 0;
  const all = allWindows(melody, stride);
  const reachesFurther = (bar: number) => bar > 1 && bar - stride + WINDOW_BARS <= bars;
  const inside = all.filter(({ bar }) => bar === 1 || reachesFurther(bar));
  return inside.length ? inside : all.slice(-1);
}

/** The paper's pitch vector, and its rhythm vector of gaps between onsets. Barlines divide rests. */
export function vectors(window: Window): { pitches: number[]; rhythm: Quarters[] } {
  const pitches: number[] = [];
  const rhythm: Quarters[] = [];
  let now = 0;
  const restUntil = (time: Quarters) => {
    while (time - now > HAIR) {
      const end = Math.min((barIndex(now) + 1) * BAR_QUARTERS, time);
      pitches.push(REST);
      rhythm.push(end - now);
      now = end;
    }
  };
  for (const [onset, duration, pitch] of window) {
    restUntil(onset);
    pitches.push(pitch);
    rhythm.push(duration);
    now = onset + duration;
  }
  restUntil(WINDOW_QUARTERS);
  return { pitches, rhythm };
}

/** The same text for windows that differ in nothing but rounding. */
export const windowKey = (window: Window): string =>
  window.map((note) => note.map((value) => Math.round(value * 1000))).join(" ");

/** The windows for training and the tables: none that is nearly all rests, and no repeats. */
export function studyWindows(melody: readonly PlainNote[], stride = WINDOW_STRIDE): Window[] {
  const distinct = new Map<string, Window>();
  for (const { notes } of coveringWindows(melody, stride)) {
    const entries = vectors(notes).pitches.length;
    if (entries - notes.length <= MOST_RESTS * entries) distinct.set(windowKey(notes), notes);
  }
  return [...distinct.values()];
}
