// The paper's score: each pair of windows passes through the fully connected layers.
import type { Layer } from "../layers.ts";
import { jax, np, type Tensor, type Tensors, toDevice, toHost } from "../runtime.ts";
import type { Scorer } from "./distance.ts";

/** Sources meet a query so many at a time. Each size is compiled anew, so the last block is padded. */
const BLOCK = 64;

/** `width` is the number of a window's features, which are kept as they are. */
export function headScorer(head: Layer, width: number, weights: Tensors): Scorer {
  const own = Object.fromEntries(head.parameters.map(({ name }) => [name, weights[name]!]));
  const score = jax.jit((all: Tensors, query: Tensor, block: Tensor) =>
    head.apply(np.abs(block.sub(query)), { weights: all }),
  );
  const windowsIn = (bytes: Uint8Array) => bytes.length / (4 * width);
  function rows(bytes: Uint8Array, first: number, count: number): Tensor {
    const data = new Float32Array(count * width);
    new Uint8Array(data.buffer).set(bytes.subarray(4 * width * first, 4 * width * (first + count)));
    return toDevice({ shape: [count, width], data });
  }
  /** For each query, its logits block by block. */
  function* logitsOf(queries: Uint8Array, sources: Uint8Array): Generator<[Tensor[], number]> {
    const blocks = Array.from({ length: Math.ceil(windowsIn(sources) / BLOCK) }, (_, i) =>
      rows(sources, i * BLOCK, BLOCK),
    );
    for (let q = 0; q < windowsIn(queries); q++) {
      const query = rows(queries, q, 1);
      yield [blocks.map((block) => score(jax.tree.ref(own), query.ref, block.ref)), q];
      query.dispose();
    }
    jax.tree.dispose(blocks);
  }
  const joined = (parts: ArrayLike<number>[], sources: Uint8Array) =>
    parts.flatMap((part) => Array.from(part)).slice(0, windowsIn(sources));
  return {
    toBytes: (values) => new Uint8Array(values.slice().buffer),
    eachQuery(queries, sources, take) {
      for (const [blocks, q] of logitsOf(queries, sources))
        take(
          joined(
            blocks.map((block) => block.dataSync()),
            sources,
          ),
          q,
        );
    },
    async eachQueryAwaited(queries, sources, take) {
      for (const [blocks, q] of logitsOf(queries, sources)) {
        const parts = await Promise.all(blocks.map(async (block) => (await toHost(block)).data));
        take(joined(parts, sources), q);
      }
    },
  };
}
