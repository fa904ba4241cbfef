// The training loop that every network shares. A step's batch is drawn from the seed and the step's
// number alone, so a resumed run ends with the same weights as one that was never stopped.

import { InputError } from "../base/errors.ts";
import { type Random, scramble, seededRandom } from "../base/random.ts";
import type { RunOptions } from "../base/run.ts";
import type { AdamSettings } from "./adam.ts";
import { type About, RunFiles, type Validation } from "./checkpoint.ts";
import { initialWeights, type Parameter, parameterCount } from "./layers.ts";
import { allToHost, type Device, type Tensors } from "./runtime.ts";
import { Learner, type Objective } from "./step.ts";
import { type HostTensors, sizeOf } from "./tensor.ts";

export interface TrainingSettings extends AdamSettings {
  readonly seed: number;
  readonly steps: number;
  readonly validateEvery: number;
}

export interface TrainingTask<Settings extends TrainingSettings> extends Objective {
  /** Names the kind of its files, such as "siamese". */
  readonly network: string;
  /** JSON that decides the outcome, a hash of the data included. Only an equal run is resumed. */
  readonly settings: Settings;
  /** One step's batches, all of one size. Several small ones need less memory than one large. */
  batches(random: Random): HostTensors[];
  /** The lowest `loss` marks the best weights. They are lent: use them as `.ref`. */
  validate(weights: Tensors): Promise<{ loss: number; [measure: string]: number }>;
}

export interface TrainingOptions extends Pick<RunOptions, "onProgress" | "onNotice"> {
  /** The model's path. */
  readonly out: string;
  /** Replaces what a different run, or anything else, has left at `out`. */
  readonly overwrite?: boolean;
  /** Stops after the step in hand, with a checkpoint. */
  readonly signal?: AbortSignal;
}

export interface TrainingSummary {
  readonly model: string;
  readonly curves: string;
  readonly parameters: number;
  /** False if it was stopped; the same call then resumes it. */
  readonly finished: boolean;
  /** Steps done, those of earlier calls included. */
  readonly steps: number;
  /** The validation of the weights that are kept. */
  readonly best?: Validation;
  readonly history: readonly Validation[];
}

/** A kill loses at most this much work, unless saving itself is slow. */
const CHECKPOINT_MS = 60_000;
/** Saving takes at most this share of the time. */
const CHECKPOINT_SHARE = 0.05;

/** Refuses a network that the device cannot hold. `values` is what one batch writes going forward. */
export function checkFits(parameters: readonly Parameter[], values: number, device: Device): void {
  const gigabytes = (bytes: number) => `${(bytes / 2 ** 30).toFixed(1)} GiB`;
  // The weights and both moments, before and after a step, and the gradient; values go both ways.
  const needed = 4 * (7 * parameterCount(parameters) + 2 * values);
  const largest = 4 * Math.max(...parameters.map(({ shape }) => sizeOf(shape)));
  if (needed > (device.memoryBytes ?? Infinity)) {
    throw new InputError(
      `this network needs about ${gigabytes(needed)} to train, and on a CPU the runtime has ` +
        `${gigabytes(device.memoryBytes!)}. Use a smaller preset, or a GPU (npm install webgpu@0.6.2)`,
    );
  }
  if (largest > device.bufferBytes) {
    throw new InputError(
      `this network has a tensor of ${gigabytes(largest)}, and ${device.name} holds at most ` +
        `${gigabytes(device.bufferBytes)} in one. Use a smaller preset`,
    );
  }
}

const bestOf = (history: readonly Validation[]) =>
  history.toSorted((a, b) => a.loss - b.loss).at(0);

/** Trains, or resumes, or finds the run already finished. The runtime must have been started. */
export async function train<Settings extends TrainingSettings>(
  task: TrainingTask<Settings>,
  { out, overwrite, signal, onNotice, onProgress }: TrainingOptions,
): Promise<TrainingSummary> {
  const { settings } = task;
  const files = new RunFiles(out, task.network, settings);
  const summary = ({ history, finished, step }: Omit<About<Settings>, "settings">) => ({
    model: files.model,
    curves: files.curves,
    parameters: parameterCount(task.parameters),
    finished,
    steps: finished ? settings.steps : step,
    best: bestOf(history),
    history,
  });
  const { finished, resumed } = files.open(overwrite);
  if (finished) {
    onNotice?.(`${out} is already trained with these settings and songs.`);
    return summary(finished);
  }
  const first = resumed?.about.step ?? 0;
  const history = [...(resumed?.about.history ?? [])];
  const losses = [...(resumed?.about.losses ?? [])];
  if (resumed) onNotice?.(`Resuming ${out} after step ${first}.`);
  files.saveCurves(history);

  const randomAt = (step: number) => seededRandom(scramble(scramble(settings.seed) + step));
  const start = resumed?.tensors ?? initialWeights(task.parameters, randomAt(0));
  const learner = new Learner(task, settings, start);
  let step = first;
  let saved = { at: performance.now(), ms: 0 };
  let warmAt = 0;
  const about = () => ({ settings, step, history, finished: false });

  async function validate(): Promise<void> {
    const trainingLoss = losses.reduce((sum, loss) => sum + loss) / losses.length;
    history.push({ step, trainingLoss, ...(await task.validate(learner.weights)) });
    losses.length = 0;
    if (bestOf(history)!.step === step) files.saveModel(about(), await allToHost(learner.weights));
    files.saveCurves(history);
  }

  async function save(): Promise<void> {
    const began = performance.now();
    files.saveCheckpoint({ about: { ...about(), losses }, tensors: await learner.save() });
    saved = { at: performance.now(), ms: performance.now() - began };
  }

  function isTimeToSave(validated: boolean): boolean {
    const since = performance.now() - saved.at;
    return since * CHECKPOINT_SHARE >= saved.ms && (validated || since > CHECKPOINT_MS);
  }

  try {
    while (step < settings.steps && !signal?.aborted) {
      step++;
      const loss = await learner.step(task.batches(randomAt(step)), step);
      if (!Number.isFinite(loss)) throw new Error(`training diverged at step ${step}`);
      losses.push(loss);
      const due = step % settings.validateEvery === 0 || step === settings.steps;
      if (due) await validate();
      if (step < settings.steps && isTimeToSave(due)) await save();
      // The first step compiles the network, so it says nothing of the pace.
      warmAt ||= performance.now();
      const msLeft = ((performance.now() - warmAt) / (step - first - 1)) * (settings.steps - step);
      const stage = describe(loss, history.at(-1), msLeft);
      onProgress?.({ stage, done: step, total: settings.steps });
      // Lets signals in.
      await new Promise((resolve) => setImmediate(resolve));
    }
    if (step === settings.steps) return summary(files.finish(history));
    await save();
    return summary(about());
  } finally {
    learner.dispose();
  }
}

function describe(loss: number, latest: Validation | undefined, msLeft: number): string {
  const parts = [`loss ${loss.toFixed(3)}`];
  if (latest) parts.push(`validation ${latest.loss.toFixed(3)}`);
  if (Number.isFinite(msLeft)) {
    const seconds = Math.ceil(msLeft / 1000);
    parts.push(seconds < 100 ? `${seconds} s left` : `${Math.round(seconds / 60)} min left`);
  }
  return `Training (${parts.join(", ")})`;
}
