// The composer's training as the shared loop takes it: on the SIMD kernel, or on the runtime for a GPU.

import { spread } from "../../base/arithmetic.ts";
import type { Random } from "../../base/random.ts";
import { allToDevice, allToHost, jax, type Tensors, toHost } from "../runtime.ts";
import type { TrainingTask } from "../train.ts";
import { excerptsOf, inGroups, type Split, tokenise } from "./corpus.ts";
import { surprisals } from "./cpu/excerpt.ts";
import type { GradientWorkers } from "./cpu/gradient-workers.ts";
import { CpuTransformer } from "./cpu/network.ts";
import { drawExamples, type Example, toBatch, toExamples } from "./examples.ts";
import type { ComposerSettings } from "./presets.ts";
import { parametersOf } from "./shape.ts";
import { tokenLosses } from "./transformer.ts";

/** The runtime holds every layer's attention at once, so it takes a batch in groups of so many. */
const GROUP = 4;

/** A group is padded to its longest excerpt, so those of like length go together. */
const groupsOf = (examples: readonly Example[]) =>
  inGroups(
    examples.toSorted((a, b) => a.tokens.length - b.tokens.length),
    GROUP,
  );

/** The loss of a batch from `toBatch`, on the runtime. */
export const batchLoss = (settings: ComposerSettings, weights: Tensors, batch: Tensors) =>
  tokenLosses(settings, weights, batch).mul(batch.shares!).sum();

/** Without `workers`, the runtime does the work on whichever device it was started. */
export function composerTask(
  settings: ComposerSettings,
  split: Split,
  workers?: GradientWorkers,
): TrainingTask<ComposerSettings> {
  const excerpts = split.training.flatMap((song) => excerptsOf(song, settings));
  const held = split.validation.flatMap((song) => excerptsOf(song, settings));
  const validationSet = spread(held, settings.validationSize).map(
    (each) => tokenise(each, settings).tokens,
  );
  const validationTokens = validationSet.reduce((sum, tokens) => sum + tokens.length - 1, 0);
  const groups = workers ? 1 : Math.ceil(settings.batch / GROUP);

  async function sumOnKernel(weights: Tensors): Promise<number> {
    const network = new CpuTransformer(settings, await allToHost(weights));
    return validationSet.reduce(
      (sum, tokens) => surprisals(network, tokens).reduce((a, b) => a + b, sum),
      0,
    );
  }

  const plain = { ...settings, dropout: 0, labelSmoothing: 0 };
  const compiled = jax.jit((weights: Tensors, batch: Tensors) => batchLoss(plain, weights, batch));
  async function sumOnRuntime(weights: Tensors): Promise<number> {
    const examples = validationSet.map((tokens) => ({
      tokens: Int32Array.from(tokens.slice(0, -1)),
      targets: Int32Array.from(tokens.slice(1)),
      shares: new Float32Array(tokens.length - 1).fill(1),
      seed: 0,
    }));
    let sum = 0;
    for (const group of groupsOf(examples)) {
      const batch = allToDevice(toBatch(group, settings.context));
      sum += (await toHost(compiled(jax.tree.ref(weights), batch))).data[0]!;
    }
    return sum;
  }

  return {
    network: "composer",
    settings,
    parameters: parametersOf(settings),
    // The loop takes the mean over groups, so the shares add up to their number.
    batches(random: Random) {
      const examples = drawExamples(excerpts, settings, random, groups);
      return (workers ? [examples] : groupsOf(examples)).map((each) =>
        toBatch(each, settings.context),
      );
    },
    loss: (batch, { weights }) => batchLoss(settings, weights, batch),
    gradients:
      workers &&
      (async (batch, weights) => workers.gradients(toExamples(batch), await allToHost(weights))),
    validate: async (weights) => ({
      loss: (await (workers ? sumOnKernel : sumOnRuntime)(weights)) / validationTokens,
    }),
  };
}
