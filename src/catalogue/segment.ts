// The seed index of some works. It has the same form in memory and on disk: buckets of seeds by
// their top bits, each [count, seeds in order, the end of each one's postings, postings].
// A posting is a work's place in the segment and the seed's place in the work, 16 bits each.

import { radixSort } from "../base/arithmetic.ts";
import { scramble } from "../base/random.ts";
import { MOTION } from "../match/prepare/habits.ts";
import type { Seeds } from "./seeds.ts";

export const SEGMENT_WORKS = 2 ** 16;
/** Building a segment takes 16 bytes a posting. */
export const SEGMENT_POSTINGS = 2 ** 25;
const BUCKET_POSTINGS = 2048;

/** The size of a work that has been removed. Its postings stay until its segment is built again. */
export const GONE = -1;

/** What a segment knows of each of its works, in columns. */
export interface Head {
  /** How many seeds its lines have, or `GONE`. */
  readonly sizes: Int32Array;
  /** A hash of its seeds, by which the same works are drawn as a sample wherever they are kept. */
  readonly fingerprints: Uint32Array;
  /** Its year, or 0. */
  readonly years: Int16Array;
  /** `MOTION.length` bytes a work. */
  readonly motions: Uint8Array;
}

/** The head's columns, in their order, as views of one run of bytes. */
export function headIn(bytes: Uint8Array, works: number): Head {
  const { buffer } = new Uint8Array(bytes);
  return {
    sizes: new Int32Array(buffer, 0, works),
    fingerprints: new Uint32Array(buffer, 4 * works, works),
    years: new Int16Array(buffer, 8 * works, works),
    motions: new Uint8Array(buffer, 10 * works),
  };
}

export interface Segment extends Head {
  /** The number of its first work. The others follow. */
  readonly first: number;
  /** It has 2 to this power buckets. */
  readonly bits: number;
  /** Valid until the next call. */
  bucket(number: number): Uint32Array;
}

const bucketOf = (hash: number, bits: number) => (bits ? hash >>> (32 - bits) : 0);

const NONE = new Uint32Array(0);
const MOST_GUESSES = 8;

/** Valid until the next call. */
export function postingsOf(segment: Segment, hash: number): Uint32Array {
  const bucket = segment.bucket(bucketOf(hash, segment.bits));
  const count = bucket[0]!;
  // Seeds are evenly spread, so a few guesses find one. Halving takes over where they are not.
  const density = (count * (1 << segment.bits)) / 2 ** 32;
  let guess = 1 + (((hash << segment.bits) >>> 0) * count) / 2 ** 32;
  for (let low = 1, high = count, guesses = MOST_GUESSES; low <= high; guesses--) {
    const at = guesses > 0 ? Math.min(Math.max(guess | 0, low), high) : (low + high) >>> 1;
    const ahead = hash - bucket[at]!;
    if (!ahead) {
      const start = 1 + 2 * count;
      const from = at > 1 ? bucket[count + at - 1]! : 0;
      return bucket.subarray(start + from, start + bucket[count + at]!);
    }
    if (ahead > 0) low = at + 1;
    else high = at - 1;
    guess = at + 0.5 + ahead * density;
  }
  return NONE;
}

export const postingsIn = ({ hashes, further = [] }: Seeds): number =>
  further.reduce((sum, each) => sum + each.hashes.length, hashes.length);

export class SegmentBuilder {
  readonly first: number;
  #sizes: number[] = [];
  #fingerprints: number[] = [];
  #years: number[] = [];
  #motions: number[] = [];
  #hashes = new Uint32Array(1024);
  #postings = new Uint32Array(1024);
  #length = 0;

  constructor(first: number) {
    this.first = first;
  }

  /** The number that the next work gets. */
  get next(): number {
    return this.first + this.#sizes.length;
  }

  get postings(): number {
    return this.#length;
  }

  hasRoomFor(works: number, postings: number): boolean {
    return (
      this.#sizes.length + works <= SEGMENT_WORKS && this.#length + postings <= SEGMENT_POSTINGS
    );
  }

  add(seeds: Seeds, year = 0): void {
    const work = this.#sizes.length << 16;
    for (const { hashes, places } of [seeds, ...(seeds.further ?? [])]) {
      this.#reserve(hashes.length);
      this.#hashes.set(hashes, this.#length);
      for (let i = 0; i < places.length; i++) this.#postings[this.#length++] = work | places[i]!;
    }
    const { hashes, motion } = seeds;
    this.#describe(
      hashes.length,
      scramble(hashes.reduce((sum, hash) => (sum + hash) | 0, 0)),
      year,
      motion,
    );
  }

  #describe(size: number, fingerprint: number, year: number, motion: Uint8Array): void {
    this.#sizes.push(size);
    this.#fingerprints.push(fingerprint);
    this.#years.push(year);
    for (const value of motion) this.#motions.push(value);
  }

  /** Takes in a segment that begins at or after `next`, without the postings of removed works. */
  absorb(segment: Segment): void {
    const { sizes, fingerprints, years, motions, first, bits } = segment;
    while (this.next < first) this.#describe(GONE, 0, 0, new Uint8Array(MOTION.length));
    const offset = this.#sizes.length << 16;
    for (let number = 0; number < 2 ** bits; number++) {
      const bucket = segment.bucket(number);
      const count = bucket[0]!;
      this.#reserve(bucket.length);
      for (let seed = 1, k = 0; seed <= count; seed++) {
        for (; k < bucket[count + seed]!; k++) {
          const posting = bucket[1 + 2 * count + k]!;
          if (sizes[posting >>> 16] === GONE) continue;
          this.#hashes[this.#length] = bucket[seed]!;
          this.#postings[this.#length++] = offset + posting;
        }
      }
    }
    for (const [i, size] of sizes.entries()) {
      this.#describe(
        size,
        fingerprints[i]!,
        years[i]!,
        motions.subarray(i * MOTION.length, (i + 1) * MOTION.length),
      );
    }
  }

  /** The builder cannot be used afterwards. */
  build(): Segment {
    const length = this.#length;
    const [hashes, postings] = radixSort(
      this.#hashes.subarray(0, length),
      this.#postings.subarray(0, length),
    );
    const bits = Math.max(0, Math.ceil(Math.log2(length / BUCKET_POSTINGS)));
    let to = 0;
    const buckets = Array.from({ length: 2 ** bits }, (_, number) => {
      const from = to;
      const limit = (number + 1) * 2 ** (32 - bits);
      let count = 0;
      for (; to < length && hashes[to]! < limit; to++) if (hashes[to] !== hashes[to + 1]) count++;
      const bucket = new Uint32Array(1 + 2 * count + to - from);
      bucket[0] = count;
      for (let k = from, seed = 1; k < to; k++) {
        if (hashes[k] === hashes[k + 1]) continue;
        bucket[seed] = hashes[k]!;
        bucket[count + seed++] = k + 1 - from;
      }
      bucket.set(postings.subarray(from, to), 1 + 2 * count);
      return bucket;
    });
    const head = {
      sizes: Int32Array.from(this.#sizes),
      fingerprints: Uint32Array.from(this.#fingerprints),
      years: Int16Array.from(this.#years),
      motions: Uint8Array.from(this.#motions),
    };
    return inMemory(this.first, head, buckets);
  }

  #reserve(more: number): void {
    if (this.#length + more <= this.#hashes.length) return;
    const grown = (old: Uint32Array) => {
      const array = new Uint32Array(2 * (this.#length + more));
      array.set(old.subarray(0, this.#length));
      return array;
    };
    this.#hashes = grown(this.#hashes);
    this.#postings = grown(this.#postings);
  }
}

/** Made apart from `build`, so that the segment does not keep its scratch arrays alive. */
const inMemory = (first: number, head: Head, buckets: Uint32Array[]): Segment => ({
  ...head,
  first,
  bits: Math.log2(buckets.length),
  bucket: (number) => buckets[number]!,
});
