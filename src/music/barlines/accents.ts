/** Where a piece's weight falls, by the file's own clock: one quick pass over the notes. */
import type { Quarters } from "../notes.ts";
import { lastOnset, type Piece } from "../piece.ts";
import { FRAME, isCrash, isKick } from "./frames.ts";

const PLACES = 96;
const COSINES = Array.from({ length: PLACES }, (_, i) => Math.cos((2 * Math.PI * i) / PLACES));
const SUBDIVISIONS = [4, 2, 1, 3, 6, 8, 12];
/** The length of the mean onset, as a unit vector, above which the music follows the file's clock. */
const CLICKED = 0.22;
/** Fewer onsets than this show no tempo of their own. */
const LEAST_NOTES = 32;
/** The places on either side that count towards a peak. */
const REACH = 5;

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
    for (let i = 0; i < length; i++) sum += pitch[i]!;
    count += length;
  }
  return sum / count;
}

/** Whether the onsets gather at some division of the file's quarter. */
export function followsClick({ byPlace, notes }: Accents): boolean {
  const total = byPlace.reduce((sum, accent) => sum + accent, 0);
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
  const at = (place: number) => byPlace[(place + 2 * PLACES) % PLACES]!;
  const near = (place: number) => {
    let sum = 0;
    for (let by = -REACH; by <= REACH; by++)
      sum += at(place + by) * (1 - (by * by) / (REACH + 1) ** 2);
    return sum;
  };
  const half = PLACES / 2;
  const weights = Array.from({ length: half }, (_, place) => {
    const [one, other] = [near(place), near(place + half)];
    return Math.max(one, other) + Math.min(one, other) / 2;
  });
  const peak = weights.indexOf(Math.max(...weights));
  let [moment, mass] = [0, 0];
  for (let by = -REACH; by <= REACH; by++) {
    const accent = at(peak + by) + at(peak + half + by);
    moment += by * accent;
    mass += accent;
  }
  const offset = (peak + moment / mass) / PLACES;
  return { offset: offset > 0.25 ? offset - 0.5 : offset, written: weights[0]! / weights[peak]! };
}
