import type { Loading } from "../base/run.ts";

/**
 * What a thread can be asked to run: an exported function, listed by name in src/worker.ts. Each
 * thread calls it once, so shared state is built there, and then calls what it gave for each job.
 * Setups, jobs and results cross threads by structured clone, which copies a typed array's whole
 * buffer and shares a SharedArrayBuffer.
 */
export type Task<Setup, Job, Result> = (
  setup: Setup,
) => Handler<Job, Result> | Promise<Handler<Job, Result>>;

type Handler<Job, Result> = (job: Job) => Result | Promise<Result>;

/** An array, or something that makes each job only when its turn comes. */
export interface Jobs<Job> {
  readonly length: number;
  at(index: number): Job | undefined;
  /**
   * Where jobs come from a stream: raises `length` unless enough are waiting, and gives a guess at
   * how many more there are. Once that is 0, there are none.
   */
  readonly more?: () => Promise<number>;
}

/** Each job is put through `convert` when its turn comes. */
export const mapJobs = <From, To>(
  jobs: Jobs<From>,
  convert: (job: From, index: number) => To,
): Jobs<To> => ({
  get length() {
    return jobs.length;
  },
  at: (index) => convert(jobs.at(index)!, index),
  more: jobs.more,
});

/** What a new thread is told. */
export interface TaskSpec {
  readonly name: string;
  readonly setup: unknown;
  /** Present when the jobs are entries, whose works are loaded and then put through the task. */
  readonly loading?: Loading;
}

/** A bundler adds `$1` to the name of a function that shares it with another. */
export const nameOf = (task: { name: string }): string => task.name.replace(/\$\d+$/, "");
