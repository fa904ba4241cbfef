// Embeddings as bytes, and the network's score for every pair of two sets of them.
import { kernelFactory, reserve } from "../../base/wasm.ts";
import code from "../distance.wasm.ts";

const newKernel = kernelFactory<{ distances(...pointersAndSizes: number[]): void }>(code);

/** An embedding's values are normalised, so a byte covers ±4 in steps of this size. */
const STEP = 1 / 32;
/** The steepest slope as a whole number. 512 of them times 255 stay within 32 bits. */
const STEEPEST = 8191;

const toBytes = (values: ArrayLike<number>): Uint8Array =>
  new Uint8Array(Uint8ClampedArray.from(values, (value) => 128 + value / STEP).buffer);

/** Is handed one query's logits against all the sources. The array is reused for the next. */
export type TakeLogits = (logits: ArrayLike<number>, query: number) => void;

export interface Scorer {
  toBytes(values: Float32Array): Uint8Array;
  /** On a CPU only, since a GPU's results have to be awaited. */
  eachQuery(queries: Uint8Array, sources: Uint8Array, take: TakeLogits): void;
  eachQueryAwaited(queries: Uint8Array, sources: Uint8Array, take: TakeLogits): Promise<void>;
}

/** The logit of embeddings a and b is bias + Σ slope × |a − b|. */
export function distanceScorer(slopes: Float32Array, bias: number): Scorer {
  const kernel = newKernel();
  const width = slopes.length;
  const unit = Math.max(...slopes.map(Math.abs)) / STEEPEST;
  const [queryAt, sourcesAt] = [2 * width, 3 * width];
  reserve(kernel.memory, sourcesAt);
  new Int16Array(kernel.memory.buffer).set(slopes.map((slope) => Math.round(slope / unit)));
  const eachQuery: Scorer["eachQuery"] = (queries, sources, take) => {
    const count = sources.length / width;
    const sumsAt = sourcesAt + sources.length;
    reserve(kernel.memory, sumsAt + 4 * count);
    const memory = new Uint8Array(kernel.memory.buffer);
    const sums = new Int32Array(kernel.memory.buffer, sumsAt, count);
    const logits = new Float64Array(count);
    memory.set(sources, sourcesAt);
    for (let query = 0; query * width < queries.length; query++) {
      memory.set(queries.subarray(query * width, (query + 1) * width), queryAt);
      kernel.distances(queryAt, sourcesAt, count, width, 0, sumsAt);
      for (let i = 0; i < count; i++) logits[i] = bias + sums[i]! * unit * STEP;
      take(logits, query);
    }
  };
  return { toBytes, eachQuery, eachQueryAwaited: async (...given) => eachQuery(...given) };
}
