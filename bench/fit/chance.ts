// Fits how high unrelated songs score by the default method: npx tsx bench/fit/chance.ts DATA_FOLDER
// Each query meets the works that its seeds point to, and a sample that stands for all the others,
// so the far tail is that of every pair of a query and a work.

import { writeFileSync } from "node:fs";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import { traitsOf } from "../../src/match/prepare/traits.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { CHANCE_INPUTS, chanceInputs, KNOTS, tailFrom } from "../../src/match/score/chance.ts";
import { melodyAlone } from "../accuracy/melodies.ts";
import { clip, openingOf } from "../accuracy/plant.ts";
import { type RealSong, realSongs, type SetName } from "../support/world.ts";
import { drawerOf, sigmoid } from "./logistic.ts";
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

const madeUp = randomWalks(sung[0]!, random);
const dances = of("dances");
/** Each kind of work; and each kind of query, with how many are drawn. */
const WORKS = {
  madeUp,
  folk: of("folk"),
  dances,
  sung: [...of("pop"), ...alone(sung)],
  bands,
  excerpts,
};
const QUERIES: [RealSong[], number][] = [
  [
    cut([...sung, ...sung, ...bands, ...shuffled(folk, random).slice(0, 1000)], 1, 2, 2, 4, 4, 4),
    1500,
  ],
  [cut([...sung, ...sung, ...sung, ...bands, ...dances], 4, 8, 8, 12, 16), 2000],
  [of("folk"), 3000],
  [dances, 600],
  [madeUp, 700],
  [alone([...sung, ...shuffled(bands, random).slice(0, 500)]), 800],
  [[...of("pop"), ...bands], 600],
];
/** For each kind of work: the nearest by their seeds, so many for each of its works, and others at random. */
const EXAMINED = { nearest: 0.012, leastNearest: 12, others: 16 };
/**
 * Log odds past this are those of a version or a quotation that no label knows of.
 * Scholars have sorted the folk tunes, and tunes of different families do share whole phrases.
 */
const RELATED = { folk: 70, others: 30 };

interface Pair {
  readonly ours: number[];
  readonly theirs: number[];
  readonly odds: number;
  /** The share of its kind of work that it stands for. */
  readonly weight: number;
}

function examinePairs(): Pair[] {
  const pairs: Pair[] = [];
  const pools = Object.values(WORKS).map((works) => ({
    works,
    nearest: nearestBySeeds(works),
    traits: new Map(works.map((work) => [work, traitsOf(prepared(work))])),
  }));
  for (const query of QUERIES.flatMap(([all, count]) => shuffled(all, random).slice(0, count))) {
    const lines = prepared(query, { keep: false });
    const ours = traitsOf(lines);
    for (const { works, nearest, traits } of pools) {
      const near = nearest(query, Math.max(EXAMINED.nearest * works.length, EXAMINED.leastNearest));
      const others = Array.from({ length: EXAMINED.others }, () => pick(works, random));
      for (const [k, work] of [...near, ...others].entries()) {
        if (work.family === query.family || (k >= near.length && near.includes(work))) continue;
        const { odds } = bestOdds(lines, prepared(work));
        const areMadeUp = works === madeUp && madeUp.includes(query);
        const areFolk = query.set === "folk" && work.set === "folk";
        if (odds > RELATED[areFolk ? "folk" : "others"] && !areMadeUp) continue;
        const weight = 1 / (k < near.length ? works.length : EXAMINED.others);
        pairs.push({ ours, theirs: traits.get(work)!, odds, weight });
      }
    }
  }
  return pairs;
}

const pairs = examinePairs();
const inputsOf = ({ ours, theirs }: Pair) => chanceInputs(ours, theirs);

/** For each knot, the pairs that reach the one before. They are drawn by their weights. */
const steps = KNOTS.map((knot, k) => {
  const among = pairs.filter(({ odds }) => !k || odds >= KNOTS[k - 1]!);
  const { total, draw } = drawerOf(among, random);
  const reaching = among.reduce((sum, { odds, weight }) => sum + (odds >= knot ? weight : 0), 0);
  const squares = among.reduce((sum, { weight }) => sum + weight ** 2, 0);
  const share = Math.min(Math.max(reaching / total, 0.01), 0.99);
  return {
    draw,
    bias: Math.log(share / (1 - share)),
    /** So many pairs of equal weight would tell as much. */
    size: total ** 2 / squares,
  };
});

const sample = Array.from({ length: 20_000 }, () => inputsOf(pick(pairs, random)));
const biases = steps.map(({ bias }) => bias);
const { network, table } = freshPerceptron(CHANCE_INPUTS, sample, 32, biases, random);
/** A step counts in full when it has this many pairs, and by their root when it has fewer. */
const AMPLE = 20_000;
const BATCH = 120;
const DECAY = { hidden: 2e-4, outputs: 2 };
const hiddenWeights = network.units * (network.inputs + 1);

// Logistic regression for each step, with one hidden layer for them all.
minimise(network.weights, [...network.weights].fill(0.01), 6000, (slope) => {
  const ofOutputs = new Float64Array(KNOTS.length);
  for (const [k, { draw, size }] of steps.entries()) {
    const leverage = Math.min(Math.sqrt(size / AMPLE), 1);
    for (let n = 0; n < BATCH; n++) {
      const pair = draw();
      const error = sigmoid(network.run(inputsOf(pair))[k]!) - +(pair.odds >= KNOTS[k]!);
      addSlopes(network, ofOutputs.fill(0).fill(leverage * error, k, k + 1), slope);
    }
    const row = hiddenWeights + k * (network.units + 1);
    for (let at = row; at < row + network.units; at++)
      slope[at]! += (BATCH * leverage * DECAY.outputs * network.weights[at]!) / size;
  }
  for (let at = 0; at < hiddenWeights; at++)
    slope[at]! += BATCH * DECAY.hidden * network.weights[at]!;
});

const [stated, reached] = [KNOTS.map(() => 0), KNOTS.map(() => 0)];
for (const pair of pairs) {
  for (const [k, chance] of tailFrom(network.run(inputsOf(pair))).entries()) {
    stated[k]! += pair.weight * chance;
    reached[k]! += pair.odds >= KNOTS[k]! ? pair.weight : 0;
  }
}
const ratios = KNOTS.map((knot, k) => `${knot}: ${(reached[k]! / stated[k]!).toFixed(2)}`);
console.log(
  `${pairs.length} pairs. Reached ÷ stated, at each of the log odds ${ratios.join(", ")}`,
);
writeFileSync(
  new URL("../../src/match/score/chance.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
