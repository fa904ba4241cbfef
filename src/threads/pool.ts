// Runs a task's jobs on several threads. The calling thread works too, and starts the others only
// once its own pace shows that they will pay, so a small job never waits for a thread to start.
import type { Worker } from "node:worker_threads";
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { idleThreads, restWorker, startWorker } from "./lifecycle.ts";
import { type Jobs, nameOf, type Task, type TaskSpec } from "./task.ts";

export interface Batch {
  readonly first: number;
  readonly jobs: readonly unknown[];
}

export type Reply =
  | { readonly ready: true }
  | { readonly inputError: string }
  | { readonly first: number; readonly results: unknown[] };

export interface PoolOptions extends Pick<RunOptions, "threads" | "onProgress" | "onNotice"> {
  /** Names the work in progress reports. */
  readonly stage?: string;
  /** The least that all the jobs will take. Where each is long, threads then start before the first. */
  readonly leastMs?: number;
}

/** The first jobs run on cold code, and overstate what the rest will cost. */
const TRIAL_MS = 40;
/** Each thread must have this much to do, to make up for starting and warming it. */
const WORTH_A_THREAD_MS = { cold: 200, warm: 40 };
/** The last core compiles for the others. By default a new thread takes it only if, after this trial, this much is left. */
const LAST_CORE_MS = { trial: 2000, left: 3000 };
const BATCH_MS = 10;
/** Threads are fed between the caller's own jobs, so each holds this much work in reserve. */
const RESERVE_MS = 60;

/** The results of all jobs, in their order. */
export async function runJobs<Setup, Job, Result>(
  task: Task<Setup, Job, Result>,
  setup: NoInfer<Setup>,
  jobs: Jobs<Job>,
  options: PoolOptions = {},
): Promise<Result[]> {
  const results: Result[] = [];
  await streamJobs(task, setup, jobs, (result) => results.push(result), options);
  return results;
}

/** Hands each result to `take` in the jobs' order, as soon as those before it are done. */
export async function streamJobs<Setup, Job, Result>(
  task: Task<Setup, Job, Result>,
  setup: NoInfer<Setup>,
  jobs: Jobs<Job>,
  take: (result: Result, index: number) => unknown,
  options: PoolOptions = {},
): Promise<void> {
  await runOnThreads({ name: nameOf(task), setup }, await task(setup), jobs, take, options);
}

const threadFailure = (cause: NodeJS.ErrnoException) =>
  cause.code === "ERR_WORKER_OUT_OF_MEMORY"
    ? new InputError(
        "a thread ran out of memory; allow more, as with NODE_OPTIONS=--max-old-space-size=8192",
      )
    : new Error(`a thread failed: ${cause.message}`, { cause });

/**
 * Shares jobs between `run`, on this thread, and threads that build its like from the spec.
 * While a promise from `take` is pending, no more jobs are handed out.
 */
export async function runOnThreads<Job, Result>(
  spec: TaskSpec,
  run: (job: Job) => Result | Promise<Result>,
  jobs: Jobs<Job>,
  take: (result: Result, index: number) => unknown,
  { threads, onProgress, onNotice, stage = "Working", leastMs = 0 }: PoolOptions,
): Promise<void> {
  const finished = new Map<number, unknown>();
  const workers: Worker[] = [];
  const ready = new Set<Worker>();
  let claimed = 0;
  let taken = 0;
  /** A guess at the jobs that a stream has yet to give. */
  let unread = 0;
  let ownJobs = 0;
  let ownMs = 0;
  /** The threads that there is memory for. */
  let fitting: number | undefined;
  let failure: Error | undefined;
  let paused = false;
  let wake = () => {};
  const refills: (() => void)[] = [];

  const msAJob = () => (ownJobs ? ownMs / ownJobs : leastMs / jobs.length);

  function claim(count: number): Batch {
    const first = claimed;
    claimed = Math.min(first + count, jobs.length);
    return { first, jobs: Array.from({ length: claimed - first }, (_, i) => jobs.at(first + i)) };
  }

  async function deliver(): Promise<void> {
    if (failure) throw failure;
    for (; finished.has(taken); taken++) {
      const pending = take(finished.get(taken) as Result, taken);
      finished.delete(taken);
      if (pending instanceof Promise) {
        paused = true;
        await pending;
        paused = false;
        for (const refill of refills) refill();
      }
    }
    onProgress?.({ stage, done: taken + finished.size, total: jobs.length + unread });
  }

  function feed(worker: Worker): void {
    let held = 0;
    const give = (count: number) => {
      const batch = claim(count);
      held += batch.jobs.length;
      worker.postMessage(batch);
    };
    const refill = () => {
      if (paused || !ready.has(worker)) return;
      const jobsIn = (ms: number) => Math.ceil(ms / msAJob());
      const fairShare = Math.ceil((jobs.length - claimed) / (workers.length + 1));
      const reserve = Math.min(jobsIn(RESERVE_MS) + 2, fairShare);
      while (held < reserve && claimed < jobs.length) give(Math.min(jobsIn(BATCH_MS), reserve));
    };
    refills.push(refill);
    const stop = (error: Error) => {
      failure ??= error;
      wake();
    };
    worker.on("error", (cause) => stop(threadFailure(cause)));
    worker.on("exit", (status) => stop(new Error(`a thread ended early, with status ${status}`)));
    worker.on("message", (reply: Reply) => {
      if ("inputError" in reply) return stop(new InputError(reply.inputError));
      ready.add(worker);
      if ("results" in reply) {
        for (const [i, result] of reply.results.entries()) finished.set(reply.first + i, result);
        held -= reply.results.length;
      }
      refill();
      wake();
    });
    // The caller will be deep in its first job when this thread is ready.
    if (!ownJobs) give(1);
    workers.push(worker);
  }

  async function startThreads(): Promise<void> {
    const left = jobs.length + unread - claimed;
    const worthwhile = () => {
      const each = WORTH_A_THREAD_MS[idleThreads() ? "warm" : "cold"];
      return Math.min(Math.floor((left * msAJob()) / each), left - 1);
    };
    const isTrial = ownJobs > 0 && ownMs < TRIAL_MS && !idleThreads();
    if (isTrial || worthwhile() <= workers.length) return;
    const cores = (await import("node:os")).availableParallelism();
    const surelyLeftMs = ownMs < LAST_CORE_MS.trial ? leastMs : left * msAJob();
    const isShort = !idleThreads() && surelyLeftMs < LAST_CORE_MS.left;
    const wanted = threads ?? cores - +isShort;
    if (wanted <= workers.length + 1) return;
    fitting ??= (await import("./room.ts")).threadsThatFit(threads ?? cores, onNotice);
    while (workers.length < Math.min(worthwhile(), wanted - 1, fitting - 1)) {
      feed(await startWorker(spec));
    }
  }

  async function hasJobs(): Promise<boolean> {
    if (!jobs.more) return claimed < jobs.length;
    unread = await jobs.more();
    const any = claimed < jobs.length;
    for (const refill of refills) refill();
    return any;
  }

  try {
    if (leastMs && jobs.length) await startThreads();
    while (await hasJobs()) {
      const start = performance.now();
      while (claimed < jobs.length) {
        const index = claimed++;
        finished.set(index, await run(jobs.at(index)!));
        ownJobs++;
        if (performance.now() - start >= BATCH_MS) break;
      }
      ownMs += performance.now() - start;
      await startThreads();
      await deliver();
      await new Promise((resolve) => setImmediate(resolve));
    }
    for (await deliver(); taken < jobs.length; await deliver()) {
      if (failure || finished.has(taken)) continue;
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
  } finally {
    const isFree = (worker: Worker) => taken === jobs.length && !failure && ready.has(worker);
    await Promise.all(workers.map((each) => (isFree(each) ? restWorker(each) : each.terminate())));
  }
}
