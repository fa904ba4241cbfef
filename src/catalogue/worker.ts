// The entry of a pool's thread: it builds its task's state, says so, and then answers batches.
import { parentPort, workerData } from "node:worker_threads";
import { InputError } from "../music/errors.ts";
import type { Batch, Reply } from "./pool.ts";
import { startTask } from "./tasks.ts";

const reply = (message: Reply) => parentPort!.postMessage(message);

function fail(error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  reply({ inputError: error.message });
}

async function serve(): Promise<void> {
  const run = await startTask(workerData.name, workerData.setup);
  async function answer({ first, jobs }: Batch): Promise<void> {
    const results = [];
    for (const job of jobs) results.push(await run(job));
    reply({ first, results });
  }
  let previous = Promise.resolve();
  parentPort!.on("message", (batch: Batch) => {
    previous = previous.then(() => answer(batch)).catch(fail);
  });
  reply({ ready: true });
}

serve().catch(fail);
