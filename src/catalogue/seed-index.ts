// The segments of a collection as one index.
import { GONE, postingsOf, type Segment } from "./segment.ts";

export class SeedIndex {
  readonly works: number;
  readonly seeds: number;
  readonly segments: readonly Segment[];
  readonly #whole: boolean[];
  #numbers?: Uint32Array;

  constructor(segments: readonly Segment[]) {
    this.segments = segments;
    let [works, seeds] = [0, 0];
    this.#whole = segments.map(({ sizes }) => {
      const before = works;
      for (let i = 0; i < sizes.length; i++) {
        if (sizes[i] === GONE) continue;
        works++;
        seeds += sizes[i]!;
      }
      return works - before === sizes.length;
    });
    this.works = works;
    this.seeds = seeds;
  }

  has(work: number): boolean {
    return this.segments.some(({ first, sizes }) => (sizes[work - first] ?? GONE) !== GONE);
  }

  /** Every work's number. */
  numbers(): Uint32Array {
    if (this.#numbers) return this.#numbers;
    const numbers = new Uint32Array(this.works);
    this.#numbers = numbers;
    let count = 0;
    for (const { first, sizes } of this.segments) {
      for (let i = 0; i < sizes.length; i++) if (sizes[i] !== GONE) numbers[count++] = first + i;
    }
    return numbers;
  }

  /** The `size` works with the least fingerprints, and any that tie with the last, in their order. */
  sample(size: number): { work: number; fingerprint: number }[] {
    // Fingerprints are evenly spread, so a first cut keeps a few times as many as are needed.
    for (let limit = (2 ** 32 * 2 * size) / this.works; ; limit *= 4) {
      const drawn: { work: number; fingerprint: number }[] = [];
      for (const { first, sizes, fingerprints } of this.segments) {
        for (let i = 0; i < sizes.length; i++) {
          if (fingerprints[i]! <= limit && sizes[i] !== GONE)
            drawn.push({ work: first + i, fingerprint: fingerprints[i]! });
        }
      }
      if (drawn.length < Math.min(size, this.works)) continue;
      const last =
        Uint32Array.from(drawn, ({ fingerprint }) => fingerprint).sort()[size - 1] ?? Infinity;
      return drawn.filter(({ fingerprint }) => fingerprint <= last);
    }
  }

  /** The works that have a seed, in ascending order. */
  worksWith(hash: number): Uint32Array {
    const works = this.segments.flatMap((segment) =>
      Array.from(postingsOf(segment, hash), (posting) => posting >>> 16)
        .filter((place) => segment.sizes[place] !== GONE)
        .map((place) => segment.first + place),
    );
    return Uint32Array.from(works).sort();
  }

  holdersOf(hash: number): number {
    let holders = 0;
    for (let s = 0; s < this.segments.length; s++) {
      const segment = this.segments[s]!;
      const postings = postingsOf(segment, hash);
      holders += postings.length;
      if (this.#whole[s]) continue;
      for (const posting of postings) if (segment.sizes[posting >>> 16] === GONE) holders--;
    }
    return holders;
  }
}
