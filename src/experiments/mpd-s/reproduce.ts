// MPD-S from a folder of music to its Tables 3, 4 and 5 and its loss figure.
import { join } from "node:path";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { writeWhole } from "../../files/write.ts";
import { loadMethod } from "../../match/methods.ts";
import {
  loadSplit,
  type Melody,
  readMelodies,
  type Split,
  songCounts,
} from "../../neural/siamese/corpus.ts";
import { embedderOf } from "../../neural/siamese/embedder.ts";
import { type FitOptions, fit, type Plan, planFit } from "../../neural/siamese/fit.ts";
import { readSiameseModel } from "../../neural/siamese/model.ts";
import { BACKBONES, type Preset } from "../../neural/siamese/presets.ts";
import { windowKey } from "../../neural/siamese/windows.ts";
import type { TrainingOptions, TrainingSummary } from "../../neural/train.ts";
import { methodContender, networkContender, overlapContender } from "./contenders.ts";
import { lossFigure, type Overfitting, overfittingOf } from "./overfitting.ts";
import { PAPER_BACKBONES, PAPER_BASELINES, PAPER_POOL, PAPER_SETS } from "./paper.ts";
import {
  type Accuracy,
  CONDITIONS,
  type ConditionName,
  type Contender,
  type Pools,
  poolsOf,
  trial,
} from "./trial.ts";

export interface MpdsOptions
  extends RunOptions,
    Omit<FitOptions, "backbone">,
    Omit<TrainingOptions, "out"> {
  /** The SOURCE whose songs are split 8:1:1. */
  readonly data: string;
  /** Further SOURCEs for Table 5. No network trains on them. */
  readonly test?: readonly string[];
  /** Each run keeps its models and its figure in a folder below this. Default: `mpd-s`. */
  readonly out?: string;
}

/** The paper's figure, and ours on its kind of pool and on one without twins. */
export interface Row {
  readonly name: string;
  readonly paper?: number;
  readonly unfiltered: Accuracy;
  readonly twinFree: Accuracy;
}

export interface ContenderRow extends Row {
  /** Top-1 in the pool without twins, for each kind of copy. */
  readonly conditions: Record<ConditionName, number>;
}

interface BackboneRow
  extends ContenderRow,
    Pick<TrainingSummary, "model" | "parameters" | "steps"> {
  /** Only where the copies are fixed, as the paper's are. */
  readonly overfitting?: Overfitting;
}

export interface MpdsTables {
  readonly finished: true;
  readonly preset: Preset;
  readonly device: string;
  readonly songs: ReturnType<typeof songCounts>;
  readonly table3: BackboneRow[];
  readonly table4: ContenderRow[];
  readonly table5: Row[];
  /** The rows of the paper's Table 5 for which no source was given. */
  readonly notRun: { name: string; paper: number }[];
  readonly figure: string;
}

/** A run that was stopped gives no tables. The same call resumes it. */
export type MpdsResult = MpdsTables | { readonly finished: false; readonly folder: string };

/** The originals in a pool, and how many of them are copied. The paper's forms score a pair slowly. */
const SIZES: Record<Preset, { pool: number; copies?: number }> = {
  tiny: { pool: 100 },
  small: { pool: PAPER_POOL },
  "paper-narrow": { pool: PAPER_POOL, copies: 400 },
  paper: { pool: PAPER_POOL, copies: 400 },
};

type Drawing = { seed: number; copies?: number };

async function withNetwork<T>(path: string, use: (network: Contender) => Promise<T>): Promise<T> {
  const embedder = await embedderOf(readSiameseModel(path));
  return use(networkContender(embedder)).finally(embedder.dispose);
}

/** A model's headline accuracy on some songs. */
export async function testModel(
  path: string,
  preset: Preset,
  songs: readonly Melody[],
): Promise<Accuracy> {
  const pool = poolsOf(songs, 1).twinFree;
  return withNetwork(path, async (network) =>
    trial(await network(pool), pool, "headline", SIZES[preset]),
  );
}

async function measure(contender: Contender, { unfiltered, twinFree }: Pools, drawing: Drawing) {
  const rank = await contender(twinFree);
  const inCondition = (name: ConditionName) => trial(rank, twinFree, name, drawing);
  return {
    figures: {
      unfiltered: await trial(await contender(unfiltered), unfiltered, "headline", drawing),
      twinFree: await inCondition("headline"),
    },
    inCondition,
  };
}

async function inEveryCondition(contender: Contender, pools: Pools, drawing: Drawing) {
  const { figures, inCondition } = await measure(contender, pools, drawing);
  const conditions = { headline: figures.twinFree.top1 } as Record<ConditionName, number>;
  for (const name of Object.keys(CONDITIONS) as ConditionName[]) {
    conditions[name] ??= (await inCondition(name)).top1;
    // Lets signals in.
    await new Promise((resolve) => setImmediate(resolve));
  }
  return { ...figures, conditions };
}

/** Table 5's sets. They are read before training, so that a wrong path does not cost an hour. */
async function testSets(split: Split, options: MpdsOptions) {
  const seen = new Set([...split.training, ...split.validation].map(windowKey));
  const sets = [{ source: options.data, songs: split.test }];
  for (const source of options.test ?? []) {
    const all = await readMelodies([source], options);
    const songs = all.filter((melody) => !seen.has(windowKey(melody)));
    if (!songs.length) throw new InputError(`${source}: it holds no melody that is new to the run`);
    sets.push({ source, songs });
  }
  return sets;
}

export async function reproduceMpds(options: MpdsOptions): Promise<MpdsResult> {
  const plans: Plan[] = [];
  for (const backbone of BACKBONES) plans.push(await planFit({ ...options, backbone }));
  const { preset, device, settings } = plans[0]!;
  const { seed } = settings;
  const split = await loadSplit([options.data], seed, options);
  const sets = await testSets(split, options);
  const folder = join(options.out ?? "mpd-s", `${preset}-${settings.steps}-${split.hash}`);

  const runs: TrainingSummary[] = [];
  for (const plan of plans) {
    const { backbone } = plan.settings;
    const { name } = PAPER_BACKBONES[backbone];
    options.onNotice?.(`Training ${name} on ${split.training.length} songs, with ${device.name}.`);
    runs.push(await fit(plan, split, { ...options, out: join(folder, `${backbone}.safetensors`) }));
    if (!runs.at(-1)!.finished) return { finished: false, folder };
  }
  const figure = join(folder, "loss.svg");
  writeWhole(figure, lossFigure(runs));

  const others: [name: string, paper: number | undefined, Contender][] = [];
  for (const { name, accuracy, method } of PAPER_BASELINES) {
    others.push([name, accuracy, methodContender(await loadMethod(method))]);
  }
  others.push(["Image overlap", undefined, overlapContender]);
  others.push(["Reprise's default", undefined, methodContender(await loadMethod())]);

  let done = 0;
  const total = runs.length + sets.length + others.length;
  const advance = () => options.onProgress?.({ stage: "Measuring", done: ++done, total });
  const { pool, copies } = SIZES[preset];
  const drawing = { seed, copies };
  const pools = poolsOf(split.test, seed, pool);
  const table3: MpdsTables["table3"] = [];
  for (const [i, { model, parameters, steps, history }] of runs.entries()) {
    const { name, accuracy: paper } = PAPER_BACKBONES[BACKBONES[i]!];
    const figures = await withNetwork(model, (network) =>
      inEveryCondition(network, pools, drawing),
    );
    const overfitting = settings.copies ? overfittingOf(history) : undefined;
    table3.push({ name, paper, ...figures, model, parameters, steps, overfitting });
    advance();
  }
  const table4: ContenderRow[] = [];
  for (const [name, paper, contender] of others) {
    table4.push({ name, paper, ...(await inEveryCondition(contender, pools, drawing)) });
    advance();
  }
  const table5: Row[] = [];
  await withNetwork(runs[0]!.model, async (network) => {
    for (const { source, songs } of sets) {
      // The first set is Table 3's.
      const { unfiltered, twinFree } =
        songs === split.test
          ? table3[0]!
          : (await measure(network, poolsOf(songs, seed, pool), drawing)).figures;
      const paper = PAPER_SETS.find(({ pattern }) => pattern.test(source))?.accuracy;
      table5.push({ name: source, paper, unfiltered, twinFree });
      advance();
    }
  });
  const notRun = PAPER_SETS.filter(
    ({ pattern }) => !sets.some(({ source }) => pattern.test(source)),
  );
  return {
    finished: true,
    preset,
    device: device.name,
    songs: songCounts(split),
    table3,
    table4,
    table5,
    notRun: notRun.map(({ name, accuracy }) => ({ name, paper: accuracy })),
    figure,
  };
}
