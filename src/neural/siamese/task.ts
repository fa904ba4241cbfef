// Training the Siamese network, as a task for the shared loop.
import { mean } from "../../base/arithmetic.ts";
import { type Random, seededRandom } from "../../base/random.ts";
import type { Pass } from "../layers.ts";
import { allToDevice, jax, type Tensors, toHost } from "../runtime.ts";
import type { TrainingTask } from "../train.ts";
import type { Melody, Split } from "./corpus.ts";
import { contrastiveExamples, fixedCopies, paperExamples } from "./examples.ts";
import { draw } from "./image.ts";
import { contrastiveLoss, pairAccuracy, pairLoss, pairMargins } from "./losses.ts";
import { buildNetwork } from "./network.ts";
import { type Form, isPaperForm, type SiameseSettings } from "./presets.ts";
import { studyWindows, type Window } from "./windows.ts";

export const imagesInPair = (form: Form): number => (isPaperForm(form) ? 3 : 2);

/** Draws the windows of one batch. */
type Examples = (random: Random) => Window[];

/** A validation takes one batch for so many steps of training. */
const STEPS_PER_BATCH = { fixed: 10, fresh: 20 };

export function examplesOf(
  { copies, pairs, seed }: SiameseSettings,
  split: Split,
): Record<"training" | "validation", Examples> {
  const windowsOf = (songs: readonly Melody[], stride?: number) =>
    songs.flatMap((song) => studyWindows(song, stride));
  function fixed(songs: readonly Melody[], count: number): Examples {
    const set = fixedCopies(windowsOf(songs), Math.round(count), seededRandom(seed));
    return (random) => paperExamples(set, pairs, random);
  }
  function fresh(songs: readonly Melody[], stride?: number): Examples {
    const windows = windowsOf(songs, stride);
    return (random) => contrastiveExamples(windows, pairs, random);
  }
  return copies
    ? {
        training: fixed(split.training, 0.8 * copies),
        validation: fixed(split.validation, 0.1 * copies),
      }
    : // A window at every bar gives ours four times the paper's examples.
      { training: fresh(split.training, 1), validation: fresh(split.validation) };
}

export function siameseTask(
  settings: SiameseSettings,
  split: Split,
): TrainingTask<SiameseSettings> {
  const network = buildNetwork(settings);
  const { training, validation } = examplesOf(settings, split);
  const batchOf = (examples: Examples, random: Random) => ({
    images: draw(examples(random), network.view),
  });

  function judge(batch: Tensors, pass: Pass): Tensors {
    const features = network.encoder.apply(batch.images!, pass);
    if (!("head" in network)) {
      return { loss: contrastiveLoss(features, network.score(pass.weights)) };
    }
    const margins = pairMargins(features, (distances) => network.head.apply(distances, pass));
    return { loss: pairLoss(margins.ref), accuracy: pairAccuracy(margins) };
  }
  const compiled = jax.jit((weights: Tensors, batch: Tensors) => judge(batch, { weights }));

  /** Every validation draws the same batches. */
  async function measure(weights: Tensors, examples: Examples) {
    const random = seededRandom(settings.seed);
    const steps = STEPS_PER_BATCH[settings.copies ? "fixed" : "fresh"];
    const [losses, accuracies]: [number[], number[]] = [[], []];
    while (losses.length < settings.validateEvery / steps) {
      const batch = allToDevice(batchOf(examples, random));
      const { loss, accuracy } = compiled(jax.tree.ref(weights), batch);
      losses.push((await toHost(loss!)).data[0]!);
      if (accuracy) accuracies.push((await toHost(accuracy)).data[0]!);
    }
    return { loss: mean(losses), accuracy: mean(accuracies) };
  }

  return {
    network: "siamese",
    settings,
    parameters: network.parameters,
    batches: (random) => [batchOf(training, random)],
    loss: (batch, pass) => judge(batch, pass).loss!,
    async validate(weights) {
      const heldOut = await measure(weights, validation);
      if (!settings.copies) return { loss: heldOut.loss };
      // Training's own loss is under each batch's statistics, so it cannot show overfitting alone.
      const seen = await measure(weights, training);
      return { ...heldOut, seenLoss: seen.loss, seenAccuracy: seen.accuracy };
    },
  };
}
