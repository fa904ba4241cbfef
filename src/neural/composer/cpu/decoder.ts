// Next-token logits for many sequences at once, each with a cache of its keys and values.
import type { HostTensors } from "../../tensor.ts";
import type { Shape } from "../shape.ts";
import { attend } from "./attention.ts";
import { CpuTransformer } from "./network.ts";
import type { Matrix } from "./workspace.ts";

/** What a sequence has read so far. */
export interface Cache {
  readonly tokens: number[];
  readonly layers: readonly { readonly keys: Matrix; readonly values: Matrix }[];
}

export interface Request {
  readonly cache: Cache;
  /** The whole sequence. Only what differs from the cache's is read. */
  readonly tokens: readonly number[];
}

/** A request's unread tokens, as `count` rows of a batch. */
interface Run {
  readonly cache: Cache;
  readonly count: number;
}

export class Decoder {
  readonly #network: CpuTransformer;

  constructor(shape: Shape, weights: HostTensors) {
    this.#network = new CpuTransformer(shape, weights);
  }

  newCache(): Cache {
    const { space, shape } = this.#network;
    const rows = () => space.matrix(shape.context, shape.width);
    const layers = Array.from({ length: shape.layers }, () => ({ keys: rows(), values: rows() }));
    return { tokens: [], layers };
  }

  /** The logits of the token after each request's. They do not depend on the rest of the batch. */
  next(requests: readonly Request[]): Float32Array[] {
    const runs = requests.map(({ cache, tokens }) => {
      let known = 0;
      while (known < tokens.length - 1 && cache.tokens[known] === tokens[known]) known++;
      cache.tokens.splice(known, Infinity, ...tokens.slice(known));
      return { cache, count: tokens.length - known };
    });
    // Single tokens share their matrix products. A longer run fills the processor's cache alone.
    const singles = runs.filter(({ count }) => count === 1);
    const shared = singles.length ? this.#read(singles) : [];
    return runs.map((run) => (run.count === 1 ? shared.shift()! : this.#read([run])[0]!));
  }

  /** Reads one run of any length, or many runs of one token. */
  #read(runs: readonly Run[]): Float32Array[] {
    const network = this.#network;
    const { space, weights, shape } = network;
    const { top } = space;
    const { width } = shape;
    let { count } = runs[0]!;
    let x = network.embed(runs.flatMap(({ cache }) => cache.tokens.slice(-count)));
    for (let layer = 0; layer < shape.layers; layer++) {
      const projected = network.project(x, `${layer}.attention`).out;
      const added = count;
      // Of the last layer, earlier tokens need only their keys and values.
      if (layer === shape.layers - 1 && count > 1) [x, count] = [x.part(count - 1, 1), 1];
      const mixed = space.matrix(x.rows, width);
      const relative = weights[`${layer}.attention.relative`]!;
      const spare = space.top;
      runs.forEach(({ cache }, i) => {
        const { length } = cache.tokens;
        const keys = cache.layers[layer]!.keys.part(0, length);
        const values = cache.layers[layer]!.values.part(0, length);
        space.copy(keys.part(length - added, added), projected.part(i, added, width, width));
        space.copy(values.part(length - added, added), projected.part(i, added, 2 * width, width));
        const queries = projected.part(i + added - count, count, 0, width);
        attend(space, mixed.part(i, count), { queries, keys, values, relative }, shape.heads);
        space.top = spare;
      });
      space.add(x, mixed, weights[`${layer}.attention.out`]!);
      space.add(x, network.expand(x, layer).out, weights[`${layer}.hidden.out`]!);
    }
    const { out } = network.project(x, "output");
    const logits = space.values(out).slice();
    space.top = top;
    return runs.map((_, i) => logits.subarray(i * out.columns, (i + 1) * out.columns));
  }
}
