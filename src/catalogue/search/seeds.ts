// Seeds: short figures of a song's lines, hashed, that do not change with key, octave or tempo.
// They are part of a catalogue's format, and rest on nothing that is fitted.
import { type Contour, contourOf, leapTo, paceTo, pitchClass } from "../../match/contour.ts";
import type { Query } from "../../match/method.ts";
import { scramble } from "../../music/random.ts";

/** Each distinct seed of a song, and the note that first ends it, counted through all its lines. */
export interface Seeds {
  readonly hashes: Uint32Array;
  readonly places: Uint16Array;
}

const env = (name: string, value: number) => Number(process.env[name] ?? value);
/** The kinds of seed, each with the steps that it spans. A seed's low bits tell its kind. */
const STEPS = {
  /** Intervals and rhythm. */
  exact: env("S0", 3),
  /** Intervals alone. */
  intervals: env("S1", 5),
  /** Rhythm, and intervals roughly, as a turn from major to minor leaves them. */
  shape: env("S2", 5),
  /** Intervals, with repeated notes as one. */
  outline: env("S3", 5),
  /** Intervals and gaps between notes on the beat, which ornaments leave alone. */
  frame: env("S4", 4),
  rhythm: env("S5", 0),
  rough: env("S6", 0),
};
const KIND_BITS = 7;
export const kindOf = (hash: number): number => hash & KIND_BITS;

/** Semitones as steps of a scale. */
const ROUGH = [0, 1, 1, 2, 2, 3, 3, 3, 4, 4, 4, 4, 4];

/** A set of seeds that is used again for each song. */
let slots = new Uint32Array(0);
let hashes = new Uint32Array(0);
let places = new Uint16Array(0);
let count = 0;
let mask = 0;

function begin(notes: number): void {
  const size = 32 << Math.ceil(Math.log2(notes + 1));
  if (slots.length < size) {
    [slots, hashes, places] = [new Uint32Array(size), new Uint32Array(size), new Uint16Array(size)];
  }
  slots.fill(0, 0, size);
  mask = size - 1;
  count = 0;
}

/** Adds the seed of the last `steps` codes, if there are so many. */
function add(kind: number, codes: number[], steps: number, place: number): void {
  if (codes.length < steps || !steps) return;
  let mixed = kind;
  for (let k = codes.length - steps; k < codes.length; k++) {
    mixed = Math.imul(mixed + codes[k]! + 1, 0x9e3779b1) ^ (mixed >>> 15);
  }
  const hash = ((scramble(mixed) & ~KIND_BITS) | (kind + 1)) >>> 0;
  let slot = (hash >>> 3) & mask;
  for (; slots[slot]; slot = (slot + 1) & mask) if (slots[slot] === hash) return;
  slots[slot] = hashes[count] = hash;
  places[count++] = place;
}

function addLine(contour: Contour, first: number, ignored?: ReadonlySet<number>): void {
  const { pitch, time, accent } = contour;
  const all: number[][] = [[], [], [], [], [], [], []];
  const [exact, intervals, shape, outline, frame, rhythm, rough] = all as [
    number[],
    number[],
    number[],
    number[],
    number[],
    number[],
    number[],
  ];
  let onBeat = -1;
  for (let i = 1; i < contour.length; i++) {
    if (ignored?.has(contour.index[i]!)) {
      for (const codes of all) codes.length = 0;
      continue;
    }
    const place = first + i;
    const interval = pitchClass(pitch[i]! - pitch[i - 1]!);
    const leap = leapTo(contour, i);
    const pace = paceTo(contour, i);
    exact.push(interval + 12 * (pace + 8));
    add(0, exact, STEPS.exact, place);
    intervals.push(interval);
    add(1, intervals, STEPS.intervals, place);
    shape.push(
      Math.sign(leap) * ROUGH[Math.abs(leap)]! + 4 + 9 * (envP ? pace + 8 : Math.sign(pace) + 1),
    );
    add(2, shape, STEPS.shape, place);
    rhythm.push(pace + 8);
    add(5, rhythm, STEPS.rhythm, place);
    rough.push(Math.sign(leap) * ROUGH[Math.abs(leap)]! + 4);
    add(6, rough, STEPS.rough, place);
    if (interval) {
      outline.push(interval);
      add(3, outline, STEPS.outline, place);
    }
    if (accent[i]! > 1) continue;
    if (onBeat >= 0) {
      frame.push(pitchClass(pitch[i]! - pitch[onBeat]!) + 12 * env0 * (time[i]! - time[onBeat]!));
      add(4, frame, STEPS.frame, place);
    }
    onBeat = i;
  }
}
const envP = env("FP", 0);
const env0 = env("FT", 1);

/** In the order of their places. Notes that a query ignores give none. */
export function seedsOf({
  melody,
  grid,
  ignored,
}: Pick<Query, "melody" | "grid" | "ignored">): Seeds {
  begin(notesIn(melody));
  let first = 0;
  for (const [line, { notes }] of melody.lines.entries()) {
    addLine(contourOf(notes, grid), first, ignored?.[line]);
    first += notes.length;
  }
  return { hashes: hashes.slice(0, count), places: places.slice(0, count) };
}

export const notesIn = ({ lines }: Query["melody"]): number =>
  lines.reduce((sum, { notes }) => sum + notes.length, 0);
