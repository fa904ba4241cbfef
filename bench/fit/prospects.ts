// Fits the network that tells, from the survey and the seeds, which works are worth aligning. After
// odds.ts and seed-ranking.ts: npx tsx bench/fit/prospects.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { rankBySeeds } from "../../src/catalogue/seed-ranking.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { surveyOf } from "../../src/match/align/survey.ts";
import { outlineOf, readOutline } from "../../src/match/prepare/outline.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { PROSPECT_INPUTS, prospectInputs, surveySizes } from "../../src/search/methods/melody.ts";
import type { Labelled } from "../accuracy/melodies.ts";
import { realSongs } from "../support/world.ts";
import { casesFrom } from "./cases.ts";
import { drawerOf } from "./logistic.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";
import { prepared, seedIndexOf } from "./rivals.ts";

const random = seededRandom(6);
const songs = (await realSongs(process.argv[2]!)).filter(({ split }) => split === "fit");
const cases = shuffled(casesFrom(songs, 130, random), random);
const arrangements = songs.filter(({ melody }) => melody.lines.length > 1);
/** Odds beyond these ends need not be told apart. */
const RANGE = [-8, 30] as const;
/** Of each ranking, the first few works are examined, and some at random. */
const EXAMINED = { first: 5, others: 12 };

const examples: { inputs: number[]; odds: number; weight: number }[] = [];
for (const [size, count] of [
  [100, 60],
  [1000, 500],
  [1000, 500],
  [Infinity, 1500],
] as const) {
  const some = cases.splice(0, count);
  const works: Labelled[] = [
    ...shuffled(songs, random).slice(0, size),
    ...some.flatMap(({ related }) => related),
  ];
  const index = seedIndexOf(works);
  const whole = shuffled(arrangements, random).slice(0, count / 5);
  for (const query of [...some.map(({ query }) => query), ...whole]) {
    const lines = prepared(query, { keep: false });
    if (!lines.length) continue;
    const outline = readOutline(outlineOf(lines));
    const sizes = surveySizes(works.length);
    for (const [r, ranked] of rankBySeeds(index, seedsOf(query), sizes[1]!).entries()) {
      const rest = shuffled(ranked.slice(EXAMINED.first, sizes[r]), random).slice(
        0,
        EXAMINED.others,
      );
      for (const each of [...ranked.slice(0, EXAMINED.first), ...rest]) {
        const theirs = prepared(works[each.work]!);
        if (!theirs.length) continue;
        const odds = Math.min(Math.max(bestOdds(lines, theirs).odds, RANGE[0]), RANGE[1]);
        const surveyed = surveyOf(outline, readOutline(outlineOf(theirs)));
        const inputs = prospectInputs(surveyed, each, works.length);
        examples.push({ inputs, odds, weight: odds > 3 ? 3 : 1 });
      }
    }
  }
}

const sample = Array.from({ length: 5000 }, () => pick(examples, random).inputs);
const { network, table } = freshPerceptron(PROSPECT_INPUTS, sample, 24, [0], random);
const { draw } = drawerOf(examples, random);
/** The network gives this quantile of the odds, since a work that is underrated is lost. */
const QUANTILE = 0.8;
minimise(network.weights, [...network.weights].fill(0.02), 3000, (slope) => {
  for (let n = 0; n < 300; n++) {
    const { inputs, odds } = draw();
    addSlopes(network, [+(network.run(inputs)[0]! > odds) - QUANTILE], slope);
  }
});

for (const least of [4, 8, 12, 16]) {
  const prospects = examples
    .filter(({ odds }) => odds >= least)
    .map(({ inputs }) => network.run(inputs)[0]!);
  const lost = [2, 3, 4, 5].map(
    (doubt) =>
      `${doubt}: ${(100 * mean(prospects.map((each) => each + doubt < least))).toFixed(2)}%`,
  );
  console.log(
    `Of ${prospects.length} pairs with log odds of ${least}, lost at a doubt of ${lost.join(", ")}`,
  );
}
writeFileSync(
  new URL("../../src/search/methods/melody.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
