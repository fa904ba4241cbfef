// Fits the network that corrects the weights' sums. After weights.ts: npx tsx bench/fit/correction.ts DATA_FOLDER

import { writeFileSync } from "node:fs";
import { logSum } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import {
  bounded,
  CORRECTION_INPUTS,
  correctionInputs,
  type Features,
  MOST_ADDED,
  sumsOf,
} from "../../src/match/score/odds.ts";
import { realSongs } from "../support/world.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";
import { examineCases, isLeftOut, slopesOf, summaryOf } from "./ranking-loss.ts";

const random = seededRandom(3);
const songs = (await realSongs(process.argv[2]!)).filter(({ split }) => split === "fit");
const cases = examineCases(songs, 660, random);

const inputsOf = (features: Features) => correctionInputs(features, ...sumsOf(features));
const sample = cases.map(({ unrelated }) => inputsOf(pick(unrelated, random).features).slice());
const { network, table } = freshPerceptron(CORRECTION_INPUTS, sample, 16, [0], random);

// The fit sees the odds before the check that pitches bear them out.
function oddsOf(features: Features): number {
  const sums = sumsOf(features);
  return logSum(...sums) + bounded(network.run(correctionInputs(features, ...sums))[0]!);
}

const BATCH = 32;
const isHidden = (i: number) => i < network.units * (network.inputs + 1);
const training = cases.filter((each, i) => !isLeftOut(each, i));
const rates = Array.from(network.weights, (_, i) => (isHidden(i) ? 0.004 : 0.01));
minimise(network.weights, rates, 3000, (slope) => {
  for (let n = 0; n < BATCH; n++) {
    slopesOf(pick(training, random), oddsOf, (features, amount) => {
      if (Math.abs(amount) < 3e-4) return;
      const output = network.run(inputsOf(features))[0]!;
      addSlopes(network, [amount / (1 + Math.exp(output - MOST_ADDED))], slope);
    });
  }
  for (const [i, weight] of network.weights.entries())
    slope[i]! += BATCH * (isHidden(i) ? 0.03 : 0.003) * weight;
});
console.log(
  `Mean reciprocal rank in the cases left out: ${summaryOf(cases.filter(isLeftOut), oddsOf)}`,
);
writeFileSync(
  new URL("../../src/match/score/correction.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
