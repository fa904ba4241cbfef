// Runs of consecutive codes, such as a line's intervals, as hashes.
import { scramble } from "./random.ts";

const BASE = 0x01000193;

/** The hash of the `length` codes from each place. Equal runs have equal hashes under one `salt`. */
export function ngramHashes(codes: ArrayLike<number>, length: number, salt = 0): Uint32Array {
  const hashes = new Uint32Array(Math.max(codes.length - length + 1, 0));
  let [rolling, power] = [0, 1];
  for (let i = 0; i < length; i++) power = Math.imul(power, BASE);
  for (let i = 0; i < codes.length; i++) {
    rolling = (Math.imul(rolling, BASE) + codes[i]!) | 0;
    if (i >= length) rolling = (rolling - Math.imul(power, codes[i - length]!)) | 0;
    if (i >= length - 1) hashes[i - length + 1] = scramble(rolling + salt);
  }
  return hashes;
}

/** The steps from each value to the next. */
export function stepsBetween(values: ArrayLike<number>): number[] {
  const steps: number[] = [];
  for (let i = 1; i < values.length; i++) steps.push(values[i]! - values[i - 1]!);
  return steps;
}

/** An open hash table, kept between calls, of places plus 1. */
let slots = new Int32Array(0);

/** For each hash, the first place that has it. */
export function firstPlaces(hashes: ArrayLike<number>): number[] {
  const size = 4 << Math.ceil(Math.log2(hashes.length || 1));
  if (slots.length < size) slots = new Int32Array(size);
  slots.fill(0, 0, size);
  const first: number[] = [];
  for (let i = 0; i < hashes.length; i++) {
    let slot = (hashes[i]! >>> 3) & (size - 1);
    while (slots[slot] && hashes[slots[slot]! - 1] !== hashes[i]) slot = (slot + 1) & (size - 1);
    slots[slot] ||= i + 1;
    first.push(slots[slot]! - 1);
  }
  return first;
}

/** For each code, where the `length` codes that end with it first do so. The earliest are all new. */
export function firstOccurrences(codes: ArrayLike<number>, length: number): number[] {
  const places = firstPlaces(ngramHashes(codes, length));
  const first: number[] = [];
  for (let i = 0; i < codes.length; i++)
    first.push(i < length - 1 ? i : places[i - length + 1]! + length - 1);
  return first;
}
