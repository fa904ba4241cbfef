// The entry of a pool's thread: it builds its task's state, says so, and then answers batches,
// until `null` ends that task.
import { parentPort } from "node:worker_threads";
import { InputError } from "./base/errors.ts";
import type { Batch, Reply } from "./threads/pool.ts";
import type { Task, TaskSpec } from "./threads/task.ts";

/** The module that exports each task. */
const homes: Record<string, () => Promise<Record<string, unknown>>> = {
  answerRequest: () => import("./commands/worker.ts"),
  guardWork: () => import("./guard/index.ts"),
  arrangeWork: () => import("./neural/composer/corpus.ts"),
  composeBatch: () => import("./neural/composer/compose.ts"),
  scoreTile: () => import("./neural/composer/perplexity.ts"),
  exampleGradients: () => import("./neural/composer/cpu/gradient-workers.ts"),
  wholeWork: () => import("./sources/works.ts"),
  indexWork: () => import("./search/in-memory.ts"),
  readForIndex: () => import("./commands/index/read-for-index.ts"),
  fingerprintWork: () => import("./search/versions/tasks.ts"),
  relatePair: () => import("./search/versions/tasks.ts"),
  isExcerpt: () => import("./search/versions/recordings.ts"),
  scoreBlock: () => import("./search/rounds.ts"),
  explainMatch: () => import("./search/matches.ts"),
  inspectWork: () => import("./commands/inspect/describe.ts"),
  motifsOfWork: () => import("./commands/motifs.ts"),
  repeatsOfWork: () => import("./experiments/motifs/repeats.ts"),
  cutScored: () => import("./commands/audit/tasks.ts"),
  examinePiece: () => import("./commands/audit/passages.ts"),
  barWork: () => import("./commands/audit/tasks.ts"),
  cutTraining: () => import("./commands/audit/tasks.ts"),
  nearestBars: () => import("./commands/audit/tasks.ts"),
  findInWork: () => import("./commands/find/task.ts"),
  chordsInWork: () => import("./search/figure.ts"),
  melodyOfWork: () => import("./neural/siamese/melodies.ts"),
};

async function start({ name, setup, loading }: TaskSpec) {
  const task = (await homes[name]!())[name] as Task<unknown, unknown, unknown>;
  const run = await task(setup);
  if (!loading) return run;
  return (await import("./sources/load.ts")).eachWork(run, loading) as typeof run;
}

const reply = (message: Reply) => parentPort!.postMessage(message);

function fail(error: unknown): void {
  if (!(error instanceof InputError)) throw error;
  reply({ inputError: error.message });
}

let run: Awaited<ReturnType<typeof start>> | undefined;

async function answer(message: TaskSpec | Batch | null): Promise<void> {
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
