// The arithmetic of the melody networks. Addresses and strides are in bytes, numbers are f32.

function step(sum: v128, factor: v128, row: v128): v128 {
  return f32x4.add(sum, f32x4.mul(factor, row));
}

/**
 * out = start + a × b, where `b` is dense and its `columns` are a multiple of 32, whose sums stay
 * in eight vectors. A `startRow` of 0 adds one row of biases to all; swapped strides transpose `a`.
 */
export function product(
  out: usize,
  outRow: usize,
  start: usize,
  startRow: usize,
  a: usize,
  aRow: usize,
  aColumn: usize,
  b: usize,
  rows: i32,
  inner: i32,
  columns: i32,
): void {
  const bRow = <usize>columns * 4;
  for (let column: usize = 0; column < bRow; column += 128) {
    for (let row: usize = 0; row < <usize>rows; row++) {
      const from = start + row * startRow + column;
      let s0 = v128.load(from, 0);
      let s1 = v128.load(from, 16);
      let s2 = v128.load(from, 32);
      let s3 = v128.load(from, 48);
      let s4 = v128.load(from, 64);
      let s5 = v128.load(from, 80);
      let s6 = v128.load(from, 96);
      let s7 = v128.load(from, 112);
      let left = a + row * aRow;
      let right = b + column;
      for (let k = 0; k < inner; k++, left += aColumn, right += bRow) {
        const factor = v128.load32_splat(left);
        s0 = step(s0, factor, v128.load(right, 0));
        s1 = step(s1, factor, v128.load(right, 16));
        s2 = step(s2, factor, v128.load(right, 32));
        s3 = step(s3, factor, v128.load(right, 48));
        s4 = step(s4, factor, v128.load(right, 64));
        s5 = step(s5, factor, v128.load(right, 80));
        s6 = step(s6, factor, v128.load(right, 96));
        s7 = step(s7, factor, v128.load(right, 112));
      }
      const to = out + row * outRow + column;
      v128.store(to, s0, 0);
      v128.store(to, s1, 16);
      v128.store(to, s2, 32);
      v128.store(to, s3, 48);
      v128.store(to, s4, 64);
      v128.store(to, s5, 80);
      v128.store(to, s6, 96);
      v128.store(to, s7, 112);
    }
  }
}

/** out = max(sums, 0), plus `kept` unless its address is 0. Rows have 32 numbers, `stride` apart. */
export function rectify(out: usize, sums: usize, kept: usize, stride: usize, rows: i32): void {
  for (let row: usize = 0; row < <usize>rows * stride; row += stride) {
    for (let at = row; at < row + 128; at += 16) {
      const value = f32x4.pmax(v128.load(sums + at), f32x4.splat(0));
      v128.store(out + at, kept ? f32x4.add(value, v128.load(kept + at)) : value);
    }
  }
}

/**
 * 32 memories carried from row to row; a negative `stride` runs back in time. A row of `gates` has
 * 32 numbers u and then 32 values; each memory moves towards its value by ½ + ½u ÷ √(1 + u²).
 */
export function remember(out: usize, gates: usize, stride: isize, rows: i32): void {
  const half = f32x4.splat(0.5);
  for (let row = 0; row < rows; row++, out += stride, gates += stride) {
    for (let at: usize = 0; at < 128; at += 16) {
      const u = v128.load(gates + at);
      const share = step(half, half, f32x4.div(u, f32x4.sqrt(step(f32x4.splat(1), u, u))));
      const memory = row ? v128.load(out + at - stride) : f32x4.splat(0);
      v128.store(out + at, step(memory, share, f32x4.sub(v128.load(gates + at, 128), memory)));
    }
  }
}

/** Each row's 32 numbers against `weights`, plus the bias that follows those. */
export function readOut(out: usize, row: usize, stride: usize, weights: usize, rows: i32): void {
  for (const end = out + <usize>rows * 4; out < end; out += 4, row += stride) {
    let sum = f32x4.splat(0);
    for (let at: usize = 0; at < 128; at += 16) {
      sum = step(sum, v128.load(row + at), v128.load(weights + at));
    }
    const low = f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1);
    const high = f32x4.extract_lane(sum, 2) + f32x4.extract_lane(sum, 3);
    store<f32>(out, low + high + load<f32>(weights, 128));
  }
}
