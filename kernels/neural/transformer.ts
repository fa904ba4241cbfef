// A Transformer's steps, forward and back, over rows of 32-bit floats. Pointers and strides are in
// bytes; widths and counts are in floats, and multiples of 4. src/neural/composer/cpu puts them in order.
export { multiply } from "./product";

function total(x: v128): f32 {
  return (
    f32x4.extract_lane(x, 0) +
    f32x4.extract_lane(x, 1) +
    f32x4.extract_lane(x, 2) +
    f32x4.extract_lane(x, 3)
  );
}

function dot(a: usize, b: usize, bytes: usize): f32 {
  let sum = f32x4.splat(0);
  for (let i: usize = 0; i < bytes; i += 16) {
    sum = f32x4.add(sum, f32x4.mul(v128.load(a + i), v128.load(b + i)));
  }
  return total(sum);
}

function addTo(to: usize, x: v128): void {
  v128.store(to, f32x4.add(v128.load(to), x));
}

/** Layer normalisation. `unit` gets the rows before scale and shift, `gains` 1 ÷ their deviations. */
export function normalise(
  out: usize,
  unit: usize,
  gains: usize,
  x: usize,
  scale: usize,
  shift: usize,
  rows: i32,
  width: i32,
  epsilon: f32,
): void {
  const bytes: usize = width * 4;
  for (let row = 0; row < rows; row++, out += bytes, unit += bytes, x += bytes) {
    let sum = f32x4.splat(0);
    for (let i: usize = 0; i < bytes; i += 16) sum = f32x4.add(sum, v128.load(x + i));
    const mean = f32x4.splat(total(sum) / f32(width));
    for (let i: usize = 0; i < bytes; i += 16) {
      v128.store(unit + i, f32x4.sub(v128.load(x + i), mean));
    }
    const gain: f32 = 1 / sqrt<f32>(dot(unit, unit, bytes) / f32(width) + epsilon);
    store<f32>(gains + row * 4, gain);
    for (let i: usize = 0; i < bytes; i += 16) {
      const value = f32x4.mul(v128.load(unit + i), f32x4.splat(gain));
      v128.store(unit + i, value);
      v128.store(out + i, f32x4.add(f32x4.mul(value, v128.load(scale + i)), v128.load(shift + i)));
    }
  }
}

/** Adds to the gradients of the input, the scale and the shift. It overwrites `dOut`. */
export function normaliseBack(
  dX: usize,
  dScale: usize,
  dShift: usize,
  dOut: usize,
  unit: usize,
  gains: usize,
  scale: usize,
  rows: i32,
  width: i32,
): void {
  const bytes: usize = width * 4;
  for (let row = 0; row < rows; row++, dX += bytes, dOut += bytes, unit += bytes) {
    let sum = f32x4.splat(0);
    for (let i: usize = 0; i < bytes; i += 16) {
      const d = v128.load(dOut + i);
      addTo(dShift + i, d);
      addTo(dScale + i, f32x4.mul(d, v128.load(unit + i)));
      const dUnit = f32x4.mul(d, v128.load(scale + i));
      v128.store(dOut + i, dUnit);
      sum = f32x4.add(sum, dUnit);
    }
    const mean = f32x4.splat(total(sum) / f32(width));
    const along = f32x4.splat(dot(dOut, unit, bytes) / f32(width));
    const gain = v128.load32_splat(gains + row * 4);
    for (let i: usize = 0; i < bytes; i += 16) {
      const centred = f32x4.sub(v128.load(dOut + i), mean);
      addTo(dX + i, f32x4.mul(gain, f32x4.sub(centred, f32x4.mul(along, v128.load(unit + i)))));
    }
  }
}

/** Keeps the values of `x` where `by` is positive, and zeroes the rest: ReLU and its gradient. */
export function gate(x: usize, by: usize, count: i32): void {
  for (let i: usize = 0; i < usize(count * 4); i += 16) {
    v128.store(x + i, v128.and(v128.load(x + i), f32x4.gt(v128.load(by + i), f32x4.splat(0))));
  }
}

export function accumulate(to: usize, x: usize, count: i32): void {
  for (let i: usize = 0; i < usize(count * 4); i += 16) addTo(to + i, v128.load(x + i));
}

/** Drops each value by a hash of `seed` plus its index, so the way back needs no stored mask. */
export function dropOut(out: usize, x: usize, count: i32, seed: i32, rate: f64): void {
  const limit = i32x4.splat(i32(rate * 65536));
  const boost = f32x4.splat(f32(1 / (1 - rate)));
  let places = i32x4.add(i32x4.splat(seed), i32x4(0, 1, 2, 3));
  for (let i: usize = 0; i < usize(count * 4); i += 16) {
    let bits = i32x4.mul(v128.xor(places, i32x4.shr_u(places, 16)), i32x4.splat(0x85ebca6b));
    bits = i32x4.mul(v128.xor(bits, i32x4.shr_u(bits, 13)), i32x4.splat(0xc2b2ae35));
    const kept = i32x4.ge_s(i32x4.shr_u(bits, 16), limit);
    v128.store(out + i, v128.and(f32x4.mul(v128.load(x + i), boost), kept));
    places = i32x4.add(places, i32x4.splat(4));
  }
}

/** Below 2 to this power a share is negligible, and its products would be slow denormal numbers. */
const LEAST_POWER: f32 = -60;
/** Adding it rounds a float to a whole number, which is left in the low bits. */
const ROUNDER: f32 = 12582912;

/** 2^x for x ≤ 0, to about 2 parts in 10 million: 2^round(x) times a series for the rest. */
function exp2(power: v128): v128 {
  const x = f32x4.pmax(power, f32x4.splat(LEAST_POWER));
  const whole = f32x4.add(x, f32x4.splat(ROUNDER));
  const rest = f32x4.sub(x, f32x4.sub(whole, f32x4.splat(ROUNDER)));
  let sum = f32x4.splat(1.3390863e-3);
  sum = f32x4.add(f32x4.mul(sum, rest), f32x4.splat(9.6760318e-3));
  sum = f32x4.add(f32x4.mul(sum, rest), f32x4.splat(5.5503571e-2));
  sum = f32x4.add(f32x4.mul(sum, rest), f32x4.splat(2.4022107e-1));
  sum = f32x4.add(f32x4.mul(sum, rest), f32x4.splat(6.9314719e-1));
  sum = f32x4.add(f32x4.mul(sum, rest), f32x4.splat(1));
  return i32x4.add(sum, i32x4.shl(whole, 23));
}

/** The softmax of `scale` × the first `count` values of a row, then zeros up to `width`. */
export function softmax(row: usize, count: i32, width: i32, scale: f32): void {
  const used = row + count * 4;
  const end = row + ((count + 3) & ~3) * 4;
  for (let at = used; at < end; at += 4) store<f32>(at, -Infinity);
  let most = v128.load(row);
  for (let at = row + 16; at < end; at += 16) most = f32x4.pmax(most, v128.load(at));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 2, 3, 0, 1));
  most = f32x4.pmax(most, v128.shuffle<f32>(most, most, 1, 0, 3, 2));
  const toPower = f32x4.splat(scale * Mathf.LOG2E);
  let sum = f32x4.splat(0);
  for (let at = row; at < end; at += 16) {
    const share = exp2(f32x4.mul(f32x4.sub(v128.load(at), most), toPower));
    v128.store(at, share);
    sum = f32x4.add(sum, share);
  }
  const factor = f32x4.splat(1 / total(sum));
  for (let at = row; at < end; at += 16) v128.store(at, f32x4.mul(v128.load(at), factor));
  for (let at = used; at < row + width * 4; at += 4) store<f32>(at, 0);
}

/** Turns the gradient of a row of `shares` into that of the scores, in place. */
export function softmaxBack(row: usize, shares: usize, width: i32, scale: f32): void {
  const bytes: usize = width * 4;
  const mean = f32x4.splat(dot(row, shares, bytes));
  for (let i: usize = 0; i < bytes; i += 16) {
    const share = f32x4.mul(v128.load(shares + i), f32x4.splat(scale));
    v128.store(row + i, f32x4.mul(share, f32x4.sub(v128.load(row + i), mean)));
  }
}
