// Logistic regression on weighted examples, by a network or by a plain sum.
import { countUpTo, dot } from "../../src/base/arithmetic.ts";
import type { Random } from "../../src/base/random.ts";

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

/** Solves linear equations whose matrix is positive definite. Each row ends with its right side. */
function solve(rows: Float64Array[]): number[] {
  for (const [i, pivot] of rows.entries()) {
    for (const row of rows) {
      const times = row === pivot ? 0 : row[i]! / pivot[i]!;
      for (let j = i; j < row.length; j++) row[j]! -= times * pivot[j]!;
    }
  }
  return rows.map((row, i) => row.at(-1)! / row[i]!);
}

/** Draws each weight towards 0. */
const RIDGE = 0.05;

/** The weights of a plain sum, by Newton's method. */
export function fitSum(examples: readonly Example[]): number[] {
  let weights = examples[0]!.inputs.map(() => 0);
  const size = weights.length;
  for (let step = 0; step < 15; step++) {
    const rows = weights.map((own, i) =>
      Float64Array.from([...weights.map((_, j) => RIDGE * +(i === j)), RIDGE * own]),
    );
    for (const { inputs, label, weight } of examples) {
      const chance = sigmoid(dot(inputs, weights));
      for (const [i, row] of rows.entries()) {
        const own = weight * inputs[i]!;
        for (let j = 0; own && j < size; j++) row[j]! += own * chance * (1 - chance) * inputs[j]!;
        row[size]! += own * (chance - +label);
      }
    }
    weights = solve(rows).map((change, i) => weights[i]! - change);
  }
  return weights;
}
