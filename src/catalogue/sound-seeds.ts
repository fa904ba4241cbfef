// A recording's seeds of sound. A seed is a triple's shape and its band of pitch. Its place has its
// time, pitch and span, roughly.
import { GAP, sourceTriples } from "../match/sound/triples.ts";
import { keptOf, type Peaks } from "../music/peaks.ts";
import { asFurtherSeed, type Placed } from "./seeds.ts";

/** Seeds begin at so many peaks a second, which gives about 20 seeds a second. */
const FIRSTS = 7;
/** Semitones, seconds and the factor of a span's step. Time is kept modulo 256 steps, and the others have 16. */
export const STEP = { pitch: 0.25, time: 0.23, span: (GAP.most / GAP.leastLast) ** (1 / 16) };
/** In semitones. */
export const BAND = 16 * STEP.pitch;

/** A shape is spread by a factor that `UNSPREAD` undoes, so that an index's buckets fill evenly. */
const [SHAPE_BITS, SPREAD, UNSPREAD] = [18, 162_013, 8053];
export const SPREADS = 2 ** SHAPE_BITS;
const spreadOf = (shape: number) => Math.imul(shape, SPREAD) & (SPREADS - 1);
export const shapeAt = (spread: number): number => Math.imul(spread, UNSPREAD) & (SPREADS - 1);
export const seedOf = (spread: number, band: number): number =>
  asFurtherSeed((spread << (28 - SHAPE_BITS)) | (band + 1));

/** Each recording with peaks has this seed, whose place is its seconds of sound. */
export const HAS_PEAKS = asFurtherSeed(0);

/** In the order of time. A seed may come more than once. */
export function soundSeedsOf(all: Peaks): Placed[] {
  const kept = keptOf(all);
  const { shapes, peaks, spans } = sourceTriples(kept, FIRSTS);
  const [hashes, places] = [new Uint32Array(shapes.length), new Uint16Array(shapes.length)];
  for (let i = 0; i < shapes.length; i++) {
    const pitch = (kept.pitches[peaks[3 * i]!]! / STEP.pitch) | 0;
    const time = (kept.times[peaks[3 * i]!]! / STEP.time) & 255;
    const span = Math.min(Math.log(spans[i]! / GAP.leastLast) / Math.log(STEP.span), 15) | 0;
    hashes[i] = seedOf(spreadOf(shapes[i]!), pitch >> 4);
    places[i] = (time << 8) | ((pitch & 15) << 4) | span;
  }
  const seconds = Math.min(Math.ceil(kept.times.length / kept.density), 0xffff);
  return [
    { hashes: Uint32Array.of(HAS_PEAKS), places: Uint16Array.of(seconds) },
    { hashes, places },
  ];
}
