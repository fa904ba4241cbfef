// The arithmetic of the melody and downbeat networks. Addresses and strides are in bytes, numbers are f32.

function step(sum: v128, factor: v128, row: v128): v128 {
  return f32x4.add(sum, f32x4.mul(factor, row));
}

/**
 * out = start + a × b, where `b` is dense and its `columns` are a multiple of 16. Two rows' sums stay
 * in eight vectors; an odd last row is worked twice. A `startRow` of 0 adds one row of biases to
 * all; swapped strides transpose `a`.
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
  for (let row: usize = 0; row < <usize>rows; row += 2) {
    const next = min(row + 1, <usize>rows - 1);
    for (let column: usize = 0; column < bRow; column += 64) {
      const pFrom = start + row * startRow + column;
      const qFrom = start + next * startRow + column;
      let p0 = v128.load(pFrom, 0);
      let p1 = v128.load(pFrom, 16);
      let p2 = v128.load(pFrom, 32);
      let p3 = v128.load(pFrom, 48);
      let q0 = v128.load(qFrom, 0);
      let q1 = v128.load(qFrom, 16);
      let q2 = v128.load(qFrom, 32);
      let q3 = v128.load(qFrom, 48);
      let pLeft = a + row * aRow;
      let qLeft = a + next * aRow;
      let right = b + column;
      for (const end = right + <usize>inner * bRow; right < end; right += bRow) {
        const p = v128.load32_splat(pLeft);
        const q = v128.load32_splat(qLeft);
        const w0 = v128.load(right, 0);
        p0 = step(p0, p, w0);
        q0 = step(q0, q, w0);
        const w1 = v128.load(right, 16);
        p1 = step(p1, p, w1);
        q1 = step(q1, q, w1);
        const w2 = v128.load(right, 32);
        p2 = step(p2, p, w2);
        q2 = step(q2, q, w2);
        const w3 = v128.load(right, 48);
        p3 = step(p3, p, w3);
        q3 = step(q3, q, w3);
        pLeft += aColumn;
        qLeft += aColumn;
      }
      const pTo = out + row * outRow + column;
      const qTo = out + next * outRow + column;
      v128.store(pTo, p0, 0);
      v128.store(pTo, p1, 16);
      v128.store(pTo, p2, 32);
      v128.store(pTo, p3, 48);
      v128.store(qTo, q0, 0);
      v128.store(qTo, q1, 16);
      v128.store(qTo, q2, 32);
      v128.store(qTo, q3, 48);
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
