// The Siamese network's library functions. Nothing of the network loads until one is called.
import { refuseMusic } from "../catalogue/outputs.ts";
import type { RunOptions } from "../catalogue/run.ts";
import type { MpdsOptions, MpdsResult } from "../experiments/mpd-s/reproduce.ts";
import type { Accuracy } from "../experiments/mpd-s/trial.ts";
import type { FitOptions } from "../neural/siamese/fit.ts";
import type { Backbone, Preset } from "../neural/siamese/presets.ts";
import type { TrainingOptions, TrainingSummary } from "../neural/train.ts";
import { check } from "./options.ts";

export type { MpdsOptions, MpdsResult };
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

/**
 * Trains a Siamese network on the melodies of some SOURCEs, or resumes doing so.
 *
 * @example
 * await trainSiamese(["songs"], { out: "mine.safetensors" });
 * await compare("a.mid", "b.mid", { method: "siamese", model: "mine.safetensors" });
 */
export async function trainSiamese(
  sources: readonly string[],
  options: TrainSiameseOptions,
): Promise<SiameseSummary> {
  check({ sources, out: options?.out }, options);
  await refuseMusic(options.out);
  const { fit, planFit } = await import("../neural/siamese/fit.ts");
  const { readMelodies, songCounts, splitSongs } = await import("../neural/siamese/corpus.ts");
  const { testModel } = await import("../experiments/mpd-s/reproduce.ts");
  const plan = await planFit(options);
  const split = splitSongs(await readMelodies(sources, options), plan.settings.seed);
  options.onNotice?.(`Training on ${split.training.length} songs, with ${plan.device.name}.`);
  const summary = await fit(plan, split, options);
  return {
    preset: plan.preset,
    backbone: plan.settings.backbone,
    device: plan.device.name,
    songs: songCounts(split),
    ...summary,
    ...(summary.finished && { test: await testModel(options.out, split.test) }),
  };
}

/** Trains the four backbones of MPD-S on `data`, and measures the paper's Tables 3, 4 and 5. */
export async function reproduceMpds(options: MpdsOptions): Promise<MpdsResult> {
  check({ data: options?.data }, options);
  return (await import("../experiments/mpd-s/reproduce.ts")).reproduceMpds(options);
}
