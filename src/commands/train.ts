// `train siamese` and `train composer`.
import type { RunOptions } from "../base/run.ts";
import { testModel } from "../experiments/mpd-s/reproduce.ts";
import type { Accuracy } from "../experiments/mpd-s/trial.ts";
import { loadCorpus } from "../neural/composer/corpus.ts";
import {
  type ComposerTraining,
  type TrainComposerOptions,
  trainOn,
} from "../neural/composer/train.ts";
import { loadSplit, songCounts } from "../neural/siamese/corpus.ts";
import { type FitOptions, fit, planFit } from "../neural/siamese/fit.ts";
import type { Backbone, Preset } from "../neural/siamese/presets.ts";
import type { TrainingOptions, TrainingSummary } from "../neural/train.ts";
import { refuseMusic } from "../sources/outputs.ts";

export type TrainSiameseOptions = RunOptions & FitOptions & TrainingOptions;

export interface SiameseSummary extends TrainingSummary {
  readonly preset: Preset;
  readonly backbone: Backbone;
  /** What it ran on. */
  readonly device: string;
  readonly songs: { training: number; validation: number; test: number };
  /** On the test songs, with a quarter of the notes changed and twins left out; once it has finished. */
  readonly test?: Accuracy;
}

export async function trainSiamese(
  sources: readonly string[],
  options: TrainSiameseOptions,
): Promise<SiameseSummary> {
  await refuseMusic(options.out);
  const plan = await planFit(options);
  const split = await loadSplit(sources, plan.settings.seed, options);
  options.onNotice?.(`Training on ${split.training.length} songs, with ${plan.device.name}.`);
  const summary = await fit(plan, split, options);
  return {
    preset: plan.preset,
    backbone: plan.settings.backbone,
    device: plan.device.name,
    songs: songCounts(split),
    ...summary,
    ...(summary.finished && { test: await testModel(options.out, plan.preset, split.test) }),
  };
}

export async function trainComposer(
  sources: readonly string[],
  options: TrainComposerOptions,
): Promise<ComposerTraining> {
  await refuseMusic(options.out);
  return trainOn(await loadCorpus(sources, options), options);
}
