// The composer's training as the shared loop takes it: on the SIMD kernel, or on the runtime for a GPU.
import type { Random } from "../../music/random.ts";
import { allToDevice, allToHost, jax, type Tensors, toHost } from "../runtime.ts";
import type { TrainingTask } from "../train.ts";
import { excerptsOf, inGroups, type Split, spread, tokenise } from "./corpus.ts";
import type { Crew } from "./cpu/crew.ts";
import { surprisals } from "./cpu/excerpt.ts";
import { Network } from "./cpu/network.ts";
import { drawLessons, type Lesson, toBatch, toLessons } from "./lessons.ts";
import type { ComposerSettings } from "./presets.ts";
import { parametersOf } from "./shape.ts";
import { tokenLosses } from "./transformer.ts";

/** The runtime holds every layer's attention at once, so it takes a batch in groups of so many. */
const GROUP = 4;

/** A group is padded to its longest excerpt, so those of like length go together. */
const groupsOf = (lessons: readonly Lesson[]) =>
  inGroups(
    lessons.toSorted((a, b) => a.tokens.length - b.tokens.length),
    GROUP,
  );

/** The loss of a batch from `toBatch`, on the runtime. */
export const batchLoss = (settings: ComposerSettings, weights: Tensors, batch: Tensors) =>
  tokenLosses(settings, weights, batch).mul(batch.shares!).sum();

/** Without a `crew`, the runtime does the work on whichever device it was started. */
export function composerTask(
  settings: ComposerSettings,
  split: Split,
  crew?: Crew,
): TrainingTask<ComposerSettings> {
  const excerpts = split.training.flatMap((song) => excerptsOf(song, settings));
  const held = split.validation.flatMap((song) => excerptsOf(song, settings));
  const exam = spread(held, settings.validationSize).map((each) => tokenise(each, settings).tokens);
  const examined = exam.reduce((sum, tokens) => sum + tokens.length - 1, 0);
  const groups = crew ? 1 : Math.ceil(settings.batch / GROUP);

  async function sumOnKernel(weights: Tensors): Promise<number> {
    const network = new Network(settings, await allToHost(weights));
    return exam.reduce(
      (sum, tokens) => surprisals(network, tokens).reduce((a, b) => a + b, sum),
      0,
    );
  }

  const plain = { ...settings, dropout: 0, labelSmoothing: 0 };
  const compiled = jax.jit((weights: Tensors, batch: Tensors) => batchLoss(plain, weights, batch));
  async function sumOnRuntime(weights: Tensors): Promise<number> {
    const lessons = exam.map((tokens) => ({
      tokens: Int32Array.from(tokens.slice(0, -1)),
      targets: Int32Array.from(tokens.slice(1)),
      shares: new Float32Array(tokens.length - 1).fill(1),
      seed: 0,
    }));
    let sum = 0;
    for (const group of groupsOf(lessons)) {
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
      const lessons = drawLessons(excerpts, settings, random, groups);
      return (crew ? [lessons] : groupsOf(lessons)).map((each) => toBatch(each, settings.context));
    },
    loss: (batch, { weights }) => batchLoss(settings, weights, batch),
    gradients:
      crew &&
      (async (batch, weights) => crew.gradients(toLessons(batch), await allToHost(weights))),
    validate: async (weights) => ({
      loss: (await (crew ? sumOnKernel : sumOnRuntime)(weights)) / examined,
    }),
  };
}
