// A bar is the set of its (onset, pitch) pairs, all pitched parts merged and durations ignored.

import { scramble } from "../base/random.ts";
import { EARLY, type Grid, musicalTime } from "../music/grid.ts";
import type { Notes } from "../music/notes.ts";

/** Sets of notes, end to end. A note is its onset in twelfths of a quarter × 128, plus its pitch. */
export interface BarSets {
  /** Set i is `notes` from `starts[i]` up to `starts[i + 1]`, ascending. */
  readonly starts: Int32Array;
  readonly notes: Int32Array;
}

/** A song's bars that have notes. */
export interface Bars extends BarSets {
  /** Each one's number; a pickup is 0. */
  readonly numbers: Int32Array;
}

export const barNote = (twelfths: number, pitch: number): number => twelfths * 128 + pitch;
export const countOf = ({ starts }: BarSets): number => starts.length - 1;
export const sizeOf = ({ starts }: BarSets, i: number): number => starts[i + 1]! - starts[i]!;
export const setAt = ({ starts, notes }: BarSets, i: number): Int32Array =>
  notes.subarray(starts[i], starts[i + 1]);

/** Sets from lists of notes, each ascending and without repeats. */
export function setsFrom(lists: readonly ArrayLike<number>[]): BarSets {
  const starts = new Int32Array(lists.length + 1);
  for (const [i, { length }] of lists.entries()) starts[i + 1] = starts[i]! + length;
  const notes = new Int32Array(starts[lists.length]!);
  for (const [i, list] of lists.entries()) notes.set(list, starts[i]);
  return { starts, notes };
}

/** A pickup is measured from where its bar would have begun. */
function pickupStart(grid: Grid, firstOnset: number): number {
  const [first = 0, second] = [...grid.downbeats.subarray(0, 2)].map((time) =>
    musicalTime(grid, time),
  );
  const length = Math.max(Math.round(12 * (second === undefined ? 4 : second - first)), 1) / 12;
  return first - length * Math.ceil((first - musicalTime(grid, firstOnset) - EARLY) / length);
}

/** `steps` rounds onsets to that many a quarter, counted from the downbeat, before all else. */
export function barsOf(parts: readonly { notes: Notes }[], grid: Grid, steps?: number): Bars {
  const { downbeats } = grid;
  const origins = [
    pickupStart(grid, Math.min(...parts.map(({ notes }) => notes.onset[0] ?? Infinity))),
    ...downbeats.map((time) => musicalTime(grid, time)),
  ];
  // A counting sort by bar; `ends` first counts each bar's notes, then marks where the next one goes.
  const total = parts.reduce((sum, { notes }) => sum + notes.length, 0);
  const found = new Int32Array(3 * total);
  const ends = new Int32Array(origins.length + 1);
  const early = steps ? 0.5 / steps : EARLY;
  let count = 0;
  for (const { notes } of parts) {
    for (let i = 0, bar = 0; i < notes.length; i++) {
      const time = musicalTime(grid, notes.onset[i]!);
      while (bar < downbeats.length && origins[bar + 1]! <= time + early) bar++;
      const offset = time - origins[bar]!;
      const twelfths = Math.round(12 * (steps ? Math.round(offset * steps) / steps : offset));
      found[total + count] = barNote(Math.max(twelfths, 0), notes.pitch[i]!);
      found[2 * total + count++] = bar;
      ends[bar + 1]!++;
    }
  }
  for (let bar = 1; bar < ends.length; bar++) ends[bar]! += ends[bar - 1]!;
  for (let i = 0; i < total; i++) found[ends[found[2 * total + i]!]!++] = found[total + i]!;

  const numbers: number[] = [];
  const starts = [0];
  let kept = 0;
  for (let bar = 0, from = 0; bar < origins.length; from = ends[bar++]!) {
    if (ends[bar] === from) continue;
    sortRange(found, from, ends[bar]!);
    for (let i = from, last = -1; i < ends[bar]!; last = found[i++]!) {
      if (found[i] !== last) found[kept++] = found[i]!;
    }
    numbers.push(bar);
    starts.push(kept);
  }
  return {
    numbers: Int32Array.from(numbers),
    starts: Int32Array.from(starts),
    notes: found.slice(0, kept),
  };
}

/** By insertion where the range is short, which is several times quicker than the built-in sort. */
function sortRange(values: Int32Array, from: number, to: number): void {
  if (to - from > 64) values.subarray(from, to).sort();
  for (let i = from + 1; i < to; i++) {
    const value = values[i]!;
    let at = i;
    for (; at > from && values[at - 1]! > value; at--) values[at] = values[at - 1]!;
    values[at] = value;
  }
}

/** The bars that `keep` accepts, by index. */
export function someBars(bars: Bars, keep: (i: number) => boolean): Bars {
  const kept = [...bars.numbers.keys()].filter(keep);
  if (kept.length === bars.numbers.length) return bars;
  return {
    ...setsFrom(kept.map((i) => setAt(bars, i))),
    numbers: Int32Array.from(kept, (i) => bars.numbers[i]!),
  };
}

/** 53 bits that stand for a set's shape, the same in every key. */
export function shapeOf({ starts, notes }: BarSets, i: number): number {
  const first = notes[starts[i]!]! & 127;
  let low = 0;
  let high = 0;
  for (let n = starts[i]!; n < starts[i + 1]!; n++) {
    low = scramble(low + notes[n]! - first + 0x3779b9);
    high = (Math.imul(high, 0x01000193) + low) | 0;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

/** How many notes two sets share. */
export function sharedNotes(a: BarSets, i: number, b: BarSets, j: number): number {
  let shared = 0;
  for (let x = a.starts[i]!, y = b.starts[j]!; x < a.starts[i + 1]! && y < b.starts[j + 1]!; ) {
    const order = a.notes[x]! - b.notes[y]!;
    if (order === 0) shared++;
    if (order <= 0) x++;
    if (order >= 0) y++;
  }
  return shared;
}

export function jaccard(a: BarSets, i: number, b: BarSets, j: number): number {
  const shared = sharedNotes(a, i, b, j);
  return shared / (sizeOf(a, i) + sizeOf(b, j) - shared);
}

/** An inverted index: for each note, the sets that hold it. */
export function holdersOf(sets: BarSets): Map<number, number[]> {
  const holders = new Map<number, number[]>();
  for (let i = 0; i < countOf(sets); i++) {
    for (const note of setAt(sets, i)) if (!holders.get(note)?.push(i)) holders.set(note, [i]);
  }
  return holders;
}
