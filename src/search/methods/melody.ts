// Written melody, in three steps that each cost more and see fewer works. Seeds rank them all; the
// best are surveyed by their outlines; and those that a small network expects most of are aligned.
import { once } from "../../base/once.ts";
import { Perceptron } from "../../base/perceptron.ts";
import type { Collection } from "../../catalogue/collection.ts";
import type { SeedIndex } from "../../catalogue/seed-index.ts";
import { type Ranked, rankBySeeds } from "../../catalogue/seed-ranking.ts";
import { seedsOf } from "../../catalogue/seeds.ts";
import { SURVEY_FEATURES, surveyOf } from "../../match/align/survey.ts";
import type { Query, Similarity } from "../../match/method.ts";
import type { EncodedLine } from "../../match/prepare/encode.ts";
import { type Outline, outlineOf, readOutline, traitsIn } from "../../match/prepare/outline.ts";
import { isShortTune, traitsOf } from "../../match/prepare/traits.ts";
import { reprise } from "../../match/reprise.ts";
import { chanceOf, KNOTS, logOddsOf, oddsAt, type Tail, tailOf } from "../../match/score/chance.ts";
import { POSSIBLE } from "../../match/score/significance.ts";
import {
  ascending,
  type Round,
  SAMPLE_SIZE,
  type Sampled,
  type Seeking,
  type Stage,
  type Strategy,
  stageOf,
} from "../strategy.ts";
import fitted from "./melody.table.json" with { type: "json" };

const full = stageOf(reprise);
const linesOf = (query: Query) => full.ofQuery(query) as EncodedLine[];

const filter: Stage<Outline, Outline> = {
  kept: (collection, work) => collection.outline(work),
  ofQuery: once((query: Query) => readOutline(outlineOf(linesOf(query)))),
  ofWork: ({ bytes }) => readOutline(bytes),
  score: (ours, theirs) => ours.lines.length && theirs.lines.length && surveyOf(ours, theirs),
};

/** The network gives the log odds that a pair is likely to have. bench/fit/prospects.ts fits it. */
export const PROSPECT_INPUTS = [...SURVEY_FEATURES, "passageSeeds", "looseSeeds", "works"];

export const prospectInputs = (surveyed: readonly number[], { scores }: Ranked, works: number) => [
  ...surveyed,
  ...scores.map(Math.asinh),
  Math.log(works),
];

/** Hardly any pair's odds are this many nats above its prospect. */
const DOUBT_NATS = 4;

let network: Perceptron | undefined;

const samples = new WeakMap<SeedIndex, Sampled[]>();

/** The traits of the same few works, wherever and in whatever order a collection keeps them. */
function sampleOf(collection: Collection, index: SeedIndex): Sampled[] {
  if (!samples.has(index)) {
    const sampled = ({ work, fingerprint }: { work: number; fingerprint: number }) => ({
      order: fingerprint,
      values: traitsIn(collection.outline(work)),
    });
    samples.set(index, index.sample(SAMPLE_SIZE).map(sampled));
  }
  return samples.get(index)!;
}

/** A pop song stands out among folk tunes and a folk tune does not, so the works' tails are averaged. */
function tailAmong(query: Query, sample: readonly Sampled[]): Tail {
  const ours = traitsOf(linesOf(query));
  const tails = sample.map(({ values }) => tailOf(ours, values));
  return KNOTS.map((_, k) => tails.reduce((sum, tail) => sum + tail[k]!, 0) / tails.length);
}

/** So many works of the sample tell roughly what odds a match needs, to within so many nats. */
const ROUGHLY = { works: 12, nats: 1.5 };

function leastOddsFor(
  { query, index, mostExpect = POSSIBLE, leastScore }: Seeking,
  sample: Sampled[],
) {
  if (leastScore !== undefined) return logOddsOf(leastScore);
  return (
    oddsAt(mostExpect / index.works, tailAmong(query, sample.slice(0, ROUGHLY.works))) -
    ROUGHLY.nats
  );
}

/** Milliseconds that a stage takes: for a pair, for each seed of the work, and for that and each of the query's notes. */
const COST = {
  filter: { pair: 0.015, seed: 1e-5, both: 1.5e-7 },
  full: { pair: 0.1, seed: 6e-4, both: 4e-7 },
};
/** What a query may spend on each stage for a start: where only findings are wanted, and where the nearest are too. */
const BUDGET_MS = { findings: 1, nearest: 32 };
/** Where aligning every work is reckoned to take less than so many budgets, that is done. */
const QUICK_BUDGETS = 2;
/** A query of fewer notes has too few seeds to go by. */
const LEAST_NOTES = 9;
/** One of more has seeds enough to rank its sources high, and each survey is dear. */
const SHORT_QUERY_NOTES = 200;
/** A shortlist grows to at most this many times the size that it has for the nearest works. */
const MOST_GROWTH = 16;

/** How many works are surveyed for the nearest, from the ranking for passages and that for loose likeness. */
export const surveySizes = (works: number): number[] => [
  Math.min(40 + Math.ceil(Math.sqrt(works)), 300),
  Math.min(40 + Math.ceil(3.5 * Math.sqrt(works)), 600),
];

/** The first so many, and any that tie with the last, since those are in no fixed order. */
function withTies<Item extends { score: number }>(sorted: Item[], count: number): Item[] {
  const least = sorted[count - 1]?.score ?? -Infinity;
  return sorted.filter(({ score }) => score >= least);
}

/**
 * Gives the first works of a ranking and then, for as long as the later ones were hits, as many again.
 */
function growing(leading: (count: number) => Ranked[], first: number, most: number) {
  let given: Ranked[] = [];
  return (hits: ReadonlySet<number>): Ranked[] => {
    const start = given.length;
    const isLate = ({ score }: Ranked) => score <= given[start >> 1]!.score;
    if (start >= most || (start && !given.some((each) => hits.has(each.work) && isLate(each))))
      return [];
    given = leading(2 * start || first);
    return given.slice(start);
  };
}

function* rounds(seeking: Seeking): Generator<Round, Sampled[], void> {
  const { query, collection, index, own, top, all, exhaustive, keep } = seeking;
  const lines = linesOf(query);
  const sample = sampleOf(collection, index);
  const notes = lines.reduce((sum, { length }) => sum + length, 0);
  const wantsNearest = seeking.mostExpect === undefined && seeking.leastScore === undefined;
  const budget = BUDGET_MS[wantsNearest ? "nearest" : "findings"];
  const msOf = (stage: keyof typeof COST, works: number, seeds: number) =>
    COST[stage].pair * works + (COST[stage].seed + COST[stage].both * notes) * seeds;
  const roundOf = (stage: keyof typeof COST, works: Uint32Array, take: Round["take"]): Round => {
    const seeds = works.reduce((sum, work) => sum + index.sizeOf(work), 0);
    return { stage, works, ms: msOf(stage, works.length, seeds), take };
  };
  const leastOdds = leastOddsFor(seeking, sample);
  const hits = new Set<number>();
  function take(work: number, scored: Similarity): void {
    if (logOddsOf(scored.score) >= leastOdds) hits.add(work);
    if (wantsNearest || hits.has(work) || seeking.found.includes(work)) keep(work, scored);
  }
  if (exhaustive || msOf("full", index.works, index.seeds) < QUICK_BUDGETS * budget) {
    yield roundOf("full", index.numbers(), take);
    return sample;
  }

  const isAll = wantsNearest && notes < LEAST_NOTES;
  const sizes = surveySizes(index.works).map((size) =>
    isAll ? index.works : Math.max(size, all ? 2 * top : 0),
  );
  const usual = Math.max(Math.ceil(budget / msOf("filter", 1, index.seeds / index.works)), 3);
  const firsts = sizes
    .slice(0, isAll || (lines[0] && isShortTune(lines[0])) ? 2 : 1)
    .map((size) => (wantsNearest ? size : Math.min(usual, size)));
  const seeds = seedsOf(query);
  let [ranked, rankings] = [0, [] as Ranked[][]];
  const leading = (r: number) => (count: number) => {
    // Few lists grow, so ranking again costs less than keeping long ones.
    if (count > ranked) {
      ranked = Math.max(ranked && 4 * count, ...firsts);
      rankings = rankBySeeds(index, seeds, ranked + own.size);
    }
    return withTies(
      rankings[r]!.filter(({ work }) => !own.has(work)),
      count,
    );
  };
  const most = Math.max(MOST_GROWTH * sizes[0]!, 4 * top);
  /** How many of some works, the best first, a budget pays for; and at least `least`. */
  function affordable(
    stage: keyof typeof COST,
    works: { work: number }[],
    ms: number,
    least: number,
  ) {
    const beyond = works.findIndex(({ work }) => {
      ms -= msOf(stage, 1, index.sizeOf(work));
      return ms < 0;
    });
    return beyond < 0 ? works.length : Math.max(beyond, least);
  }
  const wanted = all ? 2 * top : top;
  const lists = firsts.map((first, r) => {
    const isLong = wantsNearest && !isAll && notes > SHORT_QUERY_NOTES;
    const count = isLong ? affordable("filter", leading(r)(first), budget / 2, 2 * wanted) : first;
    return growing(leading(r), count || 1, most);
  });
  network ??= new Perceptron(fitted, PROSPECT_INPUTS);
  const surveyed = new Map<number, Ranked>();
  const aligned = new Set<number>();
  for (let isFirst = true; ; isFirst = false) {
    const next = lists.flatMap((list) => list(hits)).filter(({ work }) => !surveyed.has(work));
    if (!next.length && aligned.size) return sample;
    for (const ranked of next) surveyed.set(ranked.work, ranked);
    const others: { work: number; score: number }[] = [];
    const promising = [...seeking.found];
    yield roundOf(
      "filter",
      ascending(next.map(({ work }) => work)),
      (work, features: number[] | 0) => {
        if (!features) return;
        const score = network!.run(prospectInputs(features, surveyed.get(work)!, index.works))[0]!;
        if (score + DOUBT_NATS >= leastOdds) promising.push(work);
        if (isFirst) others.push({ work, score });
      },
    );
    others.sort((a, b) => b.score - a.score);
    const nearest = withTies(others, affordable("full", others, budget, wantsNearest ? wanted : 1));
    promising.push(...nearest.map(({ work }) => work));
    const works = ascending(promising.filter((work) => aligned.size < aligned.add(work).size));
    if (!works.length) return sample;
    yield roundOf("full", works, take);
  }
}

export const strategy: Strategy = {
  stages: { filter, full },
  rounds,
  expectAmong(query, searched, sample) {
    const tail = tailAmong(query, sample);
    return ({ score }: Similarity) => searched * chanceOf(logOddsOf(score), tail);
  },
};
