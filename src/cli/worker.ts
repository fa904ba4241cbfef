import type { Command } from "commander";
import type { WorkerOptions } from "../commands/worker.ts";
import { queueFlag, sourceFlag, threadsFlag } from "./flags.ts";
import { log } from "./output.ts";

export function workerCommand(program: Command): void {
  program
    .command("worker")
    .description("serve a shard to scan --queue and audit --queue")
    .addOption(queueFlag("the Redis or Valkey server to take jobs from").makeOptionMandatory())
    .addOption(sourceFlag("in", "the shard to serve").makeOptionMandatory())
    .addOption(threadsFlag())
    .addHelpText(
      "after",
      "\nExample:\n  reprise worker --queue redis://localhost:6379 --in shard-1.reprise",
    )
    .action(async (flags: WorkerOptions) => {
      const { worker } = await import("../api/catalogue.ts");
      const running = await worker({ ...flags, onNotice: log });
      // A second signal ends it at once, and another worker takes its job.
      for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => running.close());
    });
}
