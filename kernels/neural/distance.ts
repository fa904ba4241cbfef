// Weighted L1 distances from one embedding to many. Embeddings are `width` bytes, a multiple of 16.

/** Writes `count` 32-bit sums of weight × |query − source| to `out`. The weights have 16 bits. */
export function distances(
  query: usize,
  sources: usize,
  count: usize,
  width: usize,
  weights: usize,
  out: usize,
): void {
  for (let row: usize = 0; row < count; row++) {
    const source = sources + row * width;
    let low = i32x4.splat(0);
    let high = i32x4.splat(0);
    for (let i: usize = 0; i < width; i += 16) {
      const a = v128.load(query + i);
      const b = v128.load(source + i);
      const gap = i8x16.sub(i8x16.max_u(a, b), i8x16.min_u(a, b));
      const weight = weights + 2 * i;
      low = i32x4.add(low, i32x4.dot_i16x8_s(i16x8.extend_low_i8x16_u(gap), v128.load(weight)));
      high = i32x4.add(
        high,
        i32x4.dot_i16x8_s(i16x8.extend_high_i8x16_u(gap), v128.load(weight, 16)),
      );
    }
    const sum = i32x4.add(low, high);
    const total =
      i32x4.extract_lane(sum, 0) +
      i32x4.extract_lane(sum, 1) +
      i32x4.extract_lane(sum, 2) +
      i32x4.extract_lane(sum, 3);
    store<i32>(out + 4 * row, total);
  }
}
