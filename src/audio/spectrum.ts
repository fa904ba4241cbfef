// A sound's level at each pitch. Each bin has a Gaussian window of its own, shorter for higher pitches,
// so that a peak is a parabola in decibels and keeps its shape when the sound is played faster.
import { arraysIn, kernelFactory } from "../base/wasm.ts";
import { LOWEST_HERTZ, SEMITONES } from "../music/peaks.ts";
import wasm from "./spectrum.wasm.ts";
import { type Sink, sliding } from "./windows.ts";

export const SPECTRUM_RATE = 11_025;
export const HOP = 256;
export const BINS_PER_SEMITONE = 6;
export const BINS = SEMITONES * BINS_PER_SEMITONE;

const SIZE = 2048;
/** The kernel takes this many frames at once. */
const FRAMES = 8;
/** A window's deviation in samples at 1 kHz, and the power of the frequency by which it shrinks. */
const WINDOW = { deviation: 220, shrinking: 0.4 };
/** Brings a sine of full scale to about 120 dB. */
const GAIN = 68;
/** Decibels below a frame's loudest bin, past which there is only the windows' leakage. */
const RANGE = 70;

/** See kernels/audio/spectrum.ts. */
interface Kernel {
  transform(
    x: number,
    hop: number,
    size: number,
    taper: number,
    order: number,
    turns: number,
    points: number,
  ): void;
  gather(points: number, size: number, bands: number, bins: number, out: number): void;
}

const instantiate = kernelFactory<Kernel>(wasm);

/** A bin's first point of the transform, how many it sums, and their weights. */
function bandOf(bin: number): number[] {
  const hertz = LOWEST_HERTZ * 2 ** (bin / BINS_PER_SEMITONE / 12);
  const centre = (hertz * SIZE) / SPECTRUM_RATE;
  const samples = WINDOW.deviation * (hertz / 1000) ** -WINDOW.shrinking;
  const width = SIZE / (2 * Math.PI * samples);
  const [first, last] = [Math.ceil(centre - 4 * width), Math.floor(centre + 4 * width)];
  const weights = Array.from(
    { length: last - first + 1 },
    (_, k) =>
      Math.exp(-0.5 * ((first + k - centre) / width) ** 2) / (width * Math.sqrt(2 * Math.PI)),
  );
  return [first, weights.length, ...weights];
}

/** The tables of a Fourier transform of `size` points: where a sample goes, and cosines and sines in turn. */
export function reversedBits(sample: number, size: number): number {
  let point = 0;
  for (let bit = 1; bit < size; bit *= 2) point = 2 * point + +!!(sample & bit);
  return point;
}
export const turnAt = (i: number, size: number): number =>
  (i % 2 ? Math.sin : Math.cos)((2 * Math.PI * (i >> 1)) / size);

function prepared() {
  const kernel = instantiate();
  const weights = Array.from({ length: BINS }, (_, bin) => bandOf(bin)).flat();
  const arrays = arraysIn(kernel.memory, {
    window: SIZE + (FRAMES - 1) * HOP,
    taper: SIZE,
    order: SIZE,
    turns: SIZE,
    points: FRAMES * SIZE,
    bands: weights.length,
    out: FRAMES * BINS,
  });
  arrays.bands.set(weights);
  for (let i = 0; i < SIZE; i++) {
    arrays.taper[i] = Math.sin((Math.PI * i) / SIZE) ** 2;
    // With a frame's middle at time 0, the bands' weights are real.
    arrays.order[i] = reversedBits(i ^ (SIZE / 2), SIZE);
    arrays.turns[i] = turnAt(i, SIZE);
  }
  return { kernel, ...arrays };
}

/** Takes samples at `SPECTRUM_RATE`, and gives `BINS` levels for each frame, in decibels from 0. */
export function spectrum(sink: Sink): Sink {
  const { kernel, window, taper, order, turns, points, bands, out } = prepared();
  const levels = new Float32Array(BINS);
  const windows = sliding(window, SIZE / 2, FRAMES * HOP, (samples) => {
    const at = points.byteOffset;
    kernel.transform(
      window.byteOffset,
      4 * HOP,
      SIZE,
      taper.byteOffset,
      order.byteOffset,
      turns.byteOffset,
      at,
    );
    kernel.gather(at, SIZE, bands.byteOffset, BINS, out.byteOffset);
    for (let frame = 0; frame * HOP < samples; frame++) {
      let floor = 0;
      for (let bin = 0; bin < BINS; bin++) {
        const level = 10 * Math.log10(2) * out[FRAMES * bin + frame]! + GAIN;
        if (level - RANGE > floor) floor = level - RANGE;
        levels[bin] = level;
      }
      for (let bin = 0; bin < BINS; bin++) if (levels[bin]! < floor) levels[bin] = floor;
      sink.push(levels);
    }
  });
  return {
    push: windows.push,
    end() {
      windows.end();
      sink.end();
    },
  };
}
