// Fits the network that shifts the weights' sums, and the ceiling that pitches set. See odds.ts.
import { dot } from "../../src/base/arithmetic.ts";
import type { PerceptronTable } from "../../src/base/perceptron.ts";
import { pick, type Random } from "../../src/base/random.ts";
import {
  ceilingInputs,
  ceilingOf,
  type Features,
  MOST_ADDED,
  oddsWith,
  SHIFT_INPUTS,
  shiftInputs,
  softLeast,
  sumsOf,
} from "../../src/match/score/odds.ts";
import { weights } from "../../src/match/score/weights.ts";
import { sigmoid } from "./logistic.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";
import { type Examined, isLeftOut, slopesOf, summaryOf, THRESHOLD } from "./ranking-loss.ts";

const BATCH = 32;
/** What it counts that a query's own rhythm, on other pitches, stays so many nats below the threshold. */
const SAME_RHYTHM = { weight: 0.05, margin: 3 };
const DECAY = { hidden: 0.03, outputs: 0.003, ceiling: 0.001 };

/** It changes `weights.ceiling`. */
export function fitShift(cases: readonly Examined[], random: Random): PerceptronTable {
  const inputsOf = (features: Features) => shiftInputs(features, ...sumsOf(features));
  const sample = cases.map(({ unrelated }) => inputsOf(pick(unrelated, random).features).slice());
  const { network, table } = freshPerceptron(SHIFT_INPUTS, sample, 16, [0], random);
  const oddsOf = (features: Features) => oddsWith(network, features).either;
  const size = network.weights.length;

  function addSlope(slope: Float64Array, features: Features, amount: number): void {
    if (Math.abs(amount) < 3e-4) return;
    const { either, passage } = oddsWith(network, features);
    const output = network.run(inputsOf(features))[0]!;
    let ofShift = 0;
    for (const [k, sum] of sumsOf(features).entries()) {
      const terms = k ? features.version : features.passage;
      if (!terms) continue;
      const ofOdds = amount * Math.abs(k - Math.exp(passage - either));
      const isFree = sigmoid(ceilingOf(terms) - sum - softLeast(output, MOST_ADDED));
      ofShift += ofOdds * isFree;
      const inputs = ceilingInputs(terms);
      const ofCeiling = ofOdds * (1 - isFree) * sigmoid(dot(inputs, weights.ceiling));
      for (const [i, input] of inputs.entries()) slope[size + i]! += ofCeiling * input;
    }
    addSlopes(network, [ofShift * sigmoid(MOST_ADDED - output)], slope);
  }

  const values = Float64Array.from([...network.weights, ...weights.ceiling]);
  const kindOf = (i: number) =>
    i < network.units * (network.inputs + 1) ? "hidden" : i < size ? "outputs" : "ceiling";
  const use = () => {
    network.weights.set(values.subarray(0, size));
    weights.ceiling.set(values.subarray(size));
  };
  const training = cases.filter((each, i) => !isLeftOut(each, i));
  const rates = Array.from(values, (_, i) => (kindOf(i) === "hidden" ? 0.004 : 0.01));
  minimise(values, rates, 3000, (slope) => {
    use();
    for (let n = 0; n < BATCH; n++) {
      const each = pick(training, random);
      slopesOf(each, oddsOf, (features, amount) => addSlope(slope, features, amount));
      const past = oddsOf(each.sameRhythm) - THRESHOLD.odds + SAME_RHYTHM.margin;
      addSlope(slope, each.sameRhythm, SAME_RHYTHM.weight * sigmoid(past));
    }
    for (const [i, value] of values.entries()) slope[i]! += BATCH * DECAY[kindOf(i)] * value;
  });
  use();
  console.log(`With the shift and the ceiling: ${summaryOf(cases.filter(isLeftOut), oddsOf)}`);
  return table();
}
