#!/usr/bin/env node
import { CommanderError } from "commander";
import { InputError } from "../base/errors.ts";
import { notice, showSkipped, survivePipes } from "./output.ts";
import { createProgram } from "./program.ts";

function fail(error: unknown): void {
  if (!(error instanceof CommanderError && error.exitCode === 0)) process.exitCode = 2;
  if (error instanceof InputError) notice(`reprise: ${error.message}`);
  else if (process.env.REPRISE_DEBUG) console.error(error);
  else if (!(error instanceof CommanderError)) {
    notice(`reprise: ${(error as Error).message} (set REPRISE_DEBUG=1 to see where)`);
  }
}

survivePipes();
// Node's own status for a stray error is 1, which here means a finding.
process.on("uncaughtException", (error) => {
  fail(error);
  process.exit();
});
await createProgram().parseAsync().catch(fail);
showSkipped();
