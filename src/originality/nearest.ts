import { kernelFactory, reserve } from "../base/wasm.ts";
import { type BarSets, countOf, sizeOf } from "./bars.ts";
import wasm from "./nearest.wasm.ts";

/** Distinct training bars. */
export interface TrainingSets extends BarSets {
  /** How many training bars each stands for, and how many of those are motifs. Default: 1 and 0. */
  readonly counts?: ArrayLike<number>;
  readonly motifCounts?: ArrayLike<number>;
}

/**
 * Offsets in one query's result. J is `shared` ÷ `union`; `shift` is the query minus the bar.
 * Of tied bars, `bar` is the one at the smallest shift, then the first. With no tie, nothing is shared.
 */
export const NEAREST = { shared: 0, union: 1, bar: 2, shift: 3, ties: 4, motifTies: 5 } as const;
export const NEAREST_FIELDS = 6;

/** "Any key" is every shift of up to this many semitones. */
export const ANY_KEY = 12;

export function noResults(queries: number): Int32Array {
  return new Int32Array(queries * NEAREST_FIELDS).map(
    (_, at) => +(at % NEAREST_FIELDS === NEAREST.union),
  );
}

/** Results as floors for a later search: their J, and no bar. */
export const floorsFrom = (results: Int32Array): Int32Array =>
  results.map((value, at) => (at % NEAREST_FIELDS <= NEAREST.union ? value : 0));

/** Above 0 where the result at `i` of `a` has a higher J than that at `j` of `b`, and 0 for a tie. */
export const leadOf = (a: Int32Array, i: number, b: Int32Array, j: number): number =>
  a[i + NEAREST.shared]! * b[j + NEAREST.union]! - b[j + NEAREST.shared]! * a[i + NEAREST.union]!;

/** For each query, the result with the higher J; `a`'s in a tie. */
export const higherOf = (a: Int32Array, b: Int32Array): Int32Array =>
  a.map((value, at) => {
    const start = at - (at % NEAREST_FIELDS);
    return leadOf(a, start, b, start) < 0 ? b[at]! : value;
  });

/** Larger segments were no quicker. */
const SEGMENT_BARS = 16_384;
/** Bounds a segment's memory where bars have little in common. */
const SEGMENT_ROWS = 12_000;
const DIRECT_ENTRIES = 8192;
/** Vectors of 128 bars to one of a bitmap's summary. */
const UNITED = 4;
const RECORD_FIELDS = 5;
const COUNTER_BYTES = 32 * 80;
const EMPTY = COUNTER_BYTES;
/** Queries in one call, so that the engine gets the chance to swap in optimised code. */
const CALL_QUERIES = 64;

type Kernel = Record<"entry" | "search", (...values: number[]) => number>;

/** An exact index of bars. */
export class BarIndex {
  readonly #kernel = kernelFactory<Kernel>(wasm)();
  /** For each segment, the kernel's first arguments. */
  readonly #segments: [
    table: number,
    bits: number,
    records: number,
    spans: number,
    bars: number,
  ][] = [];
  #words = new Int32Array(0);
  #end = 0;

  readonly #withTies: boolean;

  /** Without ties it is quicker, and finds the same J, but any one of the nearest bars. */
  constructor(training: TrainingSets, withTies = true) {
    this.#withTies = withTies;
    this.#allocate(COUNTER_BYTES + SEGMENT_BARS / 4);
    for (let count = 0; count < 32; count++) {
      for (let plane = 0; plane < 5; plane++) {
        this.#words.fill(
          -((count >> plane) & 1),
          20 * count + 4 * plane,
          20 * count + 4 * plane + 4,
        );
      }
    }
    const order = Array.from({ length: countOf(training) }, (_, i) => i);
    order.sort((a, b) => sizeOf(training, a) - sizeOf(training, b));
    for (let from = 0; from < order.length; )
      from += this.#addSegment(training, order.slice(from, from + SEGMENT_BARS));
    // Bars of middling size come first: they soon give a good J, which rules out more of the rest.
    const middle = this.#segments[this.#segments.length >> 1]?.[0] ?? 0;
    this.#segments.sort((a, b) => Math.abs(a[0] - middle) - Math.abs(b[0] - middle));
  }

  /**
   * Each query's nearest bar at shifts of up to ±`reach`: `NEAREST_FIELDS` numbers a query.
   * Bars below the J of `floor`, which is a result too, are passed over, and that saves time.
   */
  nearest(queries: BarSets, reach: number, floor = noResults(countOf(queries))): Int32Array {
    const count = countOf(queries);
    const kept = this.#end;
    const [starts, notes, results] = [queries.starts, queries.notes, floor].map((values) => {
      const address = this.#allocate(values.byteLength);
      this.#words.set(values, address / 4);
      return address;
    }) as [number, number, number];
    for (let q = 0; q < count && this.#withTies; q++) {
      const at = results / 4 + q * NEAREST_FIELDS;
      this.#words.fill(0, at + NEAREST.bar, at + NEAREST_FIELDS);
    }
    const rows = this.#allocate(queries.notes.byteLength + 16);
    for (const segment of this.#segments) {
      for (let q = 0; q < count; q += CALL_QUERIES) {
        const some = Math.min(CALL_QUERIES, count - q);
        this.#kernel.search(
          ...segment,
          EMPTY,
          starts + 4 * q,
          notes,
          some,
          reach,
          +this.#withTies,
          rows,
          results + 4 * NEAREST_FIELDS * q,
        );
      }
    }
    this.#end = kept;
    return this.#words.slice(results / 4, results / 4 + floor.length);
  }

  /** Takes as many of these bars as fit, and returns how many. */
  #addSegment(training: TrainingSets, ids: number[]): number {
    const { starts, notes, counts, motifCounts } = training;
    const { entry } = this.#kernel;
    const total = ids.reduce((sum, id) => sum + sizeOf(training, id), 0);
    const bits = Math.ceil(
      Math.log2(2 * Math.min(total, SEGMENT_ROWS + sizeOf(training, ids.at(-1)!)) + 2),
    );
    const table = this.#allocate(8 * DIRECT_ENTRIES + (8 << bits));
    const entries: number[] = [];
    let bars = 0;
    for (; bars < ids.length && entries.length < SEGMENT_ROWS; bars++) {
      for (let n = starts[ids[bars]!]!; n < starts[ids[bars]! + 1]!; n++) {
        const at = entry(table, bits, notes[n]!) / 4;
        if (!this.#words[at]) entries.push(at);
        this.#words[at] = notes[n]! + 1;
      }
    }
    const vectors = Math.ceil(bars / 128);
    const summary = Math.ceil(vectors / UNITED);
    // An odd number of cache lines, so that bitmaps do not compete for the same few.
    const rowBytes =
      vectors > 3 ? 64 * (Math.ceil((summary + vectors) / 4) | 1) : 16 * (summary + vectors);
    const records = this.#allocate(4 * RECORD_FIELDS * bars);
    const spans = this.#allocate(8 * vectors);
    const bitmaps = this.#allocate(rowBytes * entries.length);
    const words = this.#words;
    for (const [row, at] of entries.entries()) words[at + 1] = bitmaps + row * rowBytes;
    for (let bar = 0; bar < bars; bar++) {
      const id = ids[bar]!;
      words[spans / 4 + 2 * (bar >> 7)] ||= sizeOf(training, id);
      words[spans / 4 + 2 * (bar >> 7) + 1] = sizeOf(training, id);
      words.set(
        [sizeOf(training, id), id, counts?.[id] ?? 1, motifCounts?.[id] ?? 0],
        records / 4 + RECORD_FIELDS * bar,
      );
      for (let n = starts[id]!; n < starts[id + 1]!; n++) {
        const word = (words[entry(table, bits, notes[n]!) / 4 + 1]! >>> 2) + ((bar >> 5) & 3);
        words[word + 4 * Math.floor((bar >> 7) / UNITED)]! |= 1 << (bar & 31);
        words[word + 4 * (summary + (bar >> 7))]! |= 1 << (bar & 31);
      }
    }
    this.#segments.push([table, bits, records, spans, bars]);
    return bars;
  }

  #allocate(bytes: number): number {
    const start = this.#end;
    this.#end += 64 * Math.ceil(bytes / 64);
    if (this.#end > this.#words.byteLength) {
      reserve(this.#kernel.memory, 1.25 * this.#end);
      this.#words = new Int32Array(this.#kernel.memory.buffer);
    }
    return start;
  }
}
