// The runtime has had wrong gradients at some shapes only, so the paper's networks are checked whole.
import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { initialWeights } from "../../src/neural/layers.ts";
import { sumOfSquares } from "../../src/neural/rows.ts";
import { allToDevice, jax, toHost } from "../../src/neural/runtime.ts";
import { planFit } from "../../src/neural/siamese/fit.ts";
import { BACKBONES } from "../../src/neural/siamese/presets.ts";
import { siameseTask } from "../../src/neural/siamese/task.ts";
import { differentiate } from "../../src/neural/step.ts";
import { device } from "../support/device.ts";
import { madeUp } from "./songs.ts";

/** How far the loss is asked to move: above float32's noise, and short of its curvature. */
const FALL = 2e-3;
const TENSORS_TRIED = 12;

const scalar = async (tensor) => (await toHost(tensor)).data[0];

test.runIf(device === "gpu").each(BACKBONES)(
  "needs a GPU: the full %s's loss falls as its gradient says",
  async (backbone) => {
    const { settings } = await planFit({ preset: "paper", backbone, device });
    const songs = Array.from({ length: 40 }, (_, seed) => madeUp(seed));
    const task = siameseTask({ ...settings, songs: "" }, { training: songs, validation: songs });
    const start = initialWeights(task.parameters, seededRandom(1));
    const [fitted, running] = [{}, {}];
    for (const { name, statistic } of task.parameters) {
      (statistic ? running : fitted)[name] = start[name];
    }
    const held = [fitted, running, task.batches(seededRandom(2))[0]].map(allToDevice);
    const { gradients } = differentiate(task)(...jax.tree.ref(held));
    const lossOf = jax.jit((weights, running, batch) =>
      task.loss(batch, { weights: { ...weights, ...running }, statistics: {} }),
    );

    const names = Object.keys(fitted).filter((name) => name.endsWith(".weight"));
    const every = Math.ceil(names.length / TENSORS_TRIED);
    for (const name of names.filter((_, i) => i % every === 0)) {
      const squared = await scalar(sumOfSquares(gradients[name].ref));
      const moved = (by) => {
        const [weights, ...rest] = jax.tree.ref(held);
        weights[name] = weights[name].add(gradients[name].ref.mul(by / squared));
        return scalar(lossOf(weights, ...rest));
      };
      const ratio = ((await moved(FALL)) - (await moved(-FALL))) / (2 * FALL);
      expect.soft(Math.abs(ratio - 1), name).toBeLessThan(0.15);
    }
    jax.tree.dispose([held, gradients]);
  },
  600_000,
);
