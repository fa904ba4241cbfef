// The motif paper's model and measures. The network is loaded only when one of these is called.

import type { GenerateOptions, Generation } from "../commands/generate.ts";
import type { MotifsOptions, MotifsTable } from "../experiments/motifs/index.ts";
import type { Guard, GuardOptions, LoadGuardOptions } from "../guard/index.ts";
import type { PerplexityOptions } from "../neural/composer/perplexity.ts";
import type { ComposerTraining, TrainComposerOptions } from "../neural/composer/train.ts";
import type { BarPerplexity } from "../originality/perplexity.ts";
import { GENERATE, LOAD_GUARD, PERPLEXITY, REPRODUCE_MOTIFS, TRAIN_COMPOSER } from "./accepted.ts";
import { check } from "./options.ts";

export type { CopiedBar, CopiedPhrase } from "../guard/index.ts";
export { barQuality, type Quality } from "../neural/composer/quality.ts";
export type { StepNote } from "../neural/composer/tokens.ts";
export type { Estimate } from "../originality/estimate.ts";
export { perplexityRatio } from "../originality/perplexity.ts";
export type {
  BarPerplexity,
  ComposerTraining,
  GenerateOptions,
  Generation,
  Guard,
  GuardOptions,
  MotifsOptions,
  MotifsTable,
  TrainComposerOptions,
};

/** Trains the motif paper's Transformer on any music. The same call resumes a run that was stopped. */
export async function trainComposer(
  sources: readonly string[],
  options: TrainComposerOptions,
): Promise<ComposerTraining> {
  check({ sources, out: options?.out }, options, TRAIN_COMPOSER);
  return (await import("../commands/train.ts")).trainComposer(sources, options);
}

/**
 * Composes MIDI files.
 *
 * @example await generate({ out: "samples", count: 8, avoid: ["train"] })
 */
export async function generate(options: GenerateOptions): Promise<Generation> {
  check({ out: options?.out }, options, GENERATE);
  return (await import("../commands/generate.ts")).generate(options);
}

/**
 * Reads music that new bars and phrases must not copy, for a sampling loop of your own.
 *
 * @example
 * const guard = await loadGuard(["train/"]);
 * while (guard.checkBar(bar)) bar = drawAgain();
 */
export async function loadGuard(
  sources: readonly string[],
  options: LoadGuardOptions = {},
): Promise<Guard> {
  check({ sources }, options, LOAD_GUARD);
  return (await import("../guard/index.ts")).loadGuard(sources, options);
}

/** The perplexity and the repeat count of every bar with notes. `perplexityRatio` makes PPLr of them. */
export async function barPerplexities(
  sources: readonly string[],
  options?: PerplexityOptions,
): Promise<BarPerplexity[]> {
  check({ sources }, options, PERPLEXITY);
  return (await import("../neural/composer/perplexity.ts")).barPerplexities(sources, options);
}

/** Trains the paper's models and measures its Table 1. Finished work is kept, and never done twice. */
export async function reproduceMotifs(options: MotifsOptions): Promise<MotifsTable> {
  check({ data: options?.data }, options, REPRODUCE_MOTIFS);
  return (await import("../experiments/motifs/index.ts")).reproduceMotifs(options);
}
