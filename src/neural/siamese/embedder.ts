// A trained network at work: each window is embedded once, and pairs are scored without the network.
import { allToDevice, jax, type Tensor, type Tensors, toDevice, toHost } from "../runtime.ts";
import type { HostTensors } from "../tensor.ts";
import { type EachQuery, pairScorer, toBytes } from "./distance.ts";
import { draw } from "./image.ts";
import { buildNetwork, plainDistance } from "./network.ts";
import type { Architecture } from "./presets.ts";
import type { Window } from "./windows.ts";

export interface Embedder {
  /** The windows' embeddings, one after another. */
  embed(windows: readonly Window[]): Promise<Uint8Array>;
  readonly eachQuery: EachQuery;
  /** Frees the weights on the device. */
  dispose(): void;
}

/** The network is compiled for each size of batch, so there are two: for songs and for excerpts. */
const BATCH = { large: 32, small: 4 };

/** The runtime must have been started. The paper's form is scored by plain distance unless told. */
export async function embedderOf(
  model: { settings: Architecture; weights: HostTensors },
  ownScore = model.settings.form !== "full",
): Promise<Embedder> {
  const { encoder, view, score } = buildNetwork(model.settings);
  const width = encoder.output[0]!;
  const weights = allToDevice(model.weights);
  const { slopes, bias } = ownScore ? score(weights) : plainDistance(width);
  const encode = jax.jit((all: Tensors, images: Tensor) => encoder.apply(images, { weights: all }));
  return {
    async embed(windows) {
      const embeddings = new Uint8Array(windows.length * width);
      for (let done = 0; done < windows.length; ) {
        const size = windows.length - done > 2 * BATCH.small ? BATCH.large : BATCH.small;
        const batch = windows.slice(done, done + size);
        const images = toDevice(draw(batch, view, size));
        const { data } = await toHost(encode(jax.tree.ref(weights), images));
        embeddings.set(toBytes(data.subarray(0, batch.length * width)), done * width);
        done += size;
      }
      return embeddings;
    },
    eachQuery: pairScorer(
      (await toHost(slopes)).data as Float32Array,
      (await toHost(bias)).data[0]!,
    ),
    dispose: () => jax.tree.dispose(weights),
  };
}
