// Fits the network of src/match/score/chance.ts, by Poisson regression on the pairs that reach each knot.
import { groupBy } from "../../src/base/group.ts";
import { pick, type Random } from "../../src/base/random.ts";
import {
  CHANCE_INPUTS,
  chanceInputs,
  fallOf,
  KNOTS,
  rateOf,
  WAYS,
} from "../../src/match/score/chance.ts";
import type { Pair } from "./chance-pairs.ts";
import { drawerOf } from "./logistic.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron, type Trainable } from "./perceptron.ts";

/** Lower odds are no finding among any number of works. */
const FITTED = KNOTS.filter((knot) => knot >= -6);
const FIT = { units: 24, rounds: 2, steps: 1500, batch: 400 };
/** The pairs of one kind that reach a knot count as at most so many. */
const AMPLE = 300;
/** Errors in the far tail multiply, so the weights are held small, and those of the falls smallest. */
const DECAY = { hidden: 350, levels: 15, falls: 3000 };
/** The ways' log rates, and then their falls. */
const START = [-6, -9, -16, ...[0.8, 0.35, 0.06, 0.55].map(Math.log)];

const inputsOf = ({ ours, theirs }: Pair) => chanceInputs(ours, theirs);
const totalOf = (pairs: readonly Pair[]) => pairs.reduce((sum, { weight }) => sum + weight, 0);

/** Seeds find nearly every pair with these log odds. Below them, many are among the few drawn at random. */
const FOUND_BY_SEEDS = 9;

/**
 * For each knot, what one kind's weights are multiplied by, so that each pair which reaches it counts
 * as one, and all as at most `AMPLE`. Else the lowest knots, and the kinds that often score high,
 * would speak for all.
 */
function leveragesOf(pairs: readonly Pair[]): number[] {
  const weights = [...new Set(pairs.map(({ weight }) => weight))];
  return FITTED.map((knot) => {
    const usual = knot < FOUND_BY_SEEDS ? Math.max(...weights) / 2 : Math.min(...weights);
    return Math.min(1 / usual, AMPLE / totalOf(pairs.filter(({ odds }) => odds >= knot)));
  });
}

/** The slope of one pair's loss in each output. */
function slopesOf(outputs: Float64Array, { odds }: Pair, leverages: readonly number[]): number[] {
  const slopes = START.map(() => 0);
  for (const [k, knot] of FITTED.entries()) {
    const ways = WAYS.map((way) => rateOf(outputs, way, knot));
    const rate = ways.reduce((a, b) => a + b, 1e-300);
    const error = leverages[k]! * (-Math.expm1(-rate) - +(odds >= knot));
    for (const way of WAYS) {
      const [amount, fall] = [(error * ways[way]!) / rate, fallOf(way, knot)];
      slopes[way]! += amount;
      slopes[fall]! -= amount * knot * Math.exp(outputs[fall]!);
    }
  }
  return slopes;
}

export function fitChances(pairs: readonly Pair[], random: Random): Trainable {
  const kinds = groupBy(pairs, ({ kinds }) => kinds);
  const leverages = new Map([...kinds].map(([kind, each]) => [kind, leveragesOf(each)]));
  const totals = new Map([...kinds].map(([kind, each]) => [kind, totalOf(each)]));
  const sample = Array.from({ length: 20_000 }, () => inputsOf(pick(pairs, random)));
  const fitted = freshPerceptron(CHANCE_INPUTS, sample, FIT.units, START, random);
  const { network } = fitted;
  const { weights, units, inputs } = network;
  const decays = Array.from(weights, (_, i) => {
    const at = i - units * (inputs + 1);
    if (at < 0) return DECAY.hidden;
    if (at % (units + 1) === units) return 0;
    return at >= WAYS.length * (units + 1) ? DECAY.falls : DECAY.levels;
  });
  const slopesAt = (pair: Pair) =>
    slopesOf(network.run(inputsOf(pair)), pair, leverages.get(pair.kinds)!);
  for (let round = 1; round <= FIT.rounds; round++) {
    // A few pairs have most of the slope, so each is drawn as often as it now matters.
    const { total, draw } = drawerOf(
      pairs.map((pair) => {
        const often = Math.hypot(...slopesAt(pair)) + AMPLE / 2 / totals.get(pair.kinds)!;
        return { pair, often, weight: pair.weight * often };
      }),
      random,
    );
    const rates = decays.map((decay) => (decay === DECAY.falls ? 0.002 : 0.01) / round);
    minimise(weights, rates, FIT.steps, (slope) => {
      for (let n = 0; n < FIT.batch; n++) {
        const { pair, often } = draw();
        addSlopes(
          network,
          slopesAt(pair).map((each) => (each * total) / often / FIT.batch),
          slope,
        );
      }
      for (const [i, decay] of decays.entries()) slope[i]! += decay * weights[i]!;
    });
  }
  return fitted;
}
