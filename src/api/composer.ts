// The motif paper's model and measures. The network is loaded only when one of these is called.
import type { MotifsOptions, MotifsTable } from "../experiments/motifs/index.ts";
import type { GenerateOptions, Generation } from "../neural/composer/generate.ts";
import type { PerplexityOptions } from "../neural/composer/perplexity.ts";
import type { ComposerTraining, TrainComposerOptions } from "../neural/composer/train.ts";
import type { BarPerplexity } from "../originality/perplexity.ts";

export {
  type CopiedBar,
  type CopiedPhrase,
  type Guard,
  type GuardOptions,
  loadGuard,
} from "../catalogue/guard/index.ts";
export { barQuality, type Quality } from "../neural/composer/quality.ts";
export type { StepNote } from "../neural/composer/tokens.ts";
export type { Estimate } from "../originality/estimate.ts";
export { perplexityRatio } from "../originality/perplexity.ts";
export type {
  BarPerplexity,
  ComposerTraining,
  GenerateOptions,
  Generation,
  MotifsOptions,
  MotifsTable,
  TrainComposerOptions,
};

/** Trains the motif paper's Transformer on any music. The same call resumes a run that was stopped. */
export const trainComposer = async (
  sources: readonly string[],
  options: TrainComposerOptions,
): Promise<ComposerTraining> =>
  (await import("../neural/composer/train.ts")).trainComposer(sources, options);

/**
 * Composes MIDI files.
 *
 * @example await generate({ out: "samples", count: 8, avoid: ["train"] })
 */
export const generate = async (options: GenerateOptions): Promise<Generation> =>
  (await import("../neural/composer/generate.ts")).generate(options);

/** The perplexity and the repeat count of every bar with notes. `perplexityRatio` makes PPLr of them. */
export const barPerplexities = async (
  sources: readonly string[],
  options?: PerplexityOptions,
): Promise<BarPerplexity[]> =>
  (await import("../neural/composer/perplexity.ts")).barPerplexities(sources, options);

/** Trains the paper's models and measures its Table 1. Finished work is kept, and never done twice. */
export const reproduceMotifs = async (options: MotifsOptions): Promise<MotifsTable> =>
  (await import("../experiments/motifs/index.ts")).reproduceMotifs(options);
