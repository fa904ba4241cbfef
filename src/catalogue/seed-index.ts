// The segments of a collection as one index.
import { GONE, postingsOf, type Segment } from "./segment.ts";

export interface HeldSeed {
  readonly seed: number;
  readonly holders: number;
  /** In the segment of this index. Valid until a collection is next read. */
  postingsIn(segment: number): Uint32Array;
}

/** So many postings are quicker to copy than to look up again. */
const KEPT_POSTINGS = 1024;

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
    return this.sizeOf(work) !== GONE;
  }

  sizeOf(work: number): number {
    const segment = this.segments.findLast(({ first }) => first <= work);
    return segment?.sizes[work - segment.first] ?? GONE;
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
      return drawn
        .filter(({ fingerprint }) => fingerprint <= last)
        .sort((a, b) => a.fingerprint - b.fingerprint);
    }
  }

  /** Calls `visit` with each work that has a seed, in ascending order. It must read no collection. */
  eachHolder(seed: number | HeldSeed, visit: (work: number, place: number) => void): void {
    for (let s = 0; s < this.segments.length; s++) {
      const { first, sizes } = this.segments[s]!;
      const postings =
        typeof seed === "number" ? postingsOf(this.segments[s]!, seed) : seed.postingsIn(s);
      for (let i = 0; i < postings.length; i++) {
        const posting = postings[i]!;
        if (sizes[posting >>> 16] !== GONE) visit(first + (posting >>> 16), posting & 0xffff);
      }
    }
  }

  worksWith(hash: number): Uint32Array {
    const works: number[] = [];
    this.eachHolder(hash, (work) => works.push(work));
    return Uint32Array.from(works);
  }

  /** Those of some seeds that any work has, by their indexes, less the commonest once `postings` are spent. */
  rarestOf(hashes: Uint32Array, postings: number): HeldSeed[] {
    const kept = this.segments.map(() => new Array<Uint32Array | undefined>(hashes.length));
    const counts = new Uint32Array(hashes.length);
    let [room, used, total] = [new Uint32Array(0), 0, 0];
    for (const [s, segment] of this.segments.entries()) {
      for (let seed = 0; seed < hashes.length; seed++) {
        const found = postingsOf(segment, hashes[seed]!);
        const holders = this.#holdersIn(s, found);
        counts[seed]! += holders;
        total += holders;
        if (!found.length) kept[s]![seed] = found;
        else if (found.length <= KEPT_POSTINGS) {
          // Copies share a buffer, since making one costs more than filling it.
          if (used + found.length > room.length)
            [room, used] = [new Uint32Array(8 * KEPT_POSTINGS), 0];
          room.set(found, used);
          kept[s]![seed] = room.subarray(used, used + found.length);
          used += found.length;
        }
      }
    }
    let commonest = Infinity;
    if (total > postings) {
      const sorted = counts.toSorted();
      for (let i = 0, spent = 0; spent <= postings; spent += commonest) commonest = sorted[i++]!;
    }
    const held: HeldSeed[] = [];
    for (let seed = 0; seed < hashes.length; seed++) {
      const holders = counts[seed]!;
      if (!holders || holders > commonest) continue;
      held.push({
        seed,
        holders,
        postingsIn: (s) => kept[s]![seed] ?? postingsOf(this.segments[s]!, hashes[seed]!),
      });
    }
    return held;
  }

  holdersOf(hash: number): number {
    return this.segments.reduce(
      (sum, each, s) => sum + this.#holdersIn(s, postingsOf(each, hash)),
      0,
    );
  }

  #holdersIn(s: number, postings: Uint32Array): number {
    if (this.#whole[s]) return postings.length;
    const { sizes } = this.segments[s]!;
    let holders = 0;
    for (let p = 0; p < postings.length; p++) if (sizes[postings[p]! >>> 16] !== GONE) holders++;
    return holders;
  }
}
