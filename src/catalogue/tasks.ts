/**
 * What a thread can be asked to run. A task is a function `(setup) => (job) => result`, and either
 * step may be async. Each thread calls the outer one once, so shared state is built there. Setups,
 * jobs and results cross threads by structured clone, which copies a typed array's whole buffer
 * and shares a SharedArrayBuffer.
 */
const tasks = {
  eachWork: async () => (await import("./load.ts")).eachWork,
  guardWork: async () => (await import("./guard/index.ts")).guardWork,
  arrangeWork: async () => (await import("../neural/composer/corpus.ts")).arrangeWork,
  composeBatch: async () => (await import("../neural/composer/compose.ts")).composeBatch,
  scoreTile: async () => (await import("../neural/composer/perplexity.ts")).scoreTile,
  learnLessons: async () => (await import("../neural/composer/cpu/crew.ts")).learnLessons,
  scoreWork: async () => (await import("./score.ts")).scoreWork,
  inspect: async () => (await import("./inspection.ts")).inspectWork,
  motifs: async () => (await import("./motifs.ts")).motifsOfWork,
  cutScored: async () => (await import("./audit/tasks.ts")).cutScored,
  cutTraining: async () => (await import("./audit/tasks.ts")).cutTraining,
  nearestBars: async () => (await import("./audit/tasks.ts")).nearestBars,
  melody: async () => (await import("./melodies.ts")).melodyOfWork,
};

type Tasks = { [Name in TaskName]: Awaited<ReturnType<(typeof tasks)[Name]>> };
type Handler<Name extends TaskName> = Awaited<ReturnType<Tasks[Name]>>;

export type TaskName = keyof typeof tasks;
export type SetupOf<Name extends TaskName> = Parameters<Tasks[Name]>[0];
export type JobOf<Name extends TaskName> = Parameters<Handler<Name>>[0];
export type ResultOf<Name extends TaskName> = Awaited<ReturnType<Handler<Name>>>;

type Run = (job: unknown) => unknown;
export type StartTask = (name: string, setup: unknown) => Promise<Run>;

/** A task is also handed this function, so that it can wrap another. */
export const startTask: StartTask = async (name, setup) => {
  const load: () => Promise<unknown> = tasks[name as TaskName];
  return ((await load()) as (setup: unknown, start: StartTask) => Run)(setup, startTask);
};
