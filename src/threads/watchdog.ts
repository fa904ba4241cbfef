// Ends this process from a thread of its own, which acts even while the main thread is in a loop.
import { createRequire } from "node:module";
import { Worker } from "node:worker_threads";

/** Where each limit lies in the memory that the two threads share. */
export const [PROCESSOR_SECONDS, MEMORY_BYTES, STEP] = [0, 1, 2];

export interface Watched {
  readonly parent: number;
  readonly limits: Float64Array;
}

export class Watchdog {
  readonly #limits = new Float64Array(new SharedArrayBuffer(24)).fill(Infinity, 0, STEP);
  readonly #thread: Worker;

  /** From now on, the process ends when its parent has. */
  constructor() {
    const workerData: Watched = { parent: process.ppid, limits: this.#limits };
    const entry = createRequire(import.meta.url).resolve("#watchdog");
    this.#thread = new Worker(entry, { workerData, execArgv: [] });
    this.#thread.unref();
  }

  /** The processor time of one step, and the memory of the whole process. */
  allow(seconds: number, bytes: number): void {
    this.#limits[PROCESSOR_SECONDS] = seconds;
    this.#limits[MEMORY_BYTES] = bytes;
  }

  beginStep(): void {
    this.#limits[STEP]!++;
  }

  /** A parent that is killed cannot remove this folder itself. */
  removeAtEnd(folder: string): void {
    this.#thread.postMessage(folder);
  }
}
