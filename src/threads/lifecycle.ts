// The pool's threads. One that has done its jobs waits a moment for the next stage's, since a new
// thread must load and warm all its code again.
import type { Worker } from "node:worker_threads";
import type { TaskSpec } from "./task.ts";

const IDLE_MS = 2000;

const idle = new Map<Worker, NodeJS.Timeout>();

export const idleThreads = (): number => idle.size;

async function newThread(): Promise<Worker> {
  const { Worker } = await import("node:worker_threads");
  const { createRequire } = await import("node:module");
  // The caller's own flags, such as --input-type or a loader, do not apply to the built worker.
  return new Worker(createRequire(import.meta.url).resolve("#worker"), { execArgv: [] });
}

function wake(worker: Worker): Worker {
  clearTimeout(idle.get(worker));
  idle.delete(worker);
  worker.removeAllListeners("error").removeAllListeners("exit").ref();
  return worker;
}

/** A thread that will say when it is ready for the spec's jobs. */
export async function startWorker(spec: TaskSpec): Promise<Worker> {
  const [waiting] = idle.keys();
  const worker = waiting ? wake(waiting) : await newThread();
  worker.postMessage(spec);
  return worker;
}

/** Takes back a thread that owes no reply. It drops its task, and does not keep the process alive. */
export function restWorker(worker: Worker): void {
  const end = () =>
    void wake(worker)
      .on("error", () => {})
      .terminate();
  for (const event of ["message", "error", "exit"]) worker.removeAllListeners(event);
  worker.on("error", end).on("exit", end).postMessage(null);
  worker.unref();
  idle.set(worker, setTimeout(end, IDLE_MS).unref());
}
