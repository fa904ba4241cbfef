// `reproduce motifs`: Table 1 of Inaba and Inui's "Why Do Music Models Plagiarize?", from the songs up.

import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import { writeWhole } from "../../files/write.ts";
import { readGuarded } from "../../guard/index.ts";
import { loadCorpus, type Split } from "../../neural/composer/corpus.ts";
import { type ComposerModel, readComposer } from "../../neural/composer/model.ts";
import type { Mitigations, PresetName } from "../../neural/composer/presets.ts";
import { settingsOf, type TrainComposerOptions, trainOn } from "../../neural/composer/train.ts";
import { plot } from "../../neural/plot.ts";
import { listsIn } from "../../neural/split.ts";
import { mapWorks } from "../../sources/works.ts";
import { type RowFigures, repeatCharts, rowFigures } from "./figures.ts";
import { type Measurements, type Perplexities, RowMeasurer, type Sizes } from "./measure.ts";
import { repeatsOfWork } from "./repeats.ts";
import { LADDERS, MODELS, type ModelName, ROWS, type RowPlan } from "./rows.ts";

export interface MotifsOptions extends Omit<TrainComposerOptions, keyof Mitigations | "out"> {
  /** POP909, or any other SOURCE of at least ten songs. */
  readonly data: string;
  /** The folder for models, measurements and the figure. Default: motifs-PRESET. */
  readonly out?: string;
  /** Which models to train. Default: all four. */
  readonly models?: readonly ModelName[];
}

export interface MotifsRow extends RowPlan {
  /** Absent when the row has not been run. */
  readonly ours?: RowFigures;
}

export interface MotifsTable {
  readonly preset: string;
  readonly seed: number;
  /** False if it was stopped; the same call then resumes it. */
  readonly finished: boolean;
  readonly songs: Record<keyof Split, number>;
  readonly prompts: RowMeasurer["prompts"];
  readonly models: {
    readonly name: ModelName;
    readonly steps: number;
    readonly bestStep: number;
    readonly validationLoss: number;
  }[];
  readonly rows: MotifsRow[];
  /** Ever stricter rows, up to the first whose lowest tenth in any key reaches the test data's. */
  readonly ladders: Record<keyof typeof LADDERS, { rows: MotifsRow[]; reached: boolean }>;
  readonly figure: string;
}

const SIZES: Record<PresetName, Sizes> = {
  tiny: { prompts: 48, excerpts: 200 },
  small: { prompts: 1000, excerpts: 3000 },
  paper: { prompts: 500, excerpts: 400 },
};

interface Measured {
  readonly name: string;
  readonly measurements: Measurements;
  readonly perplexities?: Perplexities;
  readonly figures: RowFigures;
}

export async function reproduceMotifs(options: MotifsOptions): Promise<MotifsTable> {
  const { preset = "small", out = `motifs-${preset}`, signal } = options;
  const { models: wanted = Object.keys(MODELS) as ModelName[] } = options;
  const shape = settingsOf(options);
  const unknown = wanted.find((name) => !Object.hasOwn(MODELS, name));
  if (unknown !== undefined) {
    throw new InputError(
      `there is no model ${unknown}; choose from ${Object.keys(MODELS).join(", ")}`,
    );
  }
  const split = await loadCorpus([options.data], options);
  if (!split.test.length)
    throw new InputError(`${options.data}: the split needs at least ten songs`);
  const training = new Set(split.training.map(({ id }) => id));
  // Unreadable files were named by the first reading.
  const quiet = { ...options, onSkip: undefined };
  const sources = listsIn([options.data])?.flatMap((list) => list ?? []) ?? [options.data];
  const all = await readGuarded(sources.slice(0, 1), quiet);
  const counted = await mapWorks(sources, repeatsOfWork, undefined, quiet);
  const repeats = new Map(counted.map((work) => [work.id, work]));
  const works = all.filter(({ id }) => training.has(id));
  const { seed } = shape;
  const measurer = new RowMeasurer(
    { ...SIZES[preset], folder: out, seed, shape, split, works },
    options,
  );
  if (!measurer.prompts.originality) {
    throw new InputError(`${options.data}: the test songs have no bars of four beats to continue`);
  }

  const models = new Map<ModelName, ComposerModel>();
  async function modelFor(name: ModelName): Promise<ComposerModel> {
    if (!models.has(name)) {
      const path = join(out, `${name}.safetensors`);
      await trainOn(split, { ...options, ...MODELS[name], out: path });
      signal?.throwIfAborted();
      models.set(name, readComposer(path));
    }
    return models.get(name)!;
  }

  const measured = new Map<string, Measured>();
  async function run(row: RowPlan): Promise<void> {
    if (measured.has(row.name) || (row.model && !wanted.includes(row.model))) return;
    const model = row.model && (await modelFor(row.model));
    const measurements = await measurer.measure(row, model);
    const ownModel = model && !row.sampling && !row.guard;
    const perplexities = ownModel ? await measurer.perplexities(row, model) : undefined;
    const baseline = model && measured.get("Baseline")?.measurements;
    const figures = rowFigures(measurer, repeats, measurements, perplexities, baseline);
    measured.set(row.name, { name: row.name, measurements, perplexities, figures });
  }

  const lowestTenth = ({ name }: RowPlan) =>
    measured.get(name)?.figures.anyKey.lowest10?.value ?? NaN;
  const reaches = (row: RowPlan) => lowestTenth(row) >= lowestTenth(ROWS[0]!);
  try {
    for (const row of ROWS) await run(row);
    for (const ladder of Object.values(LADDERS)) {
      for (const row of ladder) {
        await run(row);
        if (reaches(row)) break;
      }
    }
  } catch (error) {
    if (!signal?.aborted || error !== signal.reason) throw error;
  }

  const figure = join(out, "repeats.svg");
  writeWhole(figure, plot(repeatCharts(ROWS.flatMap(({ name }) => measured.get(name) ?? []))));
  const withFigures = (row: RowPlan) => ({ ...row, ours: measured.get(row.name)?.figures });
  const climbed = (ladder: readonly RowPlan[]) => ({
    rows: ladder
      .slice(0, ladder.findIndex(reaches) + 1 || undefined)
      .map(withFigures)
      .filter(({ ours }) => ours),
    reached: ladder.some(reaches),
  });
  return {
    preset,
    seed,
    finished: !signal?.aborted,
    songs: {
      training: training.size,
      validation: split.validation.length,
      test: split.test.length,
    },
    prompts: measurer.prompts,
    models: [...models].map(([name, { settings, step, history }]) => ({
      name,
      steps: settings.steps,
      bestStep: step,
      validationLoss: history.find((each) => each.step === step)!.loss,
    })),
    rows: ROWS.map(withFigures),
    ladders: { topK: climbed(LADDERS.topK), guard: climbed(LADDERS.guard) },
    figure,
  };
}
