// Fits the two rankings by seeds, on related pairs that the matcher finds but only just:
// npx tsx bench/fit/seed-ranking.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { dot, mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { RANKING_TERMS, rankBySeeds } from "../../src/catalogue/seed-ranking.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { realSongs } from "../support/world.ts";
import { type Case, casesFrom } from "./cases.ts";
import { minimise } from "./minimise.ts";
import { hasKnownRelatives, prepared, seedIndexOf } from "./rivals.ts";

const CASES = 600;
const RIVALS = 5000;
/** The kinds of case in which the source holds a passage of the query, and differs elsewhere. */
const PASSAGES = /bars|minor|hook|riff|passage|transcription/;

const random = seededRandom(5);
const songs = (await realSongs(process.argv[2]!)).filter(({ split }) => split === "fit");
const rivals = shuffled(songs.filter(hasKnownRelatives), random).slice(0, RIVALS);
const all = shuffled(casesFrom(songs, 400, random), random);
const TERMS = RANKING_TERMS.length;
const only = (term: number) => RANKING_TERMS.map((_, k) => +(k === term));

function fit(kinds: (kind: string) => boolean, mostOdds: number, depth: number): number[] {
  const isMarginal = ({ query, related }: Case) => {
    const { odds } = bestOdds(prepared(query), prepared(related[0]!));
    return odds > 2.5 && odds < mostOdds;
  };
  const cases = all.filter((each) => kinds(each.kind) && isMarginal(each)).slice(0, CASES);
  const index = seedIndexOf([...rivals, ...cases.map(({ related }) => related[0]!)]);

  // A ranking is linear in its weights, so one that has a single weight gives that term.
  const examples = cases.flatMap(({ query }, c) => {
    const terms = new Map<number, Float32Array>();
    for (let term = 0; term < TERMS; term++) {
      const [, ranked] = rankBySeeds(index, seedsOf(query), index.works, [only(term), only(term)]);
      for (const { work, score } of ranked) {
        if (!terms.has(work)) terms.set(work, new Float32Array(TERMS));
        terms.get(work)![term] = score;
      }
    }
    const others = [...terms].filter(
      ([work]) => work < RIVALS && rivals[work]!.family !== query.family,
    );
    const source = terms.get(RIVALS + c);
    return source ? { source, others: others.map(([, each]) => each) } : [];
  });

  const weights = new Float64Array(TERMS);
  const scale = RANKING_TERMS.map((name) => (name === "chain" ? 0.2 : 1));
  // The loss is the log of the source's rank, softened, and blind to ranks well inside `depth`.
  minimise(
    weights,
    scale.map((each) => 0.05 * each),
    600,
    (slope) => {
      for (let n = 0; n < 12; n++) {
        const { source, others } = pick(examples, random);
        const own = dot(source, weights);
        const ahead = others.map((terms) => 1 / (1 + Math.exp(own - dot(terms, weights))));
        const rank = ahead.reduce((sum, each) => sum + each, depth);
        for (const [k, terms] of others.entries()) {
          const amount = (ahead[k]! * (1 - ahead[k]!)) / rank;
          if (amount > 1e-6)
            for (let i = 0; i < TERMS; i++) slope[i]! += amount * (terms[i]! - source[i]!);
        }
      }
      for (const [i, weight] of weights.entries()) slope[i]! += (0.04 * weight) / scale[i]! ** 2;
    },
  );
  const ranks = examples.map(
    ({ source, others }) =>
      others.filter((terms) => dot(terms, weights) > dot(source, weights)).length,
  );
  const within = [5, 20, 100].map(
    (most) => `${most}: ${mean(ranks.map((rank) => rank < most)).toFixed(2)}`,
  );
  console.log(`Of ${examples.length} sources, among the first ${within.join(", ")}`);
  return Array.from(weights, (weight) => Number(weight.toFixed(3)));
}

const table = {
  passage: fit((kind) => PASSAGES.test(kind), 20, 2),
  loose: fit((kind) => !PASSAGES.test(kind), 10, 60),
};
writeFileSync(
  new URL("../../src/catalogue/seed-ranking.table.json", import.meta.url),
  `${JSON.stringify(table)}\n`,
);
