// From a query's seeds to the works worth aligning. A shared passage shows as rare seeds along one
// diagonal. A loosely alike tune shows as more seeds anywhere than the work's size explains, and as
// the same habits. Each has a ranking of its own: the same terms, with other weights.
import { Best } from "../base/best.ts";
import { MOTION } from "../match/prepare/habits.ts";
import type { HeldSeed, SeedIndex } from "./seed-index.ts";
import fitted from "./seed-ranking.table.json" with { type: "json" };
import { kindOf, MOTION_UNIT, SEED_STEPS, type Seeds } from "./seeds.ts";
import { GONE, SEGMENT_WORKS } from "./segment.ts";

/** The votes of each kind of seed come first, in deviations above what chance gives. */
export const RANKING_TERMS = [
  ...Object.keys(SEED_STEPS),
  ...["chain", "size", "sizeRatio"],
  ...MOTION.map((habit) => `${habit}Apart`),
  ...MOTION,
];
const KINDS = Object.keys(SEED_STEPS).length;
const [OF_CHAIN, OF_SIZE, OF_RATIO, OF_MOTION] = [KINDS, KINDS + 1, KINDS + 2, KINDS + 3];

/** A weight for each of `RANKING_TERMS`, in each of the two rankings. */
type Rankings = readonly [passage: readonly number[], loose: readonly number[]];
const RANKINGS: Rankings = [fitted.passage, fitted.loose];

/** A chain of seeds, in nats. */
const CHAIN = {
  /** Its first seed counts this many times its rarity, and a further one so many, by its kind. */
  start: 1.7,
  links: [0.25, 0.13, 0.13, 0.1, 0.15, 0.2, 0.45],
  /** What each note without a seed costs. */
  decay: 0.2,
  /** What each note of difference between diagonals costs, and the most that it may be. */
  slip: 0.68,
  drift: 10,
};
/** A seed's vote grows with its rarity past `common` nats. */
const VOTE = { common: 8, least: 0.2 };
/** Seeds added to a work's size, so that a tiny work does not win by one. */
const STEADYING = { votes: 100, size: 20 };
/** The most postings that a query follows. Its commonest seeds, which tell least, are left out. */
const POSTINGS_A_QUERY = 4_000_000;

/** Offsets in a work's row of `state`. */
const WORTH = 0;
const PLACE = 1;
const DIAGONAL = 2;
const BEST = 3;
const VOTED = 4;
const FIELDS = VOTED + 2;
let state: Float32Array | undefined;

export interface Ranked {
  readonly work: number;
  /** In the ranking that lists it, and in both. */
  readonly score: number;
  readonly scores: readonly number[];
}

/** A seed of the query, and what it is worth as a chain's start, as a link in one, and in each ranking. */
interface Clue {
  readonly postingsIn: HeldSeed["postingsIn"];
  readonly place: number;
  readonly start: number;
  readonly link: number;
  readonly votes: number[];
}

/** `byChance` is the votes that a work gets for each seed that it has, in each ranking. */
function cluesOf(index: SeedIndex, { hashes, places }: Seeds, rankings: Rankings) {
  const followed = index.rarestOf(hashes, POSTINGS_A_QUERY).map(({ seed, holders, postingsIn }) => {
    const [share, kind] = [holders / index.seeds, kindOf(hashes[seed]!)];
    const nats = -Math.log(share);
    return { seed, postingsIn, share, kind, nats, vote: Math.max(nats - VOTE.common, VOTE.least) };
  });
  const variances = new Float64Array(KINDS);
  for (const { kind, vote, share } of followed) variances[kind]! += vote ** 2 * share;
  const byChance = [0, 0];
  const clues = followed.map(({ seed, postingsIn, share, kind, nats, vote }): Clue => {
    const votes = rankings.map((weights) => (weights[kind]! * vote) / Math.sqrt(variances[kind]!));
    for (const [r, each] of votes.entries()) byChance[r]! += each * share;
    const [start, link] = [CHAIN.start * nats, CHAIN.links[kind]! * nats];
    return { postingsIn, place: places[seed]!, start, link, votes };
  });
  return { clues, byChance };
}

/** Counts one seed of the query for each work that holds it. A work has one chain at a time. */
function follow(
  state: Float32Array,
  postings: Uint32Array,
  { place, start, link, votes }: Clue,
): void {
  const [forPassage, forLoose] = votes as [number, number];
  const { drift, decay, slip } = CHAIN;
  for (let p = 0; p < postings.length; p++) {
    const posting = postings[p]!;
    const at = (posting >>> 16) * FIELDS;
    const diagonal = (posting & 0xffff) - place;
    const apart = Math.abs(diagonal - state[at + DIAGONAL]!);
    const left = state[at + WORTH]! - decay * Math.abs(place - state[at + PLACE]!);
    state[at + VOTED]! += forPassage;
    state[at + VOTED + 1]! += forLoose;
    if (apart > drift && start < left) continue;
    const worth = apart > drift ? start : Math.max(left + link - slip * apart, start);
    state[at + WORTH] = worth;
    state[at + PLACE] = place;
    state[at + DIAGONAL] = diagonal;
    if (worth > state[at + BEST]!) state[at + BEST] = worth;
  }
}

/** What each value of each habit adds to a work's score, for this query. */
function motionScores({ motion }: Seeds, weights: readonly number[]): Float32Array {
  const scores = new Float32Array(256 * MOTION.length);
  for (let habit = 0; habit < MOTION.length; habit++) {
    const [apart, own] = [weights[OF_MOTION + habit]!, weights[OF_MOTION + MOTION.length + habit]!];
    for (let value = 0; value < 256; value++) {
      scores[256 * habit + value] =
        MOTION_UNIT * (apart * Math.abs(value - motion[habit]!) + own * value);
    }
  }
  return scores;
}

/**
 * In each ranking, the `most` promising works, the best first, and any that
 * tie with the last. The order does not depend on how the works lie in segments.
 */
export function rankBySeeds(
  index: SeedIndex,
  seeds: Seeds,
  most: number,
  rankings = RANKINGS,
): [passage: Ranked[], loose: Ranked[]] {
  const { clues, byChance } = cluesOf(index, seeds, rankings);
  const ofMotion = rankings.map((weights) => motionScores(seeds, weights));
  const ownSize = Math.log(seeds.hashes.length + STEADYING.size);
  const best = [new Best<Ranked>(most), new Best<Ranked>(most)] as const;
  const both = [0.5, 0.5];
  state ??= new Float32Array(SEGMENT_WORKS * FIELDS);
  for (const [s, segment] of index.segments.entries()) {
    const { first, sizes, motions } = segment;
    state.fill(0, 0, sizes.length * FIELDS);
    for (const clue of clues) follow(state, clue.postingsIn(s), clue);
    for (let work = 0, at = 0; work < sizes.length; work++, at += FIELDS) {
      const size = sizes[work]!;
      if (size === GONE) continue;
      const logSize = Math.log(size + STEADYING.size);
      const deviation = Math.sqrt(size + STEADYING.votes);
      for (let r = 0; r < 2; r++) {
        const weights = rankings[r]!;
        const scores = ofMotion[r]!;
        let score = (state[at + VOTED + r]! - byChance[r]! * size) / deviation;
        score += weights[OF_CHAIN]! * state[at + BEST]!;
        score += weights[OF_SIZE]! * logSize + weights[OF_RATIO]! * Math.abs(logSize - ownSize);
        for (let habit = 0; habit < MOTION.length; habit++) {
          score += scores[256 * habit + motions[work * MOTION.length + habit]!]!;
        }
        both[r] = Math.fround(score);
      }
      // A passage has a seed, but a short tune can be alike without one.
      for (let r = state[at + BEST] ? 0 : 1; r < 2; r++) {
        if (both[r]! >= best[r]!.least)
          best[r]!.add({ work: first + work, score: both[r]!, scores: [both[0]!, both[1]!] });
      }
    }
  }
  return [best[0].sorted(), best[1].sorted()];
}
