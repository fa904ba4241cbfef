/** Where a piece's weight falls, by the file's own clock: one quick pass over the notes. */
import type { Quarters } from "../notes.ts";
import { lastOnset, type Piece } from "../piece.ts";
import { FRAME, isCrash, isKick } from "./frames.ts";

const PLACES = 96;
const HALF = PLACES / 2;
const COSINES = Array.from({ length: PLACES }, (_, i) => Math.cos((2 * Math.PI * i) / PLACES));
const SUBDIVISIONS = [4, 2, 1, 3, 6, 8, 12];
/** The length of the mean onset, as a unit vector, above which the music follows the file's clock. */
const CLICKED = 0.22;
/** Fewer onsets than this show no tempo of their own. */
const LEAST_NOTES = 32;
/** The places on either side that count towards a peak. */
const REACH = 5;
const TAPER = Array.from({ length: 2 * REACH + 1 }, (_, i) => 1 - ((i - REACH) / (REACH + 1)) ** 2);
/** One note in this many is enough for a mean pitch. A prime, so as to visit each voice of chords. */
const SAMPLED = 7;

export interface Accents {
  /** Summed by the nearest of `steps` a quarter. */
  readonly byStep: Float32Array;
  /** Summed by place in the quarter. */
  readonly byPlace: Float64Array;
  readonly notes: number;
}

/** Long and low notes weigh most, and of the drums, the kick and the crash. */
export function accentsOf(piece: Piece, steps = 1 / FRAME): Accents {
  const byStep = new Float32Array(Math.ceil(lastOnset(piece) * steps) + 2);
  const byPlace = new Float64Array(PLACES);
  const low = meanPitch(piece) - 7;
  let count = 0;
  for (const { notes, drums } of piece.parts) {
    const { onset, duration, pitch, length } = notes;
    for (let i = 0; i < length; i++) {
      const key = pitch[i]!;
      let accent = 0.25;
      if (!drums) accent = Math.min(duration[i]!, 3) * (key < low ? 2 : 1) + 0.125;
      else if (isKick(key) || isCrash(key)) accent = 1;
      byStep[(onset[i]! * steps + 0.5) | 0]! += accent;
      byPlace[((onset[i]! * PLACES + 0.5) | 0) % PLACES]! += accent;
    }
    count += length;
  }
  return { byStep, byPlace, notes: count };
}

function meanPitch({ parts }: Piece): number {
  let sum = 0;
  let count = 0;
  for (const { notes, drums } of parts) {
    if (drums) continue;
    const { pitch, length } = notes;
    for (let i = 0; i < length; i += SAMPLED) {
      sum += pitch[i]!;
      count++;
    }
  }
  return sum / count;
}

/** Whether the onsets gather at some division of the file's quarter. */
export function followsClick({ byPlace, notes }: Accents): boolean {
  let total = 0;
  for (let place = 0; place < PLACES; place++) total += byPlace[place]!;
  const gathers = (division: number) => {
    let x = 0;
    let y = 0;
    for (let place = 0; place < PLACES; place++) {
      x += byPlace[place]! * COSINES[(division * place) % PLACES]!;
      y += byPlace[place]! * COSINES[(division * place + PLACES / 4) % PLACES]!;
    }
    return Math.hypot(x, y) / total > Math.min(CLICKED + 1 / Math.sqrt(notes), 0.5);
  };
  return notes < LEAST_NOTES || SUBDIVISIONS.some(gathers);
}

/** How far the music's eighth notes lie from the file's: at most a sixteenth, either way. */
export interface Phase {
  readonly offset: Quarters;
  /** The weight on the file's own eighths, as a share of that on these. */
  readonly written: number;
}

export function phaseOf({ byPlace }: Accents): Phase {
  const near = new Float64Array(PLACES);
  for (let place = 0; place < PLACES; place++) {
    const accent = byPlace[place]!;
    if (!accent) continue;
    for (let i = 0; i < TAPER.length; i++)
      near[(place + i + PLACES - REACH) % PLACES]! += accent * TAPER[i]!;
  }
  let peak = 0;
  for (let place = 0; place < HALF; place++) {
    const beat = Math.max(near[place]!, near[place + HALF]!);
    near[place] = beat + Math.min(near[place]!, near[place + HALF]!) / 2;
    if (near[place]! > near[peak]!) peak = place;
  }
  let moment = 0;
  let mass = 0;
  for (let by = -REACH; by <= REACH; by++) {
    const place = (peak + by + HALF) % HALF;
    const accent = byPlace[place]! + byPlace[place + HALF]!;
    moment += by * accent;
    mass += accent;
  }
  const offset = (peak + moment / mass) / PLACES;
  return { offset: offset > FRAME / 2 ? offset - FRAME : offset, written: near[0]! / near[peak]! };
}
