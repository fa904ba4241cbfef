import { once } from "node:events";
import type { Worker } from "node:worker_threads";
import { startWorker } from "./lifecycle.ts";
import type { Batch, Reply } from "./pool.ts";
import { nameOf, type Task } from "./task.ts";

/** Does a task's jobs, one at a time, so that the calling thread stays free. It starts at the first. */
export class JobThread<Setup, Job, Result> {
  readonly #start: () => Promise<Worker>;
  #worker: Worker | undefined;

  constructor(task: Task<Setup, Job, Result>, setup: Setup) {
    this.#start = () => startWorker({ name: nameOf(task), setup });
  }

  /** If the thread fails, the next job gets another. */
  async run(job: Job): Promise<Result> {
    try {
      if (!this.#worker) {
        this.#worker = await this.#start();
        await once(this.#worker, "message");
      }
      this.#worker.postMessage({ first: 0, jobs: [job] } satisfies Batch);
      const [reply] = (await once(this.#worker, "message")) as [Reply];
      if ("results" in reply) return reply.results[0] as Result;
      throw new Error("inputError" in reply ? reply.inputError : "a thread gave no result");
    } catch (error) {
      await this.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    await this.#worker?.terminate();
    this.#worker = undefined;
  }
}
