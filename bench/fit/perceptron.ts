// Fitting a `Perceptron`: a fresh one, its slopes, and its table.
import { mean } from "../../src/base/arithmetic.ts";
import { Perceptron, type PerceptronTable } from "../../src/base/perceptron.ts";
import type { Random } from "../../src/base/random.ts";

export interface Trainable {
  readonly network: Perceptron;
  table(): PerceptronTable;
}

const rounded = (values: ArrayLike<number>) =>
  Array.from(values, (value) => Number(value.toFixed(3)));

/** Its inputs are scaled as in `sample`, and its outputs begin at `biases`. */
export function freshPerceptron(
  inputs: readonly string[],
  sample: readonly ArrayLike<number>[],
  units: number,
  biases: readonly number[],
  random: Random,
): Trainable {
  const columns = inputs.map((_, i) => sample.map((row) => row[i]!).filter(Number.isFinite));
  const centres = rounded(columns.map((column) => mean(column)));
  const scales = rounded(
    columns.map((column, i) =>
      Math.max(0.1, Math.sqrt(mean(column.map((value) => (value - centres[i]!) ** 2)))),
    ),
  );
  const hidden = Array.from({ length: units }, () =>
    Array.from(
      { length: inputs.length + 1 },
      () => (2 * (random() - 0.5)) / Math.sqrt(inputs.length),
    ),
  );
  const outputs = biases.map((bias) => [...hidden.map(() => 0), bias]);
  const network = new Perceptron({ inputs, centres, scales, hidden, outputs }, inputs);
  function table(): PerceptronTable {
    const weights = rounded(network.weights);
    const refill = (rows: number[][]) => rows.map(({ length }) => weights.splice(0, length));
    return { inputs, centres, scales, hidden: refill(hidden), outputs: refill(outputs) };
  }
  return { network, table };
}

/** Adds to `slope` that of the weights, given the slopes of the outputs of the last `run`. */
export function addSlopes(
  network: Perceptron,
  ofOutputs: ArrayLike<number>,
  slope: Float64Array,
): void {
  const { inputs, units, weights, scaled, activations } = network;
  const first = units * (inputs + 1);
  for (let unit = 0; unit <= units; unit++) {
    let back = 0;
    for (let output = 0; output < ofOutputs.length; output++) {
      const at = first + output * (units + 1) + unit;
      slope[at]! += ofOutputs[output]! * activations[unit]!;
      back += ofOutputs[output]! * weights[at]!;
    }
    if (unit === units) break;
    back *= 1 - activations[unit]! ** 2;
    for (let i = 0, at = unit * (inputs + 1); i <= inputs; i++) slope[at++]! += back * scaled[i]!;
  }
}
