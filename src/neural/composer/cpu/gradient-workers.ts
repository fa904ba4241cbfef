// A batch's gradient on several threads. Each example's gradient is found alone, and they are added
// in the batch's order, so the weights do not depend on the number of threads.
import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { startWorker } from "../../../threads/lifecycle.ts";
import type { HostTensors } from "../../tensor.ts";
import type { Example } from "../examples.ts";
import { multipliesFor, type Shape } from "../shape.ts";
import type { Regularisation } from "../transformer.ts";
import { backward } from "./excerpt.ts";
import { CpuTransformer, type Matrices } from "./network.ts";
import type { Matrix } from "./workspace.ts";

/** The arrays are shared between threads, and laid out as a network's `block`. */
interface Setup {
  readonly settings: Shape & Regularisation;
  readonly weights: Float32Array;
  /** One for each place in a batch. */
  readonly gradients: readonly Float32Array[];
}

type Job = readonly (readonly [place: number, example: Example])[];

/** The task that finds some examples' gradients, and gives their losses. */
export function exampleGradients({ settings, weights, gradients }: Setup) {
  const network = new CpuTransformer(settings);
  const { space } = network;
  const [block, matrices] = network.allocateParameters();
  return (job: Job): number[] => {
    space.values(network.block).set(weights);
    return job.map(([place, example]) => {
      space.values(block).fill(0);
      const loss = backward(network, example, settings, matrices);
      gradients[place]!.set(space.values(block));
      return loss;
    });
  };
}

export class GradientWorkers {
  readonly #setup: Setup;
  readonly #network: CpuTransformer;
  readonly #sum: [Matrix, Matrices];
  readonly #backward: (job: Job) => number[];
  readonly #workers: Worker[] = [];

  constructor(settings: Shape & Regularisation & { batch: number }) {
    this.#network = new CpuTransformer(settings);
    this.#sum = this.#network.allocateParameters();
    const shared = () => new Float32Array(new SharedArrayBuffer(4 * this.#network.block.size));
    const gradients = Array.from({ length: settings.batch }, shared);
    this.#setup = { settings, weights: shared(), gradients };
    this.#backward = exampleGradients(this.#setup);
  }

  /** Starts threads until there are so many, the caller's included. */
  async start(threads: number): Promise<void> {
    while (this.#workers.length < threads - 1) {
      const worker = await startWorker({ name: "exampleGradients", setup: this.#setup });
      this.#workers.push(worker);
      await once(worker, "message");
    }
  }

  async stop(): Promise<void> {
    await Promise.all(this.#workers.splice(0).map((worker) => worker.terminate()));
  }

  async gradients(examples: readonly Example[], weights: HostTensors) {
    const { space, block } = this.#network;
    this.#network.load(weights);
    this.#setup.weights.set(space.values(block));

    const jobs = this.#share(examples);
    const replies = this.#workers.map(async (worker, i): Promise<number[]> => {
      worker.postMessage({ first: 0, jobs: [jobs[i + 1]] });
      return (await once(worker, "message"))[0].results[0];
    });
    const results = [this.#backward(jobs[0]!), ...(await Promise.all(replies))].flat();
    const losses = new Float64Array(examples.length);
    for (const [i, [place]] of jobs.flat().entries()) losses[place] = results[i]!;

    const [sum, matrices] = this.#sum;
    space.values(sum).fill(0);
    for (const gradient of this.#setup.gradients.slice(0, examples.length)) {
      // The weights have been handed on, so their block is free to carry each gradient in.
      space.values(block).set(gradient);
      space.kernel.accumulate(sum.at, block.at, sum.size);
    }
    return { loss: losses.reduce((a, b) => a + b), gradients: this.#network.unload(matrices) };
  }

  /** A job for each thread: the longest examples first, each to the thread with least to do. */
  #share(examples: readonly Example[]): Job[] {
    const loads = new Float64Array(this.#workers.length + 1);
    const jobs = Array.from(loads, (): [number, Example][] => []);
    const byLength = [...examples.entries()].sort(
      (a, b) => b[1].tokens.length - a[1].tokens.length,
    );
    for (const entry of byLength) {
      const thread = loads.indexOf(Math.min(...loads));
      loads[thread]! += multipliesFor(this.#setup.settings, entry[1].tokens.length);
      jobs[thread]!.push(entry);
    }
    return jobs;
  }
}
