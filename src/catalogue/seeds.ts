// Seeds: short n-grams of a song's lines, hashed, that do not change with key, octave or tempo.

import { scramble } from "../base/random.ts";
import type { Query } from "../match/method.ts";
import { MOTION, motionOf } from "../match/prepare/habits.ts";
import {
  leapTo,
  paceTo,
  pitchClass,
  type QuantisedLine,
  quantise,
} from "../match/prepare/quantise.ts";

export const MOTION_UNIT = 1 / 32;

/** Distinct seeds, each with its first place in a song. */
export interface Placed {
  readonly hashes: Uint32Array;
  readonly places: Uint16Array;
}

/** Those of a song's lines. A place is the note that ends the seed, counted through all the lines. */
export interface Seeds extends Placed {
  /** The `MOTION` of its first line, in units of `MOTION_UNIT`. */
  readonly motion: Uint8Array;
  /** The seeds of other methods than melody. See `asFurtherSeed`. */
  readonly further?: readonly Placed[];
}

/** How many steps each kind of seed spans. */
export const SEED_STEPS = {
  /** Intervals and rhythm. */
  exact: 3,
  intervals: 5,
  /** Intervals and rhythm roughly, as a turn from major to minor leaves them. */
  shape: 4,
  /** Intervals, with repeated notes as one. */
  outline: 5,
  rhythm: 7,
  /** Intervals and gaps between the notes on a beat, which ornaments leave alone. */
  beats: 3,
  strongBeats: 3,
};
const KINDS = Object.values(SEED_STEPS);
const [EXACT, INTERVALS, SHAPE, OUTLINE, RHYTHM, BEATS, STRONG_BEATS] = [0, 1, 2, 3, 4, 5, 6];

/** A seed's low bits count its kind from 1, so that no seed is 0. */
const KIND_BITS = 7;
export const kindOf = (hash: number): number => (hash & KIND_BITS) - 1;

/** A hash of 28 bits as a seed of another method. Its low bits are those of no kind and no medium. */
export const asFurtherSeed = (hash: number): number => ((hash << 4) | 8) >>> 0;

/** Each work that is not `written` has one of these, so that an index can list them. */
export const MEDIUM_SEEDS = { unpitched: 16, recording: 32 };
/** A recording in which no tune is heard has this one too. */
export const TUNELESS_SEED = 48;

/** The seed by which identical works find each other. See `contentOf`. */
export const contentSeed = (content: string): number =>
  asFurtherSeed(
    [...content].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), 0),
  );

/** Semitones as steps of a scale. */
const ROUGH = [0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4];

/** A set of seeds that is used again for each song. */
let slots = new Uint32Array(0);
let hashes = new Uint32Array(0);
let places = new Uint16Array(0);
let count = 0;
let mask = 0;

function begin(notes: number): void {
  const size = 16 << Math.ceil(Math.log2(notes + 1));
  if (slots.length < size) {
    [slots, hashes, places] = [new Uint32Array(size), new Uint32Array(size), new Uint16Array(size)];
  }
  slots.fill(0, 0, size);
  mask = size - 1;
  count = 0;
}

/** For each kind, its latest codes in a ring, and how many there have been. */
const RING = 8;
const codes = new Int32Array(KINDS.length * RING);
const lengths = new Int32Array(KINDS.length);

/** Takes a further step of one kind, and adds the seed that it completes. */
function step(kind: number, code: number, place: number): void {
  codes[kind * RING + (lengths[kind]!++ % RING)] = code;
  const end = lengths[kind]!;
  const first = end - KINDS[kind]!;
  if (first < 0) return;
  let mixed = kind;
  for (let k = first; k < end; k++) {
    mixed = Math.imul(mixed + codes[kind * RING + (k % RING)]! + 1, 0x9e3779b1) ^ (mixed >>> 15);
  }
  const hash = ((scramble(mixed) & ~KIND_BITS) | (kind + 1)) >>> 0;
  let slot = (hash >>> 3) & mask;
  for (; slots[slot]; slot = (slot + 1) & mask) if (slots[slot] === hash) return;
  slots[slot] = hashes[count] = hash;
  places[count++] = place;
}

function addLine(quantised: QuantisedLine, first: number, ignored?: ReadonlySet<number>): void {
  const { pitch, time, accent } = quantised;
  const across = (from: number, to: number) =>
    pitchClass(pitch[to]! - pitch[from]!) + 12 * (time[to]! - time[from]!);
  let [beat, strongBeat] = [-1, -1];
  lengths.fill(0);
  for (let i = 0; i < quantised.length; i++) {
    const place = first + i;
    if (ignored?.has(quantised.index[i]!)) {
      lengths.fill(0);
      continue;
    }
    if (i > 0) {
      const interval = pitchClass(pitch[i]! - pitch[i - 1]!);
      const leap = leapTo(quantised, i);
      const pace = paceTo(quantised, i);
      step(EXACT, interval + 12 * pace, place);
      step(INTERVALS, interval, place);
      step(SHAPE, Math.sign(leap) * ROUGH[Math.abs(leap)]! + 9 * Math.sign(pace), place);
      if (interval) step(OUTLINE, interval, place);
      step(RHYTHM, pace, place);
    }
    if (accent[i]! > 1) continue;
    if (beat >= 0) step(BEATS, across(beat, i), place);
    beat = i;
    if (accent[i]! > 0) continue;
    if (strongBeat >= 0) step(STRONG_BEATS, across(strongBeat, i), place);
    strongBeat = i;
  }
}

/** In the order of their places. Notes that a query ignores give none. */
export function seedsOf({
  melody,
  grid,
  ignored,
}: Pick<Query, "melody" | "grid" | "ignored">): Seeds {
  // The notes that were heard in a recording are too unsure to be seeds.
  const lines = grid.barless ? [] : melody.lines;
  begin(lines.reduce((sum, { notes }) => sum + notes.length, 0));
  let first = 0;
  let motion: number[] | undefined;
  for (const [line, { notes }] of lines.entries()) {
    const quantised = quantise(notes, grid);
    if (notes.length) motion ??= motionOf(quantised);
    addLine(quantised, first, ignored?.[line]);
    first += notes.length;
  }
  return {
    hashes: hashes.slice(0, count),
    places: places.slice(0, count),
    motion: Uint8Array.from(MOTION, (_, k) =>
      Math.min(Math.round((motion?.[k] ?? 0) / MOTION_UNIT), 255),
    ),
  };
}
