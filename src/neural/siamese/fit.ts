// From songs to a trained Siamese model on disk.
import { InputError } from "../../base/errors.ts";
import { seededRandom } from "../../base/random.ts";
import { type Device, type RuntimeOptions, startRuntime } from "../runtime.ts";
import { checkFits, type TrainingOptions, type TrainingSummary, train } from "../train.ts";
import { fitChance, unrelatedSamples } from "./calibration.ts";
import type { Split } from "./corpus.ts";
import { embedderOf } from "./embedder.ts";
import { readSiameseModel, writeSiameseModel } from "./model.ts";
import { buildNetwork } from "./network.ts";
import { BACKBONES, type Backbone, PRESETS, type Preset, type SiameseSettings } from "./presets.ts";
import { imagesInPair, siameseTask } from "./task.ts";

export interface FitOptions extends RuntimeOptions {
  /** Default: `small`. */
  readonly preset?: Preset;
  /** Default: `simple`, the paper's own. */
  readonly backbone?: Backbone;
  /** In place of the preset's number. */
  readonly steps?: number;
  readonly seed?: number;
}

export interface Plan {
  readonly preset: Preset;
  readonly settings: Omit<SiameseSettings, "songs">;
  readonly device: Device;
}

/** A short run is still validated often enough to draw a curve. */
const LEAST_VALIDATIONS = 4;

/** Every pair of their windows is scored, which is dear in the paper's forms. */
const CALIBRATION_SONGS: Record<Preset, number> = {
  tiny: 30,
  small: 100,
  "paper-narrow": 12,
  paper: 12,
};

/** Starts the runtime, and refuses what cannot be trained before any song is read. */
export async function planFit(options: FitOptions): Promise<Plan> {
  const { preset = "small", backbone = "simple", seed = 1 } = options;
  if (!BACKBONES.includes(backbone)) throw new InputError(`there is no backbone "${backbone}"`);
  const recipe = PRESETS[preset];
  const { steps = recipe.steps } = options;
  const validateEvery = Math.min(recipe.validateEvery, Math.ceil(steps / LEAST_VALIDATIONS));
  const settings = { ...recipe, backbone, seed, steps, validateEvery };
  const device = await startRuntime(options);
  const { parameters, encoder } = buildNetwork(settings);
  const images = recipe.pairs * imagesInPair(recipe.form);
  checkFits(parameters, images * encoder.values, device);
  return { preset, settings, device };
}

/** Trains or resumes. A finished model then learns how unrelated songs score with it. */
export async function fit(
  { preset, settings }: Plan,
  split: Split,
  options: TrainingOptions,
): Promise<TrainingSummary> {
  const summary = await train(siameseTask({ ...settings, songs: split.hash }, split), options);
  const model = summary.finished ? readSiameseModel(options.out) : undefined;
  if (!model || model.calibration) return summary;
  const most = CALIBRATION_SONGS[preset];
  const songs = [...split.validation, ...split.test, ...split.training].slice(0, most);
  const embedder = await embedderOf(model);
  const chance = fitChance(await unrelatedSamples(embedder, songs, seededRandom(settings.seed)));
  embedder.dispose();
  const background = `${songs.length} of the songs that this model was given`;
  writeSiameseModel(options.out, { ...model, calibration: { chance, background } });
  return summary;
}
