/** Backpropagation for the melody and downbeat networks, with the matrix product of their own kernel. */

import type { Random } from "../../src/base/random.ts";
import {
  ConvolutionalNetwork,
  GATES,
  type Layer,
  LEVEL,
  layersOf,
  MEMORIES,
  type StoredNetwork,
  SUMS,
  UNITS,
  WINDOW,
} from "../../src/music/network.ts";
import { adam } from "./adam.ts";

const DECAY = 0.1;

export class Trainer {
  readonly network: ConvolutionalNetwork;
  readonly gradient: Float32Array;
  /** Slopes of the loss, laid out as one level; the weights transposed; their gradient; a 1. */
  readonly #slopesAt: number;
  readonly #turnedAt: number;
  readonly #gradientAt: number;
  readonly #oneAt: number;
  readonly #optimiser: ReturnType<typeof adam>;

  constructor(width: number, blocks: number, random: Random) {
    const size = 16 * Math.ceil(layersOf(width, blocks).size / 16);
    this.network = new ConvolutionalNetwork(width, blocks, 2 * WINDOW * LEVEL + 2 * size + 16);
    const { numbers, weights, layers } = this.network;
    this.#slopesAt = this.network.levelAt(blocks + 1);
    this.#turnedAt = this.#slopesAt + WINDOW * LEVEL;
    this.#gradientAt = this.#turnedAt + size;
    this.#oneAt = this.#gradientAt + size;
    numbers[this.#oneAt] = 1;
    this.gradient = numbers.subarray(this.#gradientAt, this.#gradientAt + weights.length);
    for (let i = 0; i < weights.length; i++) weights[i] = (random() - 0.5) / 4;
    // Gates start out ranging from a memory of one note to one of a hundred.
    for (const { at } of layers.filter((_, i) => i % 2)) {
      for (let unit = 0; unit < UNITS; unit++) {
        weights[at + unit] = weights[at + 2 * UNITS + unit] = 1 - (6 * unit) / UNITS;
      }
    }
    this.#optimiser = adam(weights);
    this.#turn();
  }

  /** Adds the gradient of the logistic loss of at most `WINDOW` rows, and returns that loss. */
  learn(inputs: Float32Array, labels: Uint8Array): number {
    const { network, gradient } = this;
    const { numbers, weights, layers, blocks } = network;
    const rows = labels.length;
    const odds = network.odds(inputs);
    const outputAt = weights.length - UNITS - 1;
    const slopes = this.#slopesAt;
    const top = network.levelAt(blocks);
    let loss = 0;
    for (let row = 0; row < rows; row++) {
      const error = 1 / (1 + Math.exp(-odds[row]!)) - labels[row]!;
      loss -= Math.log(1 - Math.abs(error) + 1e-9);
      gradient[outputAt + UNITS]! += error;
      for (let unit = 0; unit < UNITS; unit++) {
        gradient[outputAt + unit]! += error * numbers[top + row * LEVEL + unit]!;
        numbers[slopes + row * LEVEL + unit] = error * weights[outputAt + unit]!;
      }
    }
    for (let block = blocks - 1; block >= 0; block--) {
      const level = network.levelAt(block);
      this.#throughRectifier(network.levelAt(block + 1), rows);
      this.#throughLayer(layers[2 * block + 2]!, level, LEVEL, slopes + SUMS, rows);
      this.#throughMemories(level, rows, 0);
      this.#throughMemories(level, rows, 1);
      this.#throughLayer(layers[2 * block + 1]!, level, LEVEL, slopes + GATES, rows);
    }
    this.#throughRectifier(network.levelAt(0), rows);
    this.#throughLayer(layers[0]!, network.inputsAt, network.width, slopes + SUMS, rows);
    return loss;
  }

  update(rate: number): void {
    const { weights } = this.network;
    this.#optimiser(this.gradient, rate);
    for (let i = 0; i < weights.length; i++) weights[i]! *= 1 - rate * DECAY;
    this.gradient.fill(0);
    this.#turn();
  }

  stored(): StoredNetwork {
    const { weights, blocks } = this.network;
    const scale = weights.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0) / 127 ** 2;
    const roots = Int8Array.from(
      weights,
      (w) => Math.sign(w) * Math.round(Math.sqrt(Math.abs(w) / scale)),
    );
    return { blocks, scale, bytes: Buffer.from(roots.buffer).toString("base64") };
  }

  #turn(): void {
    const { numbers, layers } = this.network;
    for (const { at, inputs, outputs } of layers.slice(1)) {
      for (let i = 0; i < inputs; i++) {
        for (let o = 0; o < outputs; o++) {
          numbers[this.#turnedAt + at + o * inputs + i] = numbers[at + (i + 1) * outputs + o]!;
        }
      }
    }
  }

  /** Also clears the memories' slopes, to which the next layer down adds. */
  #throughRectifier(level: number, rows: number): void {
    const { numbers } = this.network;
    for (let row = 0; row < rows * LEVEL; row += LEVEL) {
      const slopes = this.#slopesAt + row;
      for (let unit = 0; unit < UNITS; unit++) {
        const on = +(numbers[level + row + SUMS + unit]! > 0);
        numbers[slopes + SUMS + unit] = on * numbers[slopes + unit]!;
        numbers[slopes + MEMORIES + unit] = numbers[slopes + MEMORIES + UNITS + unit] = 0;
      }
    }
  }

  #throughLayer(
    { at, inputs, outputs }: Layer,
    from: number,
    fromRow: number,
    slopesAt: number,
    rows: number,
  ) {
    const { product } = this.network.kernel;
    const { numbers } = this.network;
    const stride = 4 * LEVEL;
    // The product wants its right side dense.
    const dense = this.#oneAt + 16;
    for (let row = 0; row < rows; row++) {
      const start = slopesAt + row * LEVEL;
      numbers.copyWithin(dense + row * outputs, start, start + outputs);
    }
    const biases = 4 * (this.#gradientAt + at);
    const rest = biases + 4 * outputs;
    product(biases, 0, biases, 0, 4 * this.#oneAt, 0, 0, 4 * dense, 1, rows, outputs);
    product(
      rest,
      4 * outputs,
      rest,
      4 * outputs,
      4 * from,
      4,
      4 * fromRow,
      4 * dense,
      inputs,
      rows,
      outputs,
    );
    if (!at) return;
    const below = 4 * this.#slopesAt;
    const turned = 4 * (this.#turnedAt + at);
    product(below, stride, below, stride, 4 * dense, 4 * outputs, 4, turned, rows, outputs, inputs);
  }

  /** `way` is 0 for the memories that run forwards, and 1 for those that run backwards. */
  #throughMemories(level: number, rows: number, way: number): void {
    const { numbers } = this.network;
    const slopes = this.#slopesAt;
    const earlier = way ? LEVEL : -LEVEL;
    for (let left = rows - 1, row = way ? 0 : left * LEVEL; left >= 0; left--, row += earlier) {
      for (let unit = 0; unit < UNITS; unit++) {
        const memory = row + MEMORIES + way * UNITS + unit;
        const gate = row + GATES + way * 2 * UNITS + unit;
        const u = numbers[level + gate]!;
        const inverse = 1 / Math.sqrt(1 + u * u);
        const share = 0.5 + 0.5 * u * inverse;
        const slope = numbers[slopes + memory]!;
        const change =
          numbers[level + gate + UNITS]! - (left ? numbers[level + memory + earlier]! : 0);
        numbers[slopes + gate] = slope * change * 0.5 * inverse * inverse * inverse;
        numbers[slopes + gate + UNITS] = slope * share;
        if (left) numbers[slopes + memory + earlier]! += slope * (1 - share);
      }
    }
  }
}
