// Trains the composer on a split of songs.
import { availableParallelism } from "node:os";
import type { RunOptions } from "../../base/run.ts";
import { type RuntimeOptions, startRuntime } from "../runtime.ts";
import { mapValues } from "../tensor.ts";
import { type TrainingOptions, type TrainingSummary, train } from "../train.ts";
import { type CorpusSong, excerptsOf, fingerprint, type Split } from "./corpus.ts";
import { GradientWorkers } from "./cpu/gradient-workers.ts";
import { type ComposerSettings, type Mitigations, PRESETS, type PresetName } from "./presets.ts";
import { composerTask } from "./task.ts";

export interface ComposerRun extends Partial<Mitigations> {
  /** Default: small. */
  readonly preset?: PresetName;
  /** In place of the preset's. */
  readonly steps?: number;
  readonly seed?: number;
}

export type TrainComposerOptions = ComposerRun & TrainingOptions & RunOptions & RuntimeOptions;

export interface ComposerTraining extends TrainingSummary {
  readonly preset: string;
  readonly device: string;
  readonly songs: Record<keyof Split, number>;
  readonly excerpts: Record<keyof Split, number>;
  /** The works that it has not been trained on. */
  readonly heldOut: { readonly validation: string[]; readonly test: string[] };
}

/** Everything that decides a run's outcome, but the songs. */
export function settingsOf(run: ComposerRun): Omit<ComposerSettings, "songs"> {
  const { preset = "small", seed = 1 } = run;
  const { steps = PRESETS[preset].steps, labelSmoothing = 0 } = run;
  const { transpose = false, weightRepeats = false } = run;
  return { ...PRESETS[preset], preset, steps, seed, labelSmoothing, transpose, weightRepeats };
}

/** Trains on songs that are already split, or resumes, or finds the run finished. */
export async function trainOn(
  split: Split,
  options: TrainComposerOptions,
): Promise<ComposerTraining> {
  const songs = fingerprint([...split.training, ...split.validation]);
  const settings = { ...settingsOf(options), songs };
  // On a CPU the runtime only runs the optimiser; the threads go to the kernel.
  const device = await startRuntime({ device: options.device, threads: 1 });
  const workers = device.kind === "cpu" ? new GradientWorkers(settings) : undefined;
  const threads = Math.min(options.threads ?? availableParallelism(), settings.batch);
  const name = workers ? `${threads} CPU thread${threads > 1 ? "s" : ""}` : device.name;
  options.onNotice?.(`${options.out}: the ${settings.preset} preset, on ${name}.`);
  try {
    await workers?.start(threads);
    const summary = await train(composerTask(settings, split, workers), options);
    const sizes = (size: (songs: CorpusSong[]) => number) =>
      mapValues({ ...split }, size) as Record<keyof Split, number>;
    const ids = (songs: CorpusSong[]) => songs.map(({ id }) => id);
    return {
      ...summary,
      preset: settings.preset,
      device: name,
      songs: sizes((songs) => songs.length),
      excerpts: sizes((songs) => songs.flatMap((song) => excerptsOf(song, settings)).length),
      heldOut: { validation: ids(split.validation), test: ids(split.test) },
    };
  } finally {
    await workers?.stop();
  }
}
