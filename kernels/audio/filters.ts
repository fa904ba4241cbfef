// Filters over 32-bit samples. Pointers and strides are in bytes.

function plusProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function total(sum: v128): f32 {
  const halves = f32x4.add(sum, v128.shuffle<f32>(sum, sum, 2, 3, 0, 1));
  return f32x4.extract_lane(halves, 0) + f32x4.extract_lane(halves, 1);
}

/** `taps` is a multiple of 8. */
function dot(x: usize, weights: usize, taps: i32): f32 {
  let even = f32x4.splat(0);
  let odd = even;
  for (const end = x + 4 * taps; x < end; x += 32, weights += 32) {
    even = plusProduct(even, v128.load(x), v128.load(weights));
    odd = plusProduct(odd, v128.load(x, 16), v128.load(weights, 16));
  }
  return total(f32x4.add(even, odd));
}

/** Adds one filter's response at `count` places, `step` apart, to `out`. */
export function filter(
  x: usize,
  step: usize,
  count: i32,
  weights: usize,
  taps: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i++, x += step, out += 4) {
    store<f32>(out, load<f32>(out) + dot(x, weights, taps));
  }
}

/** The signal at `count` places between its samples, each by the nearest of `phases` + 1 filters. */
export function interpolate(
  x: usize,
  first: f64,
  step: f64,
  count: i32,
  weights: usize,
  phases: i32,
  taps: i32,
  out: usize,
): void {
  for (let i = 0; i < count; i++, out += 4) {
    const place = first + step * i;
    const sample = <i32>place;
    const phase = <i32>((place - sample) * phases + 0.5);
    store<f32>(out, dot(x + 4 * sample, weights + 4 * taps * phase, taps));
  }
}

/**
 * Adds the responses of eight filters at `count` places, a multiple of 4, to `out`. Both `weights`
 * and `out` hold the eight side by side.
 */
export function filterBank(
  x: usize,
  step: usize,
  count: i32,
  weights: usize,
  taps: i32,
  out: usize,
): void {
  const end = weights + 32 * taps;
  for (let i = 0; i < count; i += 4, x += 4 * step, out += 128) {
    let low0 = v128.load(out);
    let high0 = v128.load(out, 16);
    let low1 = v128.load(out, 32);
    let high1 = v128.load(out, 48);
    let low2 = v128.load(out, 64);
    let high2 = v128.load(out, 80);
    let low3 = v128.load(out, 96);
    let high3 = v128.load(out, 112);
    let at = x;
    let w = weights;
    do {
      const low = v128.load(w);
      const high = v128.load(w, 16);
      const x0 = v128.load32_splat(at);
      low0 = plusProduct(low0, x0, low);
      high0 = plusProduct(high0, x0, high);
      const x1 = v128.load32_splat(at + step);
      low1 = plusProduct(low1, x1, low);
      high1 = plusProduct(high1, x1, high);
      const x2 = v128.load32_splat(at + 2 * step);
      low2 = plusProduct(low2, x2, low);
      high2 = plusProduct(high2, x2, high);
      const x3 = v128.load32_splat(at + 3 * step);
      low3 = plusProduct(low3, x3, low);
      high3 = plusProduct(high3, x3, high);
      at += 4;
      w += 32;
    } while (w < end);
    v128.store(out, low0);
    v128.store(out, high0, 16);
    v128.store(out, low1, 32);
    v128.store(out, high1, 48);
    v128.store(out, low2, 64);
    v128.store(out, high2, 80);
    v128.store(out, low3, 96);
    v128.store(out, high3, 112);
  }
}

/** Adds `weight` times each of `count` values, a multiple of 4, to `out`. */
export function addScaled(x: usize, count: i32, weight: f32, out: usize): void {
  for (const end = x + 4 * count; x < end; x += 16, out += 16) {
    v128.store(out, plusProduct(v128.load(out), v128.load(x), f32x4.splat(weight)));
  }
}

/** Sets what is negative to zero. `count` is a multiple of 4. */
export function rectify(x: usize, count: i32): void {
  for (const end = x + 4 * count; x < end; x += 16) {
    v128.store(x, f32x4.pmax(v128.load(x), f32x4.splat(0)));
  }
}

/** For each lag below `lags`, the squared difference of `taps` samples, a multiple of 4, that far apart about `x`. */
export function differences(x: usize, taps: i32, lags: i32, out: usize): void {
  for (let lag = 0; lag < lags; lag++, out += 4) {
    let sum = f32x4.splat(0);
    let at = x - 4 * ((taps + lag) >> 1);
    for (const end = at + 4 * taps; at < end; at += 16) {
      const difference = f32x4.sub(v128.load(at), v128.load(at + 4 * lag));
      sum = plusProduct(sum, difference, difference);
    }
    store<f32>(out, total(sum));
  }
}
