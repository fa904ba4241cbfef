// What a training run keeps on disk: the best weights at `out`, the latest state in
// `out.checkpoint` until the run ends, and the loss curves in `out.loss.svg`.
import { existsSync, rmSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { InputError } from "../base/errors.ts";
import { naming } from "../files/disk-errors.ts";
import { makeFolder, writeWhole } from "../files/write.ts";
import type { Parameter } from "./layers.ts";
import { plot } from "./plot.ts";
import { readTensorFile, writeTensorFile } from "./safetensors.ts";
import type { HostTensors } from "./tensor.ts";

/** A validation: its loss, the mean training loss since the last one, and the task's own measures. */
export interface Validation {
  readonly step: number;
  readonly trainingLoss: number;
  readonly loss: number;
  readonly [measure: string]: number;
}

/** What a model's file says of itself. */
export interface About<Settings> {
  /** Everything that decides the run's outcome. */
  readonly settings: Settings;
  /** The step that its weights are from. */
  readonly step: number;
  readonly history: readonly Validation[];
  /** Whether the run that made it reached its last step. */
  readonly finished: boolean;
}

export interface Model<Settings> extends About<Settings> {
  readonly weights: HostTensors;
  readonly sha256: string;
}

export interface Checkpoint<Settings> {
  readonly about: About<Settings> & { readonly losses: readonly number[] };
  readonly tensors: HostTensors;
}

/** Reads a model, and checks that its weights are those of the network that its settings describe. */
export function readModel<Settings>(
  path: string,
  network: string,
  parametersFor: (settings: Settings) => readonly Parameter[],
): Model<Settings> {
  const { about, tensors, sha256 } = readTensorFile<About<Settings>>(path, `${network} model`);
  for (const { name, shape } of parametersFor(about.settings)) {
    if (String(tensors[name]?.shape) !== String(shape)) {
      throw new InputError(`${path}: its weights ${name} do not fit its settings`);
    }
  }
  return { ...about, weights: tensors, sha256 };
}

export class RunFiles<Settings extends object> {
  readonly model: string;
  readonly checkpoint: string;
  readonly curves: string;
  readonly #network: string;
  readonly #settings: Settings;

  constructor(out: string, network: string, settings: Settings) {
    this.model = out;
    this.checkpoint = `${out}.checkpoint`;
    this.curves = `${out}.loss.svg`;
    this.#network = network;
    this.#settings = settings;
  }

  /** What this same run has left, if anything. Another's files are refused unless `overwrite`. */
  open(overwrite = false): { finished?: About<Settings>; resumed?: Checkpoint<Settings> } {
    naming(`cannot write ${this.model}`, () => {
      makeFolder(dirname(this.model));
      const stats = statSync(this.model, { throwIfNoEntry: false });
      if (stats && !stats.isFile()) throw new InputError("it is a folder or a device");
    });
    try {
      return this.#left();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      if (!overwrite) {
        throw new InputError(`${error.message}. Choose another --out, or add --overwrite`);
      }
      rmSync(this.checkpoint, { force: true });
      return {};
    }
  }

  #left() {
    const resumed = this.#readOwn<Checkpoint<Settings>["about"]>(this.checkpoint, "checkpoint");
    // Until its first validation, a run that overwrites has not replaced the earlier model.
    if (resumed && !resumed.about.history.length) return { resumed };
    const model = this.#readOwn<About<Settings>>(this.model, "model")?.about;
    if (model?.finished && !resumed) return { finished: model };
    return { resumed: model && resumed };
  }

  #readOwn<Own extends About<Settings>>(path: string, kind: string) {
    if (!existsSync(path)) return undefined;
    const file = readTensorFile<Own>(path, `${this.#network} ${kind}`);
    const changed = differences(file.about.settings, this.#settings);
    if (!changed.length) return file;
    throw new InputError(`${path}: it is from a run that differs in ${changed.join(", ")}`);
  }

  saveModel(about: About<Settings>, tensors: HostTensors): void {
    writeTensorFile(this.model, { kind: `${this.#network} model`, about, tensors });
  }

  saveCheckpoint(checkpoint: Checkpoint<Settings>): void {
    writeTensorFile(this.checkpoint, { kind: `${this.#network} checkpoint`, ...checkpoint });
  }

  saveCurves(history: readonly Validation[]): void {
    const curves = [
      { name: "Training", points: history.map((v) => [v.step, v.trainingLoss] as const) },
      { name: "Validation", points: history.map((v) => [v.step, v.loss] as const) },
    ];
    const title = `Training the ${this.#network} network`;
    writeWhole(this.curves, plot([{ title, xLabel: "Step", yLabel: "Loss", curves }]));
  }

  /** Gives the best weights the whole history, and drops the checkpoint. */
  finish(history: readonly Validation[]): About<Settings> {
    const best = readTensorFile<About<Settings>>(this.model, `${this.#network} model`);
    const about = { ...best.about, history, finished: true };
    this.saveModel(about, best.tensors);
    rmSync(this.checkpoint, { force: true });
    return about;
  }
}

/** The settings whose values differ. */
function differences(earlier: object, now: object): string[] {
  const json = (settings: object, key: string) => JSON.stringify(Reflect.get(settings, key));
  return Object.keys({ ...earlier, ...now }).filter((key) => json(earlier, key) !== json(now, key));
}
