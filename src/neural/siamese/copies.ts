// MPD-S's four ways of making a plagiarised copy, and two disguises that it leaves out.

import { type Random, randomIndex, shuffled } from "../../base/random.ts";
import type { Quarters } from "../../music/notes.ts";
import { barIndex, type PlainNote, WINDOW_QUARTERS, type Window } from "./windows.ts";

export const GENERATORS = ["remove", "reverse", "switch", "transfer"] as const;
export type Generator = (typeof GENERATORS)[number];

/** The generators take turns. */
export const generatorOf = (copy: number): Generator => GENERATORS[copy % GENERATORS.length]!;

/** The share of the notes that a copy changes, unless another is asked for. */
export const HEADLINE_STRENGTH = 0.25;

type Notes = readonly PlainNote[];
type BarOf = (onset: Quarters) => number;
type Change = (notes: Notes, count: number, random: Random, barOf: BarOf) => Notes;

const withPitches = (notes: Notes, pitches: readonly number[]): Notes =>
  notes.map(([onset, duration], i) => [onset, duration, pitches[i]!]);

function exchanged(notes: Notes, pairs: readonly (readonly [number, number])[]): Notes {
  const pitches = notes.map((note) => note[2]);
  for (const [a, b] of pairs) [pitches[a], pitches[b]] = [pitches[b]!, pitches[a]!];
  return withPitches(notes, pitches);
}

const pairCount = (count: number) => Math.max(Math.round(count / 2), 1);

const changes: Record<Generator, Change> = {
  /** Notes become rests, so that later notes keep their place. */
  remove(notes, count, random) {
    const gone = new Set(shuffled([...notes.keys()], random).slice(0, count));
    return gone.size < notes.length ? notes.filter((_, i) => !gone.has(i)) : notes.slice(0, 1);
  },

  /** A stretch of notes and the rests between them is played backwards. */
  reverse(notes, count, random) {
    const length = Math.max(count, 2);
    const first = randomIndex(random, notes.length - length + 1);
    const stretch = notes.slice(first, first + length);
    const mirror = stretch[0]![0] + stretch.at(-1)![0] + stretch.at(-1)![1];
    const turned = stretch.map(
      ([at, lasts, pitch]) => [mirror - at - lasts, lasts, pitch] as const,
    );
    return notes.toSpliced(first, length, ...turned.reverse());
  },

  /** Pairs of notes that differ in pitch exchange their pitches. */
  switch(notes, count, random) {
    const free = shuffled([...notes.keys()], random);
    const pairs: [number, number][] = [];
    while (pairs.length < pairCount(count) && free.length) {
      const one = free.pop()!;
      const other = free.findIndex((i) => notes[i]![2] !== notes[one]![2]);
      if (other >= 0) pairs.push([one, free.splice(other, 1)[0]!]);
    }
    return exchanged(notes, pairs);
  },

  /** A run of pitches moves to other bars, and the pitches there take its place. */
  transfer(notes, count, random, barOf) {
    const length = Math.min(pairCount(count), notes.length >> 1);
    const starts = shuffled([...Array(notes.length - length + 1).keys()], random);
    const barOfNote = (i: number) => barOf(notes[i]![0]);
    const pairsFrom = (a: number, b: number) =>
      Array.from({ length }, (_, i) => [a + i, b + i] as const);
    const moves = (a: number, b: number) =>
      Math.abs(a - b) >= length &&
      barOfNote(a) !== barOfNote(b) &&
      pairsFrom(a, b).some(([i, j]) => notes[i]![2] !== notes[j]![2]);
    for (const a of starts) {
      const b = starts.findLast((other) => moves(a, other));
      if (b !== undefined) return exchanged(notes, pairsFrom(a, b));
    }
    return notes;
  },
};

/** A copy in which `strength` (0 to 1) of the notes are changed: at least one, where any can be. */
export function plagiarise(
  notes: Notes,
  generator: Generator,
  strength: number,
  random: Random,
  barOf: BarOf = barIndex,
): Notes {
  if (notes.length < 2 || strength === 0) return notes;
  const count = Math.max(Math.round(strength * notes.length), 1);
  return changes[generator](notes, count, random, barOf);
}

export const transposed = (notes: Notes, semitones: number): Notes =>
  notes.map(([onset, duration, pitch]) => [onset, duration, pitch + semitones]);

/** Up or down by one to six semitones, within MIDI's range where the notes allow it. */
export function inAnotherKey(notes: Notes, random: Random): Notes {
  const fits = (shift: number) => notes.every(([, , p]) => p + shift >= 0 && p + shift < 128);
  const shifts = shuffled([-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5, 6], random);
  return transposed(notes, shifts.find(fits) ?? 0);
}

/** Bars 5 to 8, then bars 1 to 4. */
export function halvesExchanged(window: Window): Window {
  const half = WINDOW_QUARTERS / 2;
  const isEarly = ([onset]: PlainNote) => barIndex(onset) < barIndex(half);
  const late = window.filter((note) => !isEarly(note));
  return [
    ...late.map(([at, lasts, pitch]) => [Math.max(at - half, 0), lasts, pitch] as const),
    ...window
      .filter(isEarly)
      .map(([at, lasts, pitch]) => [at + half, Math.min(lasts, half - at), pitch] as const),
  ];
}
