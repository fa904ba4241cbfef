// A trained network at work: each window is embedded once, and then pairs are scored.
import { allToDevice, jax, type Tensor, type Tensors, toDevice, toHost } from "../runtime.ts";
import type { HostTensors } from "../tensor.ts";
import { distanceScorer, type Scorer } from "./distance.ts";
import { headScorer } from "./head.ts";
import { draw } from "./image.ts";
import { buildNetwork } from "./network.ts";
import type { Architecture } from "./presets.ts";
import type { Window } from "./windows.ts";

export interface Embedder extends Scorer {
  /** The windows' embeddings, one after another. */
  embed(windows: readonly Window[]): Promise<Uint8Array>;
  /** Frees the weights on the device. */
  dispose(): void;
}

/** The network is compiled for each size of batch, so there are two: for songs and for excerpts. */
const BATCH = { large: 32, small: 4 };

/** The runtime must have been started. */
export async function embedderOf(model: {
  settings: Architecture;
  weights: HostTensors;
}): Promise<Embedder> {
  const network = buildNetwork(model.settings);
  const { encoder, view } = network;
  const width = encoder.output[0]!;
  const weights = allToDevice(model.weights);
  async function scorerOf(): Promise<Scorer> {
    if ("head" in network) return headScorer(network.head, width, weights);
    const { slopes, bias } = network.score(weights);
    return distanceScorer(
      (await toHost(slopes)).data as Float32Array,
      (await toHost(bias)).data[0]!,
    );
  }
  const scorer = await scorerOf();
  const encode = jax.jit((all: Tensors, images: Tensor) => encoder.apply(images, { weights: all }));
  return {
    ...scorer,
    async embed(windows) {
      const parts: Uint8Array[] = [];
      for (let done = 0; done < windows.length; ) {
        const size = windows.length - done > 2 * BATCH.small ? BATCH.large : BATCH.small;
        const batch = windows.slice(done, done + size);
        const images = toDevice(draw(batch, view, size));
        const { data } = await toHost(encode(jax.tree.ref(weights), images));
        parts.push(scorer.toBytes(data.subarray(0, batch.length * width) as Float32Array));
        done += size;
      }
      return new Uint8Array(Buffer.concat(parts));
    },
    dispose: () => jax.tree.dispose(weights),
  };
}
