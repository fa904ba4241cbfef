// From a query's seeds to the works worth aligning. A work is promising when rare seeds line up
// along one diagonal, as in a shared passage, or when it has more of them anywhere than its size
// explains, as a version does. The order does not depend on how the works lie in segments.
import { kindOf, type Seeds } from "./seeds.ts";
import { GONE, postingsOf, SEGMENT_WORKS, type Segment } from "./segment.ts";

/** A chain of seeds, in nats. */
const CHAIN = {
  /** Its first seed counts this many times its rarity. */
  start: 1.7,
  /** What each note without a seed costs. */
  decay: 0.2,
  /** What each note of difference between diagonals costs, and the most that it may be. */
  slip: 0.68,
  drift: 10,
};
const VOTES = {
  /** A seed's vote grows with its rarity past this many nats. */
  common: 11,
  least: 0.2,
  /** Added to the variance of a work's votes, so that a tiny work does not win by one seed. */
  steadying: 20,
  /** Nats for each standard deviation above the mean. Below it, half as many. */
  worth: 3,
};
/** Nats against each doubling of a work's size, since larger works hold longer chains by chance. */
const SIZE_COST = 0.3 * Math.LN2;
/** The most postings that a query follows. Its commonest seeds, which tell least, are left out. */
const POSTINGS_A_QUERY = 4_000_000;

/** Offsets in a work's row of `state`. */
const WORTH = 0;
const PLACE = 1;
const DIAGONAL = 2;
const BEST = 3;
const VOTED = 4;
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
  rank(seeds: Seeds, most: number): Ranked[] {
    const clues = this.#cluesOf(seeds);
    // The votes that chance gives a work, for each of its seeds.
    const mean = clues.reduce((sum, { vote, holders }) => sum + vote * holders, 0) / this.seeds;
    const variance =
      clues.reduce((sum, { vote, holders }) => sum + vote ** 2 * holders, 0) / this.seeds;

    state ??= new Float32Array(SEGMENT_WORKS * FIELDS);
    let found: Ranked[] = [];
    let least = -Infinity;
    let limit = 2 * most;
    const trim = () => {
      const seedScores = Float32Array.from(found.map(({ seedScore }) => seedScore)).sort();
      least = seedScores.at(-most) ?? least;
      found = found.filter(({ seedScore }) => seedScore >= least);
      limit = 2 * Math.max(found.length, most);
    };
    for (const segment of this.#segments) {
      const { first, sizes } = segment;
      state.fill(0, 0, sizes.length * FIELDS);
      for (const clue of clues) follow(state, postingsOf(segment, clue.hash), clue);
      for (let work = 0, at = 0; work < sizes.length; work++, at += FIELDS) {
        const size = sizes[work]!;
        if (!state[at + VOTED] || size === GONE) continue;
        const excess =
          (state[at + VOTED]! - mean * size) / Math.sqrt(variance * size + VOTES.steadying);
        const gross = state[at + BEST]! + VOTES.worth * Math.max(excess, excess / 2);
        if (gross < least) continue;
        const seedScore = Math.fround(gross - SIZE_COST * Math.log2(size));
        if (seedScore >= least && found.push({ work: first + work, seedScore }) >= limit) trim();
      }
    }
    trim();
    return found.sort((a, b) => b.seedScore - a.seedScore);
  }

  #cluesOf({ hashes, places }: Seeds): Clue[] {
    const counts = hashes.map((hash) => this.#holders(hash));
    const commonest = commonestWithin(counts, POSTINGS_A_QUERY);
    const clues: Clue[] = [];
    for (let k = 0; k < counts.length; k++) {
      const holders = counts[k]!;
      if (!holders || holders > commonest) continue;
      const { link, vote } = kindOf(hashes[k]!);
      const nats = Math.log(this.seeds / holders);
      clues.push({
        hash: hashes[k]!,
        place: places[k]!,
        holders,
        start: CHAIN.start * nats,
        link: link * nats,
        vote: vote * Math.max(nats - VOTES.common, VOTES.least),
      });
    }
    return clues;
  }

  #holders(hash: number): number {
    let holders = 0;
    for (let s = 0; s < this.#segments.length; s++) {
      const segment = this.#segments[s]!;
      const postings = postingsOf(segment, hash);
      holders += postings.length;
      if (this.#whole[s]) continue;
      for (const posting of postings) if (segment.sizes[posting >>> 16] === GONE) holders--;
    }
    return holders;
  }
}

/** A seed of the query, and what it is worth as a chain's start, as a link in one, and as a vote. */
interface Clue {
  readonly hash: number;
  readonly place: number;
  readonly holders: number;
  readonly start: number;
  readonly link: number;
  readonly vote: number;
}

export interface Ranked {
  readonly work: number;
  readonly seedScore: number;
}

/** The most holders that a seed may have, if the rarest are followed until the budget is spent. */
function commonestWithin(holders: Uint32Array, budget: number): number {
  let spent = 0;
  for (const count of holders.toSorted()) {
    spent += count;
    if (spent > budget) return count;
  }
  return Infinity;
}

/** Counts one seed of the query for each work that holds it. A work has one chain at a time. */
function follow(
  state: Float32Array,
  postings: Uint32Array,
  { place, start, link, vote }: Clue,
): void {
  const { drift, decay, slip } = CHAIN;
  for (let p = 0; p < postings.length; p++) {
    const posting = postings[p]!;
    const at = (posting >>> 16) * FIELDS;
    const diagonal = (posting & 0xffff) - place;
    const apart = Math.abs(diagonal - state[at + DIAGONAL]!);
    const left = state[at + WORTH]! - decay * Math.abs(place - state[at + PLACE]!);
    state[at + VOTED]! += vote;
    if (apart > drift && start < left) continue;
    const worth = apart > drift ? start : Math.max(left + link - slip * apart, start);
    state[at + WORTH] = worth;
    state[at + PLACE] = place;
    state[at + DIAGONAL] = diagonal;
    if (worth > state[at + BEST]!) state[at + BEST] = worth;
  }
}
