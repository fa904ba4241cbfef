// The entry of the thread that threads/watchdog.ts starts.
import { rmSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { MEMORY_BYTES, PROCESSOR_SECONDS, STEP, type Watched } from "./threads/watchdog.ts";

/** A runaway decoder fills some tens of megabytes in this time. */
const INTERVAL_MS = 40;

const { parent, limits }: Watched = workerData;
let folder: string | undefined;
parentPort!.on("message", (path: string) => {
  folder = path;
});

/** Unix gives an orphan another parent, and Windows does not. */
function isOrphan(): boolean {
  try {
    return process.ppid !== parent || !process.kill(parent, 0);
  } catch {
    return true;
  }
}

let step = { number: -1, start: 0 };

/** Processor time, so that a busy machine refuses no file that an idle one reads. */
function isPastLimits(): boolean {
  const { user, system } = process.cpuUsage();
  const seconds = (user + system) / 1e6;
  if (step.number !== limits[STEP]) step = { number: limits[STEP]!, start: seconds };
  return (
    seconds - step.start > limits[PROCESSOR_SECONDS]! ||
    process.memoryUsage.rss() > limits[MEMORY_BYTES]!
  );
}

setInterval(() => {
  if (!isOrphan() && !isPastLimits()) return;
  try {
    if (folder) rmSync(folder, { recursive: true, force: true });
  } finally {
    process.kill(process.pid, "SIGKILL");
  }
}, INTERVAL_MS);
