// Basic Pitch's wide convolution, as a product of Fourier transforms along the bins, which takes a
// seventh of the time. Two frames go through at once, as real and imaginary parts. A frame has eight
// channels for each bin, and its transform two halves, of four channels each. Pointers are in bytes.
import { fourier } from "./spectrum";

export { filter, filterBank } from "./filters";

const SIZE = 256;
const HALF: usize = 32 * SIZE;

function placeOf(order: usize, point: i32): usize {
  return 32 * <usize>load<f32>(order + 4 * point);
}

/** The transform of two frames of `bins`. `order` and `turns` are those of spectrum.ts. */
export function transformFrames(
  real: usize,
  imaginary: usize,
  bins: i32,
  order: usize,
  turns: usize,
  out: usize,
): void {
  memory.fill(out, 0, 2 * HALF);
  for (let bin = 0; bin < bins; bin++, real += 32, imaginary += 32) {
    const to = out + placeOf(order, bin);
    v128.store(to, v128.load(real));
    v128.store(to, v128.load(imaginary), 16);
    v128.store(to + HALF, v128.load(real, 16));
    v128.store(to + HALF, v128.load(imaginary, 16), 16);
  }
  fourier(out, SIZE, turns);
  fourier(out + HALF, SIZE, turns);
}

/**
 * Correlates `frames` transforms in a row with the weights', which for each point, frame and channel
 * hold the two halves' values. The result has bin n at the point −n, and is `SIZE` times too large.
 */
export function correlate(
  transforms: usize,
  frames: i32,
  weights: usize,
  order: usize,
  turns: usize,
  out: usize,
): void {
  const end = transforms + 2 * HALF * frames;
  for (let point = 0; point < SIZE; point++) {
    let lowRe = f32x4.splat(0);
    let lowIm = lowRe;
    let highRe = lowRe;
    let highIm = lowRe;
    for (let half = transforms + 32 * point; half < end; half += HALF) {
      for (let at = half; at < half + 16; at += 4, weights += 64) {
        const re = v128.load32_splat(at);
        const im = v128.load32_splat(at, 16);
        const a = v128.load(weights);
        const b = v128.load(weights, 16);
        lowRe = f32x4.add(lowRe, f32x4.add(f32x4.mul(re, a), f32x4.mul(im, b)));
        lowIm = f32x4.add(lowIm, f32x4.sub(f32x4.mul(im, a), f32x4.mul(re, b)));
        const c = v128.load(weights, 32);
        const d = v128.load(weights, 48);
        highRe = f32x4.add(highRe, f32x4.add(f32x4.mul(re, c), f32x4.mul(im, d)));
        highIm = f32x4.add(highIm, f32x4.sub(f32x4.mul(im, c), f32x4.mul(re, d)));
      }
    }
    const to = out + placeOf(order, point);
    v128.store(to, lowRe);
    v128.store(to, lowIm, 16);
    v128.store(to + HALF, highRe);
    v128.store(to + HALF, highIm, 16);
  }
  fourier(out, SIZE, turns);
  fourier(out + HALF, SIZE, turns);
}

function rectified(at: usize, bias: usize): v128 {
  const value = f32x4.add(f32x4.mul(v128.load(at), f32x4.splat(1.0 / 256)), v128.load(bias));
  return f32x4.pmax(value, f32x4.splat(0));
}

/** What `correlate` gave as two frames of `bins`, with each channel's bias, and zero where negative. */
export function activate(
  correlated: usize,
  bias: usize,
  bins: i32,
  real: usize,
  imaginary: usize,
): void {
  for (let bin = 0; bin < bins; bin++, real += 32, imaginary += 32) {
    const at = correlated + 32 * (-bin & (SIZE - 1));
    v128.store(real, rectified(at, bias));
    v128.store(imaginary, rectified(at + 16, bias));
    v128.store(real, rectified(at + HALF, bias + 16), 16);
    v128.store(imaginary, rectified(at + HALF + 16, bias + 16), 16);
  }
}
