// One row's raw measurements. They are kept in the run's folder, so that a later run skips them.
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { spread } from "../../base/arithmetic.ts";
import type { Progress, RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { naming } from "../../files/disk-errors.ts";
import { makeFolder, writeWhole } from "../../files/write.ts";
import { KnownBars } from "../../guard/bars.ts";
import type { GuardedWork } from "../../guard/index.ts";
import { sketchOf } from "../../match/same-song/sketch.ts";
import { type Composition, composeAll } from "../../neural/composer/compose.ts";
import { type CorpusSong, fingerprint, type Split } from "../../neural/composer/corpus.ts";
import type { ComposerModel } from "../../neural/composer/model.ts";
import { scoreTiles, tilesOf } from "../../neural/composer/perplexity.ts";
import { barQuality, type Quality } from "../../neural/composer/quality.ts";
import type { Bar } from "../../neural/composer/sampling.ts";
import type { Shape } from "../../neural/composer/shape.ts";
import { barNote, setsFrom } from "../../originality/bars.ts";
import type { ScoredBar } from "../../originality/figures.ts";
import { ANY_KEY } from "../../originality/nearest.ts";
import type { BarPerplexity } from "../../originality/perplexity.ts";
import { scoredBarsOf } from "../../originality/scored-bars.ts";
import type { Shaped } from "../../search/versions/index.ts";
import type { RowPlan } from "./rows.ts";
import { continuations, predictions, type Trial } from "./trials.ts";

/** How much is measured for each row. */
export interface Sizes {
  /** For originality, and as many again for quality. */
  readonly prompts: number;
  /** Excerpts scored for perplexity: of training songs, and as many of unseen ones. */
  readonly excerpts: number;
}

export interface Measurements {
  /** A bar's `piece` is its test song. */
  readonly sameKey: ScoredBar[];
  readonly anyKey: ScoredBar[];
  readonly quality: (Quality & { readonly song: number })[];
  /** What followed each one-bar prompt: every bar as the set of its notes. */
  readonly continuations: { readonly song: number; readonly bars: number[][] }[];
  /** Of the bars composed for originality: all, draws turned back, and those left as rests. */
  readonly drawn: { readonly bars: number; readonly redrawn: number; readonly silent: number };
}

export interface Perplexities {
  readonly training: BarPerplexity[];
  readonly unseen: BarPerplexity[];
}

export interface Setting extends Sizes {
  readonly folder: string;
  readonly seed: number;
  readonly shape: Shape;
  readonly split: Split;
  /** The training songs. */
  readonly works: readonly GuardedWork[];
}

type Options = RunOptions & { readonly signal?: AbortSignal };

/** Raised whenever a measurement changes its meaning. */
const VERSION = 2;

const noteSet = (bar: Bar): number[] =>
  [...new Set(bar.map(({ time, pitch }) => barNote(time, pitch)))].sort((a, b) => a - b);

export class RowMeasurer {
  readonly known: KnownBars;
  /** Of the training songs, in the order that a bar's source counts them. */
  readonly ids: string[];
  /** Of each training song's bars. */
  readonly shapes: Shaped[];
  readonly #setting: Setting;
  readonly #options: Options;
  readonly #trials: { continuations: Trial[]; predictions: Trial[] };
  readonly #key: unknown;

  constructor(setting: Setting, options: Options) {
    const { split, shape, prompts, excerpts, seed, works } = setting;
    this.#setting = setting;
    this.#options = options;
    this.known = new KnownBars(works.map(({ bars }) => bars));
    this.ids = works.map(({ id }) => id);
    this.shapes = works.map(({ bars, record }) => ({
      shapes: Uint32Array.from(bars.shapes),
      sketch: sketchOf(unpackSong(record)),
    }));
    this.#trials = {
      continuations: continuations(split.test, prompts, seed),
      predictions: predictions(split.test, shape, prompts, seed),
    };
    const songs = fingerprint(Object.values(split).flat());
    this.#key = [VERSION, songs, shape.bars, shape.context, prompts, excerpts, seed];
  }

  get prompts(): { originality: number; quality: number } {
    const { continuations, predictions } = this.#trials;
    return { originality: continuations.length, quality: predictions.length };
  }

  get motifShare(): number {
    return this.known.training.motifBars / this.known.training.bars;
  }

  /** Without a model, the true bars are measured. */
  measure(row: RowPlan, model?: ComposerModel): Promise<Measurements> {
    return this.#kept(row.name, [model?.sha256, row.sampling, row.guard], async () => {
      const { continuations, predictions } = this.#trials;
      const continued = await this.#answer(continuations, row, model);
      const predicted = await this.#answer(predictions, row, model);
      const last = ({ bars }: Composition) => bars.at(-1)!;
      const all = continued.flatMap(({ bars }) => bars);
      return {
        ...this.#originality(continued.map(last)),
        quality: predictions.map(({ song, truth }, i) => ({
          song,
          ...barQuality(last(predicted[i]!), truth[0]!),
        })),
        continuations: continued.map(({ bars }, i) => ({
          song: continuations[i]!.song,
          bars: bars.map(noteSet),
        })),
        drawn: {
          bars: all.length,
          redrawn: continued.reduce((sum, { redrawnBars }) => sum + redrawnBars, 0),
          silent: all.filter((bar) => !bar.length).length,
        },
      };
    });
  }

  perplexities(row: RowPlan, model: ComposerModel): Promise<Perplexities> {
    const { split, shape, excerpts } = this.#setting;
    const score = (songs: CorpusSong[]) =>
      scoreTiles(
        model,
        spread(
          songs.flatMap((song) => tilesOf(song, shape)),
          excerpts,
        ),
        this.#optionsFor(row),
      );
    return this.#kept(`${row.name} perplexity`, [model.sha256], async () => ({
      training: await score(split.training),
      unseen: await score([...split.validation, ...split.test]),
    }));
  }

  async #answer(trials: Trial[], row: RowPlan, model?: ComposerModel): Promise<Composition[]> {
    if (!model)
      return trials.map(({ truth }) => ({ bars: truth, redrawnBars: 0, redrawnPhrases: 0 }));
    const { sampling = { temperature: 0 }, guard } = row;
    const avoid = guard && { ...guard, works: this.#setting.works };
    const pieces: Composition[] = [];
    await composeAll(
      { model, sampling, avoid },
      trials,
      (piece) => pieces.push(piece),
      this.#optionsFor(row),
    );
    return pieces;
  }

  #originality(answers: Bar[]): Pick<Measurements, "sameKey" | "anyKey"> {
    const scored = answers.flatMap((bar, i) =>
      bar.length ? [{ notes: noteSet(bar), trial: this.#trials.continuations[i]! }] : [],
    );
    const sets = setsFrom(scored.map(({ notes }) => notes));
    const bars = { ...sets, numbers: Int32Array.from(scored, ({ trial }) => trial.bars + 1) };
    const within = (reach: number) =>
      scoredBarsOf(
        [{ ...bars, queries: [...scored.keys()] }],
        this.known.nearest(sets, reach),
        this.motifShare,
      ).map((bar, i) => ({ ...bar, piece: scored[i]!.trial.song }));
    return { sameKey: within(0), anyKey: within(ANY_KEY) };
  }

  #optionsFor({ name }: RowPlan): RunOptions {
    const { threads, signal } = this.#options;
    const onProgress = (now: Progress) => {
      signal?.throwIfAborted();
      this.#options.onProgress?.({ ...now, stage: `${name}: ${now.stage.toLowerCase()}` });
    };
    return { threads, onProgress };
  }

  /** The file's name holds a hash of all that decides its contents, so a stale one is never read. */
  async #kept<T>(name: string, inputs: unknown, measure: () => Promise<T>): Promise<T> {
    const hash = createHash("sha256").update(JSON.stringify([this.#key, inputs]));
    const folder = join(this.#setting.folder, "measurements");
    const slug = name.toLowerCase().replace(/[^a-z\d.]+/g, "-");
    const path = join(folder, `${slug}-${hash.digest("hex").slice(0, 12)}.json`);
    if (existsSync(path)) {
      const text = naming(path, () => readFileSync(path, "utf8"));
      try {
        return JSON.parse(text);
      } catch {
        this.#options.onNotice?.(`${path} is damaged, and is measured again.`);
      }
    }
    const measured = await measure();
    naming(`cannot write in ${folder}`, () => makeFolder(folder));
    writeWhole(path, JSON.stringify(measured));
    return measured;
  }
}
