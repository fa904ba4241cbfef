// The contour output of Basic Pitch (Bittner et al., ICASSP 2022): a constant-Q transform, its
// harmonics stacked as channels, and two convolutions. It gives the strength of every pitch.
import { arraysIn, decodeBase64, kernelFactory } from "../base/wasm.ts";
import embedded from "./basic-pitch.weights.ts";
import wasm from "./contours.wasm.ts";
import type { Filter } from "./filters.ts";
import { reversedBits, turnAt } from "./spectrum.ts";
import { type Sink, sliding } from "./windows.ts";

export const RATE = 22_050;
export const FRAME_SAMPLES = 256;
/** The network levels each window of two seconds on its own. */
export const WINDOW_SAMPLES = 2 * RATE - FRAME_SAMPLES;
const FRAMES = 172;
/** The frames at each end of a window, which see past it, are left out. */
export const MARGIN = 14;
export const KEPT_FRAMES = FRAMES - 2 * MARGIN;

const OCTAVES = 9;
const OCTAVE_BINS = 36;
const BINS = 309;
const TAPS = 256;
/** How many bins above its own each channel looks: harmonic ½, and 1 to 7. */
const HARMONICS = [-36, 0, 36, 57, 72, 84, 93, 101];
const CHANNELS = 8;
const HIDDEN = { frames: 3, bins: 39 };
const OUTPUT = { frames: 5, bins: 5 };

/** Only the network's bins from C2 to B6 are worked out. There are three to a semitone. */
export const FIRST_BIN = 45;
export const CONTOUR_BINS = 180;
const HIDDEN_BINS = CONTOUR_BINS + OUTPUT.bins - 1;
const HIDDEN_FRAMES = KEPT_FRAMES + OUTPUT.frames - 1;
const STACK_BINS = HIDDEN_BINS + HIDDEN.bins - 1;
const STACK_FRAMES = HIDDEN_FRAMES + HIDDEN.frames - 1;

/** The points of a transform along the bins, and its floats. */
const POINTS = 256;
const TRANSFORM = 2 * POINTS * CHANNELS;
/** A frame is transformed together with the one so many after it. */
const PAIRED = HIDDEN_FRAMES / 2;

/** See kernels/audio/contours.ts. */
const instantiate = kernelFactory<
  Record<"filter" | "filterBank", Filter> &
    Record<"transformFrames" | "correlate" | "activate", (...pointers: number[]) => void>
>(wasm);

const weightsOf = (name: keyof typeof embedded) =>
  new Float32Array(decodeBase64(embedded[name]).buffer);

function network() {
  const binScales = weightsOf("binScales");
  const [[scale], [offset]] = [weightsOf("scale"), weightsOf("offset")];
  const [outputBias] = weightsOf("outputBias");
  const kernel = instantiate();
  const memory = arraysIn(kernel.memory, {
    order: POINTS,
    turns: POINTS,
    transforms: (PAIRED + HIDDEN.frames - 1) * TRANSFORM,
    correlated: TRANSFORM,
    hiddenBias: CHANNELS,
    bank: 2 * OCTAVE_BINS * TAPS,
    lowpass: TAPS,
    hiddenWeights: HIDDEN.frames * CHANNELS * TRANSFORM,
    outputWeights: OUTPUT.frames * OUTPUT.bins * CHANNELS,
    signal: WINDOW_SAMPLES + TAPS,
    halved: WINDOW_SAMPLES / 2,
    responses: FRAMES * CHANNELS,
    stack: STACK_FRAMES * STACK_BINS * CHANNELS,
    hidden: HIDDEN_FRAMES * HIDDEN_BINS * CHANNELS,
    contours: KEPT_FRAMES * CONTOUR_BINS,
  });
  const { bank, lowpass, signal, halved, responses, stack, hidden, contours } = memory;
  lowpass.set(weightsOf("lowpass"));
  memory.hiddenBias.set(weightsOf("hiddenBias"));
  memory.outputWeights.set(weightsOf("output"));
  // Each bank of eight filters holds the real and imaginary parts of four bins.
  for (const [part, weights] of [weightsOf("real"), weightsOf("imaginary")].entries()) {
    for (const [i, weight] of weights.entries()) {
      const [tap, bin] = [Math.floor(i / OCTAVE_BINS), i % OCTAVE_BINS];
      bank[((bin >> 2) * TAPS + tap) * CHANNELS + 2 * (bin & 3) + part] = weight;
    }
  }
  const tables = [memory.order.byteOffset, memory.turns.byteOffset];
  memory.order.set(memory.order.map((_, i) => reversedBits(i, POINTS)));
  memory.turns.set(memory.turns.map((_, i) => turnAt(i, POINTS)));
  transformWeights(weightsOf("hidden"));
  const levels = new Float32Array(FRAMES * BINS);
  const edge = TAPS / 2;

  /** For each frame and channel that comes in, its weights are a frame of the channels that go out. */
  function transformWeights(weights: Float32Array): void {
    const { correlated, hiddenWeights } = memory;
    const inputs = HIDDEN.frames * CHANNELS;
    for (let input = 0; input < inputs; input++) {
      for (let bin = 0; bin < HIDDEN.bins; bin++) {
        const row = Math.floor(input / CHANNELS) * HIDDEN.bins + bin;
        const from = (row * CHANNELS + (input % CHANNELS)) * CHANNELS;
        hidden.set(weights.subarray(from, from + CHANNELS), bin * CHANNELS);
      }
      // The stack is still all zeros.
      const parts = [hidden.byteOffset, stack.byteOffset];
      kernel.transformFrames(...parts, HIDDEN.bins, ...tables, correlated.byteOffset);
      for (let i = 0; i < TRANSFORM; i++) {
        const [half, point] = [Math.floor(i / (8 * POINTS)), (i >> 3) % POINTS];
        hiddenWeights[16 * (point * inputs + input) + 8 * half + (i & 7)] = correlated[i]!;
      }
    }
  }

  function transformOctave(octave: number, length: number): void {
    for (let i = 1; i <= edge; i++) {
      signal[edge - i] = signal[edge + i]!;
      signal[edge + length - 1 + i] = signal[edge + length - 1 - i]!;
    }
    const step = 4 * (FRAME_SAMPLES >> octave);
    for (let first = 0; first < OCTAVE_BINS; first += 4) {
      const weights = bank.byteOffset + 8 * first * TAPS;
      kernel.filterBank(
        signal.byteOffset,
        step,
        FRAMES,
        weights,
        TAPS,
        responses.fill(0).byteOffset,
      );
      for (let k = 0; k < 4; k++) {
        const bin = BINS - OCTAVE_BINS * (octave + 1) + first + k;
        if (bin < 0) continue;
        const gain = binScales[bin]! ** 2;
        for (let frame = 0, at = 2 * k; frame < FRAMES; frame++, at += CHANNELS) {
          const power = responses[at]! * responses[at]! + responses[at + 1]! * responses[at + 1]!;
          levels[frame * BINS + bin] = Math.log(gain * power + 1e-10);
        }
      }
    }
  }

  function transform(window: Float32Array): void {
    signal.set(window, edge);
    for (let octave = 0, length = WINDOW_SAMPLES; octave < OCTAVES; octave++) {
      transformOctave(octave, length);
      signal.fill(0, 0, edge).fill(0, edge + length, TAPS + length);
      length >>= 1;
      const out = halved.fill(0, 0, length).byteOffset;
      kernel.filter(signal.byteOffset + 4, 8, length, lowpass.byteOffset, TAPS, out);
      signal.set(halved.subarray(0, length), edge);
    }
  }

  function stackHarmonics(): void {
    let [least, most] = [Infinity, -Infinity];
    for (let i = 0; i < levels.length; i++) {
      if (levels[i]! < least) least = levels[i]!;
      if (levels[i]! > most) most = levels[i]!;
    }
    const gain = most > least ? scale! / (most - least) : 0;
    const firstFrame = MARGIN - (STACK_FRAMES - KEPT_FRAMES) / 2;
    const firstBin = FIRST_BIN - (STACK_BINS - CONTOUR_BINS) / 2;
    for (const [channel, above] of HARMONICS.entries()) {
      const lowest = firstBin + above;
      const end = Math.min(STACK_BINS, BINS - lowest);
      for (let frame = 0; frame < STACK_FRAMES; frame++) {
        const from = (firstFrame + frame) * BINS + lowest;
        const to = frame * STACK_BINS * CHANNELS + channel;
        for (let bin = Math.max(-lowest, 0); bin < end; bin++) {
          stack[to + bin * CHANNELS] = (levels[from + bin]! - least) * gain + offset!;
        }
      }
    }
  }

  function convolve(): void {
    const step = 4 * CHANNELS;
    const pairOf = ({ byteOffset }: Float32Array, bins: number, frame: number) =>
      [frame, frame + PAIRED].map((each) => byteOffset + each * bins * step);
    const transformOf = (frame: number) => memory.transforms.byteOffset + 4 * frame * TRANSFORM;
    for (let frame = 0; frame < STACK_FRAMES - PAIRED; frame++) {
      const pair = pairOf(stack, STACK_BINS, frame);
      kernel.transformFrames(...pair, STACK_BINS, ...tables, transformOf(frame));
    }
    const [weights, bias] = [memory.hiddenWeights.byteOffset, memory.hiddenBias.byteOffset];
    const correlated = memory.correlated.byteOffset;
    for (let frame = 0; frame < PAIRED; frame++) {
      kernel.correlate(transformOf(frame), HIDDEN.frames, weights, ...tables, correlated);
      kernel.activate(correlated, bias, HIDDEN_BINS, ...pairOf(hidden, HIDDEN_BINS, frame));
    }
    contours.fill(outputBias!);
    for (let frame = 0; frame < KEPT_FRAMES; frame++) {
      const out = contours.byteOffset + 4 * frame * CONTOUR_BINS;
      for (let row = 0, taps = OUTPUT.bins * CHANNELS; row < OUTPUT.frames; row++) {
        const x = hidden.byteOffset + (frame + row) * HIDDEN_BINS * step;
        const weights = memory.outputWeights.byteOffset + 4 * row * taps;
        kernel.filter(x, step, CONTOUR_BINS, weights, taps, out);
      }
    }
    for (let i = 0; i < contours.length; i++) contours[i] = 1 / (1 + Math.exp(-contours[i]!));
  }

  return (window: Float32Array): Float32Array => {
    transform(window);
    stackHarmonics();
    convolve();
    return contours;
  };
}

let run: ReturnType<typeof network> | undefined;

/** Hands on each frame's strengths, from 0 to 1, which are valid until the next. */
export function contouring(take: (strengths: Float32Array) => void): Sink {
  const window = new Float32Array(WINDOW_SAMPLES);
  return sliding(window, MARGIN * FRAME_SAMPLES, KEPT_FRAMES * FRAME_SAMPLES, (samples) => {
    run ??= network();
    const contours = run(window);
    for (let frame = 0; frame < samples / FRAME_SAMPLES; frame++) {
      take(contours.subarray(frame * CONTOUR_BINS, (frame + 1) * CONTOUR_BINS));
    }
  });
}
