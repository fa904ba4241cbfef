/** Music cut into frames, an eighth note each, described by features that no transposition changes. */
import type { Quarters } from "../notes.ts";
import type { Part } from "../piece.ts";

export const FRAME: Quarters = 1 / 2;
export const FEATURES = 28;
/** A note this near a frame, in frames, begins on it; a triplet or a sixteenth does not. */
const NEAR = 0.28;
/** Empty frames on either side of the tallies, so that looking about needs no test. */
const PAD = 16;
const LONGEST: Quarters = 6;

export const isKick = (key: number): boolean => key === 35 || key === 36;
const isSnare = (key: number): boolean => key >= 37 && key <= 40;
export const isCrash = (key: number): boolean => key === 49 || key === 57;
export const [KICK, SNARE, CRASH] = [1, 2, 4];

/** A slot is the notes that begin on a frame, or those that begin between it and the next. */
const [COUNT, LENGTH, LOW, LOW_LENGTH, HIGH, HIGH_LENGTH, SLOT] = [0, 1, 2, 3, 4, 5, 6];
const [HELD, ENDS, CHROMA, TALLY] = [12, 13, 14, 26];

export interface Frames {
  readonly count: number;
  /** `FEATURES` for each frame. */
  readonly features: Float32Array;
  /** `KICK`, `SNARE` and `CRASH` bits. */
  readonly drums: Uint8Array;
  /** The lowest and highest note that begin on each frame, and the longest; 0 for none. */
  readonly low: Uint8Array;
  readonly high: Uint8Array;
  readonly length: Float32Array;
}

/** Kept between pieces, since allocating it costs more than filling it. */
let scratch = new Float32Array(0);

export const frameAt = (time: Quarters): number => Math.floor(time / FRAME + NEAR);

/** The frames from `start`, which no note may precede, to the last onset. */
export function framesOf(parts: readonly Part[], start: Quarters): Frames {
  const count =
    1 + frameAt(Math.max(...parts.map(({ notes }) => notes.onset[notes.length - 1]!)) - start);
  const size = (count + 2 * PAD) * TALLY;
  if (scratch.length < size) scratch = new Float32Array(size);
  const tallies = scratch.subarray(0, size).fill(0);
  const frames: Frames = {
    count,
    features: new Float32Array(count * FEATURES),
    drums: new Uint8Array(count),
    low: new Uint8Array(count),
    high: new Uint8Array(count),
    length: new Float32Array(count),
  };
  for (const part of parts) {
    if (part.drums) tallyDrums(part, start, frames.drums);
    else tallyNotes(part, start, tallies);
  }
  accumulate(tallies);
  describe(tallies, frames);
  return frames;
}

function tallyDrums({ notes }: Part, start: Quarters, drums: Uint8Array): void {
  for (let i = 0; i < notes.length; i++) {
    const position = (notes.onset[i]! - start) / FRAME + NEAR;
    const frame = Math.floor(position);
    if (position - frame > 2 * NEAR) continue;
    const key = notes.pitch[i]!;
    drums[frame]! |= isKick(key) ? KICK : isSnare(key) ? SNARE : isCrash(key) ? CRASH : 0;
  }
}

function tallyNotes({ notes }: Part, start: Quarters, tallies: Float32Array): void {
  for (let i = 0; i < notes.length; i++) {
    const position = (notes.onset[i]! - start) / FRAME + NEAR;
    const frame = position | 0;
    const pitch = notes.pitch[i]!;
    const length = Math.min(notes.duration[i]!, LONGEST);
    const here = (frame + PAD) * TALLY;
    const slot = position - frame > 2 * NEAR ? here + SLOT : here;
    const first = tallies[slot + COUNT]!++ === 0;
    if (length > tallies[slot + LENGTH]!) tallies[slot + LENGTH] = length;
    // Equal pitches go by length, so that the order of the parts has no say.
    const below = tallies[slot + LOW]! - pitch || length - tallies[slot + LOW_LENGTH]!;
    if (first || below > 0) {
      tallies[slot + LOW] = pitch;
      tallies[slot + LOW_LENGTH] = length;
    }
    if ((pitch - tallies[slot + HIGH]! || length - tallies[slot + HIGH_LENGTH]!) > 0) {
      tallies[slot + HIGH] = pitch;
      tallies[slot + HIGH_LENGTH] = length;
    }
    const end = Math.max((position + length / FRAME + 0.3) | 0, frame + 1);
    const until = (end + PAD) * TALLY;
    tallies[here + CHROMA + (pitch % 12)]!++;
    tallies[until + CHROMA + (pitch % 12)]!--;
    tallies[here + TALLY + HELD]!++;
    tallies[until + HELD]!--;
    tallies[until + ENDS]!++;
  }
}

/** Summed twice, the starts and ends of notes become how long each pitch class has sounded so far. */
function accumulate(tallies: Float32Array): void {
  for (let at = TALLY + HELD; at < tallies.length; at += TALLY)
    tallies[at]! += tallies[at - TALLY]!;
  for (let lane = CHROMA; lane < TALLY; lane++) {
    for (let at = lane, sounding = 0, total = 0; at < tallies.length; at += TALLY) {
      sounding += tallies[at]!;
      tallies[at] = total;
      total += sounding;
    }
  }
}

const squash = (value: number, half: number): number => (2 * value) / (value + half);

/** The squared sine of the angle between the pitch classes of `span` frames before and after. */
function harmonicChange(tallies: Float32Array, here: number, span: number): number {
  let shared = 0;
  let before = 0;
  let after = 0;
  for (let at = here + CHROMA; at < here + TALLY; at++) {
    const a = tallies[at]! - tallies[at - span * TALLY]!;
    const b = tallies[at + span * TALLY]! - tallies[at]!;
    shared += a * b;
    before += a * a;
    after += b * b;
  }
  return before && after ? 1 - (shared * shared) / (before * after) : 0.5;
}

/** How much a pitch class sounds from one tally to another. */
const sounded = (tallies: Float32Array, from: number, to: number, pitch: number): number =>
  tallies[to + CHROMA + (pitch % 12)]! - tallies[from + CHROMA + (pitch % 12)]!;

/** How many frames away, up to 12, a note begins that is at most `pitch`. */
function distanceToBass(tallies: Float32Array, here: number, step: number, pitch: number): number {
  let distance = 1;
  for (let at = here + step; distance < 12; at += step, distance++) {
    if (tallies[at + COUNT] && tallies[at + LOW]! <= pitch) break;
  }
  return distance;
}

function describe(tallies: Float32Array, frames: Frames): void {
  const { count, features } = frames;
  const last = tallies.length - TALLY;
  let notes = 0;
  let struck = 0;
  let centre = 0;
  let whole = 0;
  for (let slot = PAD * TALLY; slot < last; slot += TALLY) {
    if (!tallies[slot + COUNT]) continue;
    notes += tallies[slot + COUNT]!;
    struck++;
    centre += tallies[slot + LOW]! + tallies[slot + HIGH]!;
  }
  if (!struck) return;
  for (let pitch = 0; pitch < 12; pitch++) whole += sounded(tallies, 0, last, pitch) / 5;
  const usual = notes / struck;
  const middle = centre / (2 * struck);
  for (let frame = count - 1, gap = 8, next = 0; frame >= 0; frame--) {
    const here = (frame + PAD) * TALLY;
    const late = here + SLOT;
    let out = frame * FEATURES;
    gap++;
    if (tallies[late + COUNT]) {
      gap = 0.5;
      next = tallies[late + HIGH]!;
      features[out] = squash(tallies[late + COUNT]!, usual);
      features[out + 1] = squash(tallies[late + LENGTH]!, 1);
      features[out + 2] = (middle - tallies[late + LOW]!) / 16;
    }
    out += 3;
    features[out++] = harmonicChange(tallies, here, 2);
    features[out++] = harmonicChange(tallies, here, 4);
    features[out++] = harmonicChange(tallies, here, 7);
    features[out++] = squash(tallies[here + HELD]!, usual);
    features[out++] = squash(tallies[here + ENDS]!, usual);
    features[out++] = Math.min(usual - 1, 1);
    if (!tallies[here + COUNT]) continue;
    const low = tallies[here + LOW]! | 0;
    const high = tallies[here + HIGH]! | 0;
    const back = distanceToBass(tallies, here, -TALLY, low + 2);
    const bassStep = back < 12 ? (low - (tallies[here - back * TALLY + LOW]! | 0)) % 12 : -1;
    features[out++] = 1;
    features[out++] = squash(gap, 2);
    features[out++] = squash(tallies[here + COUNT]!, usual);
    features[out++] = squash(tallies[here + LENGTH]!, 1);
    features[out++] = squash(tallies[here + LOW_LENGTH]!, 1);
    features[out++] = squash(tallies[here + HIGH_LENGTH]!, 1);
    features[out++] = (middle - low) / 16;
    features[out++] = (high - middle) / 16;
    features[out++] = distanceToBass(tallies, here, TALLY, low + 2) / 8;
    features[out++] = back / 8;
    features[out++] = bassStep === 0 ? 1 : 0;
    features[out++] = bassStep === 5 ? 1 : 0;
    // How common these pitch classes are tells their place in the key, whatever the key.
    features[out++] = sounded(tallies, 0, last, low) / whole;
    features[out++] = sounded(tallies, 0, last, low + 7) / whole;
    features[out++] = sounded(tallies, 0, last, low + 11) / whole;
    features[out++] = sounded(tallies, 0, last, high) / whole;
    features[out++] = squash(sounded(tallies, here, here + 4 * TALLY, low + 7), 2 * usual);
    features[out++] = squash(sounded(tallies, here - 4 * TALLY, here, low), 2 * usual);
    features[out] = next && Math.max(Math.min((next - high) / 4, 1), -1);
    frames.low[frame] = low;
    frames.high[frame] = high;
    frames.length[frame] = tallies[here + LENGTH]!;
    gap = 0;
    next = high;
  }
}
