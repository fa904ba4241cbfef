// The entry of a process that does the server's jobs, one at a time.
import { rmSync } from "node:fs";
import { InputError } from "../base/errors.ts";
import { Watchdog } from "../threads/watchdog.ts";
import { type Job, perform } from "./jobs.ts";
import { asSent, fieldIn } from "./names.ts";
import type { Ending, Message } from "./process-pool.ts";

const PROGRESS_MS = 100;

const send = (message: Message) => process.connected && process.send!(message);
const end = (ending: Ending) => send({ ...ending, heldBytes: process.memoryUsage.rss() });
let folder: string | undefined;
// A busy process would never hear that its server is gone.
const watchdog = new Watchdog();

process.on("message", async (job: Job) => {
  folder = job.folder;
  watchdog.removeAtEnd(folder);
  const sent = (text: string) => asSent(text, job.folder);
  const notices: string[] = [];
  let reportedAt = performance.now();
  try {
    const body = await perform(job, {
      notices,
      onProgress(progress) {
        if (performance.now() - reportedAt < PROGRESS_MS) return;
        reportedAt = performance.now();
        send({ progress });
      },
      onSkip(skipped) {
        const { work, reason, partial, side } = skipped;
        if (!side) notices.push(`${partial ? "Read only part of" : "Skipped"} ${work}: ${reason}`);
        send({ skipped: { ...skipped, work: sent(work), reason: sent(reason) } });
      },
      onNotice(notice) {
        notices.push(notice);
        send({ notice: sent(notice) });
      },
    });
    end({ body });
  } catch (error) {
    if (error instanceof InputError)
      return end({
        status: 422,
        error: sent(error.message),
        field: fieldIn(error.message, job.folder),
      });
    console.error(error);
    end({ status: 500, error: "Reprise failed on this request. The server's log says where." });
  }
});

// A server that was killed cannot remove the upload itself.
process.on("disconnect", () => {
  if (folder) rmSync(folder, { recursive: true, force: true });
  process.exit();
});
