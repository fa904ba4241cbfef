// Matrix products in 32-bit floats. Pointers and strides are in bytes.

/** Rows of A that are multiplied at once, and the columns of B: eight sums stay in registers. */
const STRIP = 4;
const PANEL = 8;

/** Copies four lines into `to`, so that their four values at each depth lie side by side. */
function interleave(
  from: usize,
  line: usize,
  step: usize,
  depth: i32,
  to: usize,
  gap: usize,
): void {
  let k = 0;
  if (line === 4) {
    for (; k < depth; k++, from += step, to += gap) v128.store(to, v128.load(from));
    return;
  }
  for (; k + 4 <= depth; k += 4, from += 16, to += 4 * gap) {
    const a = v128.load(from);
    const b = v128.load(from + line);
    const c = v128.load(from + 2 * line);
    const d = v128.load(from + 3 * line);
    const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
    const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
    const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
    const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
    v128.store(to, v128.shuffle<f64>(abLow, cdLow, 0, 2));
    v128.store(to + gap, v128.shuffle<f64>(abLow, cdLow, 1, 3));
    v128.store(to + 2 * gap, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
    v128.store(to + 3 * gap, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
  }
  for (; k < depth; k++, from += 4, to += gap) {
    for (let i: usize = 0; i < 4; i++) store<f32>(to + 4 * i, load<f32>(from + i * line));
  }
}

function plusProduct(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function put(to: usize, sum: v128, add: bool): void {
  v128.store(to, add ? f32x4.add(sum, v128.load(to)) : sum);
}

function stripTimesPanels(
  strip: usize,
  b: usize,
  depth: i32,
  c: usize,
  cRow: usize,
  rows: i32,
  columns: i32,
  add: bool,
): void {
  const stripEnd = strip + depth * 16;
  for (const end = c + columns * 4; c < end; c += 32) {
    let c00 = f32x4.splat(0);
    let c01 = c00;
    let c10 = c00;
    let c11 = c00;
    let c20 = c00;
    let c21 = c00;
    let c30 = c00;
    let c31 = c00;
    let a = strip;
    do {
      const b0 = v128.load(b);
      const b1 = v128.load(b, 16);
      const a0 = v128.load32_splat(a);
      c00 = plusProduct(c00, a0, b0);
      c01 = plusProduct(c01, a0, b1);
      const a1 = v128.load32_splat(a, 4);
      c10 = plusProduct(c10, a1, b0);
      c11 = plusProduct(c11, a1, b1);
      const a2 = v128.load32_splat(a, 8);
      c20 = plusProduct(c20, a2, b0);
      c21 = plusProduct(c21, a2, b1);
      const a3 = v128.load32_splat(a, 12);
      c30 = plusProduct(c30, a3, b0);
      c31 = plusProduct(c31, a3, b1);
      a += 16;
      b += 32;
    } while (a < stripEnd);
    put(c, c00, add);
    put(c + 16, c01, add);
    if (rows < 2) continue;
    put(c + cRow, c10, add);
    put(c + cRow + 16, c11, add);
    if (rows < 3) continue;
    put(c + 2 * cRow, c20, add);
    put(c + 2 * cRow + 16, c21, add);
    if (rows < 4) continue;
    put(c + 3 * cRow, c30, add);
    put(c + 3 * cRow + 16, c31, add);
  }
}

/** One row times B, whose rows are contiguous. It adds in the same order as a strip does. */
function rowTimesRows(
  a: usize,
  b: usize,
  bRow: usize,
  depth: i32,
  c: usize,
  columns: i32,
  add: bool,
): void {
  const aEnd = a + depth * 4;
  const end = c + columns * 4;
  for (; c + 128 <= end; c += 128, b += 128) {
    let c0 = f32x4.splat(0);
    let c1 = c0;
    let c2 = c0;
    let c3 = c0;
    let c4 = c0;
    let c5 = c0;
    let c6 = c0;
    let c7 = c0;
    for (let from = a, row = b; from < aEnd; from += 4, row += bRow) {
      const x = v128.load32_splat(from);
      c0 = plusProduct(c0, x, v128.load(row));
      c1 = plusProduct(c1, x, v128.load(row, 16));
      c2 = plusProduct(c2, x, v128.load(row, 32));
      c3 = plusProduct(c3, x, v128.load(row, 48));
      c4 = plusProduct(c4, x, v128.load(row, 64));
      c5 = plusProduct(c5, x, v128.load(row, 80));
      c6 = plusProduct(c6, x, v128.load(row, 96));
      c7 = plusProduct(c7, x, v128.load(row, 112));
    }
    put(c, c0, add);
    put(c + 16, c1, add);
    put(c + 32, c2, add);
    put(c + 48, c3, add);
    put(c + 64, c4, add);
    put(c + 80, c5, add);
    put(c + 96, c6, add);
    put(c + 112, c7, add);
  }
  for (; c < end; c += 16, b += 16) {
    let sum = f32x4.splat(0);
    for (let from = a, row = b; from < aEnd; from += 4, row += bRow) {
      sum = plusProduct(sum, v128.load32_splat(from), v128.load(row));
    }
    put(c, sum, add);
  }
}

function pairSums(a: v128, b: v128): v128 {
  return f32x4.add(v128.shuffle<f32>(a, b, 0, 2, 4, 6), v128.shuffle<f32>(a, b, 1, 3, 5, 7));
}

/** One row times B, whose columns are contiguous. The depth is a multiple of 4. */
function rowTimesColumns(
  a: usize,
  b: usize,
  bColumn: usize,
  depth: i32,
  c: usize,
  columns: i32,
  add: bool,
): void {
  const aEnd = a + depth * 4;
  for (const end = c + columns * 4; c < end; c += 16, b += 4 * bColumn) {
    let c0 = f32x4.splat(0);
    let c1 = c0;
    let c2 = c0;
    let c3 = c0;
    for (let from = a, column = b; from < aEnd; from += 16, column += 16) {
      const x = v128.load(from);
      c0 = plusProduct(c0, x, v128.load(column));
      c1 = plusProduct(c1, x, v128.load(column + bColumn));
      c2 = plusProduct(c2, x, v128.load(column + 2 * bColumn));
      c3 = plusProduct(c3, x, v128.load(column + 3 * bColumn));
    }
    put(c, pairSums(pairSums(c0, c1), pairSums(c2, c3)), add);
  }
}

/**
 * C = A × B, or C += A × B. One stride of A and one of B is 4, so either may be transposed. C's
 * `columns` are a multiple of 8. Up to three rows past A are read. `scratch` holds depth ×
 * (columns + 4) floats.
 */
export function multiply(
  c: usize,
  cRow: usize,
  a: usize,
  aRow: usize,
  aColumn: usize,
  b: usize,
  bRow: usize,
  bColumn: usize,
  rows: i32,
  depth: i32,
  columns: i32,
  add: bool,
  scratch: usize,
): void {
  if (rows === 1 && aColumn === 4) {
    if (bColumn === 4) rowTimesRows(a, b, bRow, depth, c, columns, add);
    else rowTimesColumns(a, b, bColumn, depth, c, columns, add);
    return;
  }
  const panels = scratch + depth * 16;
  for (let j = 0; j < columns; j += PANEL) {
    const panel = panels + j * depth * 4;
    interleave(b + bColumn * j, bColumn, bRow, depth, panel, 32);
    interleave(b + bColumn * (j + 4), bColumn, bRow, depth, panel + 16, 32);
  }
  for (let i = 0; i < rows; i += STRIP) {
    interleave(a + aRow * i, aRow, aColumn, depth, scratch, 16);
    stripTimesPanels(scratch, panels, depth, c + cRow * i, cRow, rows - i, columns, add);
  }
}
