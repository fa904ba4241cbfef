import { existsSync } from "node:fs";
import { Command } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { printable } from "../report/text.ts";
import { auditCommand } from "./audit.ts";
import { compareCommand } from "./compare.ts";
import { dedupeCommand } from "./dedupe.ts";
import { disguiseCommand } from "./disguise.ts";
import { findCommand } from "./find.ts";
import { columnFlag } from "./flags.ts";
import { generateCommand } from "./generate.ts";
import { guardCommand } from "./guard.ts";
import { indexCommand } from "./index.ts";
import { inspectCommand } from "./inspect.ts";
import { motifsCommand } from "./motifs.ts";
import { networkCommands } from "./networks.ts";
import { scanCommand } from "./scan.ts";
import { serveCommand } from "./serve.ts";
import { refuseWildcards } from "./wildcards.ts";
import { workerCommand } from "./worker.ts";

/** Each command that reads music may be given a table. */
function addColumnFlag(command: Command): void {
  if (command.options.some(({ long }) => long === "--barlines")) command.addOption(columnFlag());
  command.commands.forEach(addColumnFlag);
}

export function createProgram(): Command {
  const program = new Command("reprise")
    .description(manifest.description)
    .version(manifest.version)
    .configureOutput({
      outputError(message, write) {
        const typed = message.match(/unknown option '(.*)'/)?.[1];
        const hint = typed && existsSync(typed) ? [`(To name that file, write ./${typed})`] : [];
        for (const line of [
          ...message
            .replace(/^error/, "reprise")
            .trimEnd()
            .split("\n"),
          ...hint,
        ])
          write(`${printable(line)}\n`);
      },
    })
    .hook("preAction", refuseWildcards)
    .exitOverride();

  // Each command's file declares its flags, and imports its library function only when it runs.
  compareCommand(program);
  scanCommand(program);
  findCommand(program);
  indexCommand(program);
  dedupeCommand(program);
  workerCommand(program);
  auditCommand(program);
  guardCommand(program);
  motifsCommand(program);
  serveCommand(program);
  inspectCommand(program);
  generateCommand(program);
  disguiseCommand(program);
  networkCommands(program);

  addColumnFlag(program);

  return program;
}
