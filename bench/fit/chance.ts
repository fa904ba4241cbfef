// Fits how high unrelated songs score by the default method: npx tsx bench/fit/chance.ts DATA_FOLDER
// Each query meets the works that its seeds point to, and a sample that stands for all the others,
// so the far tail is that of every pair of a query and a work.

import { writeFileSync } from "node:fs";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import {
  CHANCE_INPUTS,
  CHANCES,
  chanceInputs,
  SHARED_PHRASE,
  TAIL_LENGTH,
  tailFrom,
} from "../../src/match/score/chance.ts";
import { melodyAlone } from "../accuracy/melodies.ts";
import { clip, openingOf } from "../accuracy/plant.ts";
import { type RealSong, realSongs, type SetName } from "../support/world.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";
import { randomWalks } from "./random-walks.ts";
import { hasKnownRelatives, nearestBySeeds, prepared } from "./rivals.ts";

const random = seededRandom(2);
const songs = (await realSongs(process.argv[2]!)).filter(
  (song) => song.split === "fit" && hasKnownRelatives(song),
);
const of = (...sets: SetName[]) => songs.filter(({ set }) => sets.includes(set));
const cut = (whole: RealSong[], ...bars: number[]) =>
  whole.map((song, i) => ({
    ...song,
    ...(i % 4 ? clip(song, pick(bars, random), random) : openingOf(song, pick(bars, random))),
  }));
const alone = (whole: RealSong[]) => whole.map((song) => ({ ...song, ...melodyAlone(song) }));

const sung = of("pop", "vocals", "sheets");
const [folk, bands] = [of("folk", "dances"), of("web", "bands", "rwc")];
const excerpts = cut([...sung, ...sung, ...bands], 4, 8, 8, 12, 16);

/** Each kind of work, and how many of its queries are drawn. */
const madeUp = randomWalks(sung[0]!, random);
const WORKS = [madeUp, folk, [...of("pop"), ...alone(sung)], bands, excerpts];
const QUERIES: [RealSong[], number][] = [
  [
    cut([...sung, ...sung, ...bands, ...shuffled(folk, random).slice(0, 1000)], 1, 2, 2, 4, 4, 4),
    1500,
  ],
  [excerpts, 1500],
  [folk, 2500],
  [madeUp, 400],
  [alone([...sung, ...shuffled(bands, random).slice(0, 500)]), 600],
  [[...of("pop"), ...bands], 500],
];
const EXAMINED = { nearest: 25, others: 25 };
/**
 * Log odds past this are those of a version or a quotation that no label knows of.
 * Scholars have sorted the folk tunes, and tunes of different families do share whole phrases.
 */
const RELATED = { folk: 60, others: 30 };

interface Pair {
  readonly inputs: Float32Array;
  readonly odds: number;
  /** The share of its kind of work that it stands for. */
  readonly weight: number;
}

const pairs: Pair[] = [];
let represented = 0;
const pools = WORKS.map((works) => ({ works, nearest: nearestBySeeds(works) }));
for (const [queries, count] of QUERIES) {
  for (const query of shuffled(queries, random).slice(0, count)) {
    const lines = prepared(query, { keep: false });
    for (const { works, nearest } of pools) {
      const near = nearest(query, EXAMINED.nearest);
      const others = Array.from({ length: EXAMINED.others }, () => pick(works, random));
      represented += works.length;
      for (const [k, work] of [...near, ...others].entries()) {
        if (work.family === query.family || (k >= near.length && near.includes(work))) continue;
        const { odds } = bestOdds(lines, prepared(work));
        if (odds > RELATED[query.set === "folk" && work.set === "folk" ? "folk" : "others"])
          continue;
        const inputs = Float32Array.from(chanceInputs(lines, prepared(work)));
        pairs.push({
          inputs,
          odds,
          weight: 1 / (k < near.length ? works.length : EXAMINED.others),
        });
      }
    }
  }
}

const sample = Array.from({ length: 20_000 }, () => pick(pairs, random).inputs);
const { network, table } = freshPerceptron(
  CHANCE_INPUTS,
  sample,
  24,
  [-6, 1, 1, 1, 1, -12],
  random,
);
const meanWeight = pairs.reduce((sum, { weight }) => sum + weight, 0) / pairs.length;
const BATCH = 4000;
const DECAY = 0.002;
/** The further out a quantile is, the fewer pairs bear on it, and the less it may shape the network. */
const LEVERAGE = CHANCES.map((chance) => chance ** -0.85);

// Quantile regression: each quantile is pulled up by the pairs above it, and down by all of them.
minimise(network.weights, [...network.weights].fill(0.01), 3000, (slope) => {
  const ofOutputs = new Float64Array(TAIL_LENGTH);
  for (let n = 0; n < BATCH; n++) {
    const { inputs, odds, weight } = pick(pairs, random);
    const outputs = network.run(inputs);
    const quantiles = tailFrom(outputs);
    for (let k = CHANCES.length - 1, above = 0; k >= 0; k--) {
      above += (LEVERAGE[k]! * (CHANCES[k]! - +(odds > quantiles[k]!)) * weight) / meanWeight;
      ofOutputs[k] = k ? above * Math.exp(outputs[k]!) : above;
    }
    // Poisson regression for the chance of a shared phrase.
    const surplus = Math.exp(outputs[CHANCES.length]!) - +(odds > SHARED_PHRASE.logOdds);
    ofOutputs[CHANCES.length] = (LEVERAGE.at(-1)! * surplus * weight) / meanWeight;
    addSlopes(network, ofOutputs, slope);
  }
  const isBias = (i: number) =>
    i >= network.units * (network.inputs + 1) &&
    (network.weights.length - 1 - i) % (network.units + 1) === 0;
  for (const [i, weight] of network.weights.entries())
    if (!isBias(i)) slope[i]! += BATCH * DECAY * weight;
});

const reached = CHANCES.map(() => 0);
for (const { inputs, odds, weight } of pairs) {
  for (const [k, quantile] of tailFrom(network.run(inputs)).slice(0, -1).entries())
    reached[k]! += odds > quantile ? weight : 0;
}
const ratios = reached.map((sum, k) =>
  (sum / (meanWeight * pairs.length) / CHANCES[k]!).toFixed(2),
);
console.log(
  `${pairs.length} pairs stand for ${represented}. Reached ÷ stated, at each chance: ${ratios.join(", ")}`,
);
writeFileSync(
  new URL("../../src/match/score/chance.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
