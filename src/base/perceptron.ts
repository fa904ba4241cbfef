/** A network with one hidden layer, as a table holds it. */
export interface PerceptronTable {
  readonly inputs: readonly string[];
  /** Each input is centred and scaled by these. */
  readonly centres: readonly number[];
  readonly scales: readonly number[];
  /** A row for each unit: a weight for each of its inputs, and then its bias. */
  readonly hidden: readonly (readonly number[])[];
  readonly outputs: readonly (readonly number[])[];
}

/** In deviations. Past this an input says no more, so that unseen extremes do no harm. */
const FURTHEST = 5;

export class Perceptron {
  readonly inputs: number;
  readonly units: number;
  /** The rows of `hidden`, and then those of `outputs`. */
  readonly weights: Float64Array;
  /** As the last call of `run` left them, each with a final 1 for the bias. */
  readonly scaled: Float64Array;
  readonly activations: Float64Array;
  readonly #centres: Float64Array;
  readonly #scales: Float64Array;
  readonly #outputs: Float64Array;

  /** Throws unless the table was fitted on exactly the inputs `names`. */
  constructor(table: PerceptronTable, names: readonly string[]) {
    const rows = [...table.hidden, ...table.outputs];
    this.inputs = names.length;
    this.units = table.hidden.length;
    this.weights = Float64Array.from(rows.flat());
    const size = this.units * (this.inputs + 1) + table.outputs.length * (this.units + 1);
    if (String(table.inputs) !== String(names) || this.weights.length !== size) {
      throw new Error("a network's table does not fit its inputs");
    }
    this.#centres = Float64Array.from(table.centres);
    this.#scales = Float64Array.from(table.scales);
    this.scaled = new Float64Array(this.inputs + 1).fill(1);
    this.activations = new Float64Array(this.units + 1).fill(1);
    this.#outputs = new Float64Array(table.outputs.length);
  }

  /** The outputs, valid until the next call. An input that is NaN is absent, and counts as usual. */
  run(values: ArrayLike<number>): Float64Array {
    const { inputs, units, weights, scaled, activations } = this;
    for (let i = 0; i < inputs; i++) {
      const value = (values[i]! - this.#centres[i]!) / this.#scales[i]!;
      scaled[i] = Math.max(-FURTHEST, Math.min(FURTHEST, value || 0));
    }
    let at = 0;
    for (let unit = 0; unit < units; unit++) {
      let sum = 0;
      for (let i = 0; i <= inputs; i++) sum += weights[at++]! * scaled[i]!;
      activations[unit] = Math.tanh(sum);
    }
    for (let output = 0; output < this.#outputs.length; output++) {
      let sum = 0;
      for (let unit = 0; unit <= units; unit++) sum += weights[at++]! * activations[unit]!;
      this.#outputs[output] = sum;
    }
    return this.#outputs;
  }
}
