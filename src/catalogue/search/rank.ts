// From a query's seeds to the works worth aligning. A work is promising when rare seeds line up
// along one diagonal, as in a shared passage, or when it has more of them anywhere than its size
// explains, as a version does. The order does not depend on how the works lie in segments.
import { kindOf, type Seeds } from "./seeds.ts";
import { GONE, postingsOf, SEGMENT_WORKS, type Segment } from "./segment.ts";

export const P = {
  chain: [0, 0.38, 0.087, 0.087, 0.1, 0.3, 0.1, 0.1],
  vote: [0, 2.3, 0.67, 1.5, 0.67, 1.5, 0.5, 0.5],
  drift: 6.8,
  decay: 0.3,
  start: 1.1,
  z: 2,
  size: 0.45,
  floor: 11,
  soft: 30,
  power: 1,
  slip: 0.45,
  budget: 6000000,
  echo: 0.5,
};

/** For each work of a segment: its chain's worth, last place and diagonal, its best chain, its votes. */
const FIELDS = 5;
let state: Float32Array | undefined;

export class SeedIndex {
  readonly works: number;
  readonly seeds: number;
  readonly #segments: readonly Segment[];
  readonly #whole: boolean[];
  #numbers?: Uint32Array;

  constructor(segments: readonly Segment[]) {
    this.#segments = segments;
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
    return this.#segments.some(({ first, sizes }) => (sizes[work - first] ?? GONE) !== GONE);
  }

  /** Every work's number. */
  numbers(): Uint32Array {
    if (this.#numbers) return this.#numbers;
    const numbers = new Uint32Array(this.works);
    this.#numbers = numbers;
    let count = 0;
    for (const { first, sizes } of this.#segments) {
      for (let i = 0; i < sizes.length; i++) if (sizes[i] !== GONE) numbers[count++] = first + i;
    }
    return numbers;
  }

  /** The `most` promising works, the best first, and any that tie with the last. */
  rank({ hashes, places }: Seeds, most: number): Promising[] {
    const holders = Array.from(hashes, (hash) => this.#holders(hash));
    const commonest = commonestWithin(holders, P.budget);
    const used = [...hashes.keys()].filter((k) => holders[k]! > 0 && holders[k]! <= commonest);
    const nats = used.map((k) => Math.log(this.seeds / holders[k]!));
    const votes = used.map(
      (k, u) => P.vote[kindOf(hashes[k]!)]! * Math.max(0.2, nats[u]! - P.floor) ** P.power,
    );
    const mean = used.reduce((sum, k, u) => sum + votes[u]! * holders[k]!, 0) / this.seeds;
    const variance = used.reduce((sum, k, u) => sum + votes[u]! ** 2 * holders[k]!, 0) / this.seeds;

    state ??= new Float32Array(SEGMENT_WORKS * FIELDS);
    let found: Promising[] = [];
    let least = -Infinity;
    const trim = () => {
      found.sort((a, b) => b.promise - a.promise);
      least = found[most - 1]?.promise ?? least;
      found = found.filter(({ promise }) => promise >= least);
    };
    for (const segment of this.#segments) {
      const { first, sizes } = segment;
      for (const [u, k] of used.entries()) {
        const link = nats[u]! * P.chain[kindOf(hashes[k]!)]!;
        follow(
          state,
          postingsOf(segment, hashes[k]!),
          places[k]!,
          nats[u]! * P.start,
          link,
          votes[u]!,
        );
      }
      for (
        let work = 0, at = 0, limit = found.length + 2 * most;
        work < sizes.length;
        work++, at += FIELDS
      ) {
        const size = sizes[work]!;
        if (!state[at + 4] || size === GONE) continue;
        const excess = (state[at + 4]! - mean * size) / Math.sqrt(variance * size + P.soft);
        const gross = state[at + 3]! + P.z * Math.max(excess, P.echo * excess);
        if (gross < least) continue;
        const promise = Math.fround(gross - P.size * Math.log(size));
        if (promise < least || found.push({ work: first + work, promise }) < limit) continue;
        trim();
        limit = 2 * found.length;
      }
      state.fill(0, 0, sizes.length * FIELDS);
    }
    trim();
    return found;
  }

  #holders(hash: number): number {
    let holders = 0;
    for (const [s, segment] of this.#segments.entries()) {
      const postings = postingsOf(segment, hash);
      holders += postings.length;
      if (this.#whole[s]) continue;
      for (const posting of postings) if (segment.sizes[posting >>> 16] === GONE) holders--;
    }
    return holders;
  }
}

export interface Promising {
  readonly work: number;
  readonly promise: number;
}

/** The most holders that a seed may have, if the rarest are followed until the budget is spent. */
function commonestWithin(holders: readonly number[], budget: number): number {
  let spent = 0;
  for (const count of holders.toSorted((a, b) => a - b)) {
    spent += count;
    if (spent > budget) return count;
  }
  return Infinity;
}

/** Counts one seed of the query for each work that holds it. */
function follow(
  state: Float32Array,
  postings: Uint32Array,
  place: number,
  start: number,
  link: number,
  vote: number,
): void {
  const { drift, decay, slip } = P;
  for (let p = 0; p < postings.length; p++) {
    const posting = postings[p]!;
    const at = (posting >>> 16) * FIELDS;
    const diagonal = (posting & 0xffff) - place;
    const apart = Math.abs(diagonal - state[at + 2]!);
    const left = state[at]! - decay * Math.abs(place - state[at + 1]!);
    state[at + 4]! += vote;
    const worth = apart <= drift ? Math.max(left + link - slip * apart, start) : start;
    if (apart > drift && worth < left) continue;
    state[at] = worth;
    state[at + 1] = place;
    state[at + 2] = diagonal;
    if (worth > state[at + 3]!) state[at + 3] = worth;
  }
}
