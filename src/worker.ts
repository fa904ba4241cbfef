// The entry of a pool's thread: it builds its task's state, says so, and then answers batches,
// until `null` ends that task.
import { parentPort } from "node:worker_threads";
import type { Batch, Reply } from "./catalogue/pool.ts";
import type { Brief, Task } from "./catalogue/task.ts";
import { InputError } from "./music/errors.ts";

/** The module that exports each task. */
const homes: Record<string, () => Promise<Record<string, unknown>>> = {
  guardWork: () => import("./catalogue/guard/index.ts"),
  arrangeWork: () => import("./neural/composer/corpus.ts"),
  composeBatch: () => import("./neural/composer/compose.ts"),
  scoreTile: () => import("./neural/composer/perplexity.ts"),
  learnLessons: () => import("./neural/composer/cpu/crew.ts"),
  shelveWork: () => import("./catalogue/search/shelf.ts"),
  takeIn: () => import("./catalogue/store/intake.ts"),
  fingerprintWork: () => import("./catalogue/dedupe/tasks.ts"),
  relateWorks: () => import("./catalogue/dedupe/tasks.ts"),
  scoreBlock: () => import("./catalogue/search/align.ts"),
  explainHit: () => import("./catalogue/search/explain.ts"),
  inspectWork: () => import("./catalogue/inspection.ts"),
  motifsOfWork: () => import("./catalogue/motifs.ts"),
  cutScored: () => import("./catalogue/audit/tasks.ts"),
  cutTraining: () => import("./catalogue/audit/tasks.ts"),
  nearestBars: () => import("./catalogue/audit/tasks.ts"),
  melodyOfWork: () => import("./catalogue/melodies.ts"),
};

async function start({ name, setup, loading }: Brief) {
  const task = (await homes[name]!())[name] as Task<unknown, unknown, unknown>;
  const run = await task(setup);
  if (!loading) return run;
  return (await import("./catalogue/load.ts")).eachWork(run, loading.barlines) as typeof run;
}

const reply = (message: Reply) => parentPort!.postMessage(message);

function fail(error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  reply({ inputError: error.message });
}

let run: Awaited<ReturnType<typeof start>> | undefined;

async function answer(message: Brief | Batch | null): Promise<void> {
  if (message && "jobs" in message) {
    const results = [];
    for (const job of message.jobs) results.push(await run!(job));
    return reply({ first: message.first, results });
  }
  run = message ? await start(message) : undefined;
  if (run) reply({ ready: true });
}

let previous = Promise.resolve();
parentPort!.on("message", (message) => {
  previous = previous.then(() => answer(message)).catch(fail);
});
