// Training the Siamese network, as a task for the shared loop.
import { type Random, seededRandom } from "../../base/random.ts";
import type { Pass } from "../layers.ts";
import { allToDevice, jax, type Tensors, toHost } from "../runtime.ts";
import type { TrainingTask } from "../train.ts";
import type { Split } from "./corpus.ts";
import { contrastiveExamples, paperExamples } from "./examples.ts";
import { draw } from "./image.ts";
import { contrastiveLoss, pairLoss } from "./losses.ts";
import { buildNetwork } from "./network.ts";
import { type Form, isPaperForm, type SiameseSettings } from "./presets.ts";
import { studyWindows, WINDOW_STRIDE, type Window } from "./windows.ts";

/** How a form learns. A window at every bar gives ours four times the paper's examples. */
export const objectiveOf = (form: Form) =>
  isPaperForm(form)
    ? { examples: paperExamples, imagesInPair: 3, stride: WINDOW_STRIDE }
    : { examples: contrastiveExamples, imagesInPair: 2, stride: 1 };

/** Validating takes a twentieth as many batches as training does. */
const STEPS_PER_VALIDATION_BATCH = 20;

export function siameseTask(
  settings: SiameseSettings,
  split: Split,
): TrainingTask<SiameseSettings> {
  const network = buildNetwork(settings);
  const objective = objectiveOf(settings.form);
  const training = split.training.flatMap((song) => studyWindows(song, objective.stride));
  const validation = split.validation.flatMap((song) => studyWindows(song));
  const batchOf = (windows: readonly Window[], random: Random) => ({
    images: draw(objective.examples(windows, settings.pairs, random), network.view),
  });
  function loss(batch: Tensors, pass: Pass) {
    const features = network.encoder.apply(batch.images!, pass);
    return "head" in network
      ? pairLoss(features, (distances) => network.head.apply(distances, pass))
      : contrastiveLoss(features, network.score(pass.weights));
  }
  const measure = jax.jit((weights: Tensors, batch: Tensors) => loss(batch, { weights }));
  return {
    network: "siamese",
    settings,
    parameters: network.parameters,
    batches: (random) => [batchOf(training, random)],
    loss,
    async validate(weights) {
      const random = seededRandom(settings.seed);
      const count = Math.ceil(settings.validateEvery / STEPS_PER_VALIDATION_BATCH);
      let total = 0;
      for (let i = 0; i < count; i++) {
        const batch = allToDevice(batchOf(validation, random));
        total += (await toHost(measure(jax.tree.ref(weights), batch))).data[0]!;
      }
      return { loss: total / count };
    },
  };
}
