/**
 * A network that gives log odds to each row of a sequence. A rectified layer makes 32 features of
 * a row's inputs. Each block then adds to them what it learns from gated memories, which run
 * forwards and backwards through the sequence. Without blocks, each row is judged alone.
 */

import { decodeBase64, kernelFactory, reserve } from "../base/wasm.ts";
import layersWasm from "./layers.wasm.ts";

export const UNITS = 32;
/** A level's row is its features, then from these columns its memories, their gates, and its sums. */
export const [MEMORIES, GATES, SUMS, LEVEL] = [32, 96, 224, 256];
/** The most rows that are run together. A longer sequence is run in windows that overlap. */
export const WINDOW = 1024;
const OVERLAP = 96;

type Call = (...addressesAndSizes: number[]) => void;
const newKernel =
  kernelFactory<Record<"product" | "rectify" | "remember" | "readOut", Call>>(layersWasm);

/** A layer's weights are a row of biases, and then a row for each input. `at` counts numbers. */
export interface Layer {
  readonly at: number;
  readonly inputs: number;
  readonly outputs: number;
}

/** The layers in the order of their weights, which end with `UNITS` + 1 for the output. */
export function layersOf(width: number, blocks: number): { layers: Layer[]; size: number } {
  const layers: Layer[] = [];
  let size = 0;
  const add = (inputs: number, outputs: number) => {
    layers.push({ at: size, inputs, outputs });
    size += (inputs + 1) * outputs;
  };
  add(width, UNITS);
  for (let block = 0; block < blocks; block++) {
    add(UNITS, SUMS - GATES);
    add(GATES, UNITS);
  }
  return { layers, size: size + UNITS + 1 };
}

export class ConvolutionalNetwork {
  readonly width: number;
  readonly blocks: number;
  readonly layers: readonly Layer[];
  readonly kernel = newKernel();
  /** The kernel's memory: the weights, a window's odds and inputs, its levels, and `spare` more. */
  readonly numbers: Float32Array;
  readonly weights: Float32Array;
  readonly oddsAt: number;
  readonly inputsAt: number;

  constructor(width: number, blocks: number, spare = 0) {
    const { layers, size } = layersOf(width, blocks);
    this.width = width;
    this.blocks = blocks;
    this.layers = layers;
    this.oddsAt = 16 * Math.ceil(size / 16);
    this.inputsAt = this.oddsAt + WINDOW;
    reserve(this.kernel.memory, 4 * (this.levelAt(blocks + 1) + spare));
    this.numbers = new Float32Array(this.kernel.memory.buffer);
    this.weights = this.numbers.subarray(0, size);
  }

  levelAt(level: number): number {
    return this.inputsAt + WINDOW * (this.width + level * LEVEL);
  }

  /** `inputs` holds whole rows, one after another. */
  odds(inputs: Float32Array): Float32Array {
    const odds = new Float32Array(inputs.length / this.width);
    const overlap = this.blocks ? OVERLAP : 0;
    for (let done = 0; done < odds.length; ) {
      const from = Math.max(done - overlap, 0);
      const to = Math.min(from + WINDOW, odds.length);
      const until = to === odds.length ? to : to - overlap;
      this.#run(inputs.subarray(from * this.width, to * this.width));
      odds.set(this.numbers.subarray(this.oddsAt + done - from, this.oddsAt + until - from), done);
      done = until;
    }
    return odds;
  }

  #run(inputs: Float32Array): void {
    const { product, rectify, remember, readOut } = this.kernel;
    const rows = inputs.length / this.width;
    const stride = 4 * LEVEL;
    const apply = ({ at, inputs, outputs }: Layer, from: number, fromRow: number, to: number) =>
      product(to, stride, 4 * at, 0, from, fromRow, 4, 4 * (at + outputs), rows, inputs, outputs);
    this.numbers.set(inputs, this.inputsAt);
    let level = 4 * this.levelAt(0);
    apply(this.layers[0]!, 4 * this.inputsAt, 4 * this.width, level + 4 * SUMS);
    rectify(level, level + 4 * SUMS, 0, stride, rows);
    for (let block = 0; block < this.blocks; block++) {
      const next = 4 * this.levelAt(block + 1);
      const last = level + (rows - 1) * stride;
      apply(this.layers[2 * block + 1]!, level, stride, level + 4 * GATES);
      remember(level + 4 * MEMORIES, level + 4 * GATES, stride, rows);
      remember(last + 4 * (MEMORIES + UNITS), last + 4 * (GATES + 2 * UNITS), -stride, rows);
      apply(this.layers[2 * block + 2]!, level, stride, next + 4 * SUMS);
      rectify(next, next + 4 * SUMS, level, stride, rows);
      level = next;
    }
    readOut(4 * this.oddsAt, level, stride, 4 * (this.weights.length - UNITS - 1), rows);
  }
}

/** A weight is `scale` times the signed square of its byte, so the many small ones are the finest. */
export interface StoredNetwork {
  readonly blocks: number;
  readonly scale: number;
  readonly bytes: string;
}

export function loadNetwork(
  width: number,
  { blocks, scale, bytes }: StoredNetwork,
): ConvolutionalNetwork {
  const network = new ConvolutionalNetwork(width, blocks);
  const { weights } = network;
  const roots = new Int8Array(decodeBase64(bytes).buffer);
  for (let i = 0; i < roots.length; i++) weights[i] = roots[i]! * Math.abs(roots[i]!) * scale;
  return network;
}
