// Logistic regression on weighted examples, by a network or by a plain sum.
import { countUpTo, dot } from "../../src/base/arithmetic.ts";
import type { Random } from "../../src/base/random.ts";
import { minimise } from "./minimise.ts";

export const sigmoid = (x: number): number => 1 / (1 + Math.exp(-x));

/** Draws one of some items, each as often as its weight says. */
export function drawerOf<Item extends { weight: number }>(items: readonly Item[], random: Random) {
  let total = 0;
  const ends = items.map(({ weight }) => {
    total += weight;
    return total;
  });
  return { total, draw: () => items[countUpTo(ends, random() * total)]! };
}

export interface Example {
  readonly inputs: readonly number[];
  readonly label: boolean;
  readonly weight: number;
}

/** The weights of a plain sum. The first input must be 1. */
export function fitSum(examples: readonly Example[], random: Random): Float64Array {
  const { draw } = drawerOf(examples, random);
  const weights = new Float64Array(examples[0]!.inputs.length);
  const rates = Array.from(weights, (_, i) => (i ? 0.05 : 0.2));
  minimise(weights, rates, 8000, (slope) => {
    for (let n = 0; n < 500; n++) {
      const { inputs, label } = draw();
      const error = sigmoid(dot(inputs, weights)) - +label;
      for (const [i, input] of inputs.entries()) slope[i]! += error * input;
    }
  });
  return weights;
}
