#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { InputError } from "../music/errors.ts";
import { auditCommand } from "./audit.ts";
import { indexCommand } from "./catalogue.ts";
import { compareCommand } from "./compare.ts";
import { dedupeCommand } from "./dedupe.ts";
import { disguiseCommand } from "./disguise.ts";
import { generateCommand } from "./generate.ts";
import { inspectCommand } from "./inspect.ts";
import { motifsCommand } from "./motifs.ts";
import { networkCommands } from "./networks.ts";
import { notice } from "./output.ts";
import { isWritingReports } from "./reports.ts";
import { scanCommand } from "./scan.ts";
import { serveCommand } from "./serve.ts";
import { workerCommand } from "./worker.ts";

const program = new Command("reprise")
  .description(manifest.description)
  .version(manifest.version)
  .exitOverride();

// Each command's file declares its flags, and imports its library function only when it runs.
compareCommand(program);
scanCommand(program);
indexCommand(program);
dedupeCommand(program);
workerCommand(program);
auditCommand(program);
motifsCommand(program);
serveCommand(program);
inspectCommand(program);
generateCommand(program);
disguiseCommand(program);
networkCommands(program);

// A reader that has seen enough, such as `head`, closes the pipe; that is no fault.
// Reports are still finished.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code === "EPIPE") return isWritingReports() || process.exit();
  notice(`reprise: cannot write the results: ${error.message}`);
  process.exit(2);
});

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  if (error instanceof InputError) notice(`reprise: ${error.message}`);
  else if (process.env.REPRISE_DEBUG) console.error(error);
  else if (!(error instanceof CommanderError)) {
    notice(`reprise: ${(error as Error).message} (set REPRISE_DEBUG=1 to see where)`);
  }
}
