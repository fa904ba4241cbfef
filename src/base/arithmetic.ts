export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i]! * b[i]!;
  return sum;
}

/** log(eᵃ + eᵇ), in a form that cannot overflow. */
export const logSum = (a: number, b: number): number =>
  Math.max(a, b) + Math.log1p(Math.exp(-Math.abs(a - b || 0)));

export const mean = (values: readonly (number | boolean)[]): number =>
  values.reduce<number>((sum, value) => sum + Number(value), 0) / values.length;

/** Of an even number of values, the upper of the middle two. */
export const median = (values: readonly number[]): number | undefined =>
  values.toSorted((a, b) => a - b)[values.length >> 1];

/** At most `count` of the items, evenly spaced. */
export const spread = <T>(items: readonly T[], count: number): T[] =>
  items.length <= count
    ? [...items]
    : Array.from(
        { length: count },
        (_, i) => items[Math.floor(((i + 0.5) * items.length) / count)]!,
      );

/** How many of the ascending `values` are at most `limit`. */
export function countUpTo(values: ArrayLike<number>, limit: number): number {
  let low = 0;
  let high = values.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (values[middle]! <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sorts both arrays by the first, keeping the order of equals. */
export function radixSort(keys: Uint32Array, values: Uint32Array): [Uint32Array, Uint32Array] {
  let [toKeys, toValues]: Uint32Array[] = [
    new Uint32Array(keys.length),
    new Uint32Array(keys.length),
  ];
  for (let shift = 0; shift < 32; shift += 11) {
    const starts = new Uint32Array(2049);
    for (let i = 0; i < keys.length; i++) starts[((keys[i]! >>> shift) & 2047) + 1]!++;
    for (let digit = 1; digit < 2048; digit++) starts[digit]! += starts[digit - 1]!;
    for (let i = 0; i < keys.length; i++) {
      const to = starts[(keys[i]! >>> shift) & 2047]!++;
      toKeys![to] = keys[i]!;
      toValues![to] = values[i]!;
    }
    [keys, values, toKeys, toValues] = [toKeys!, toValues!, keys, values];
  }
  return [keys, values];
}
