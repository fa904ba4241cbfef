import { type Command, Option } from "commander";
import type { AuditOptions } from "../api/audit.ts";
import { AUDIT_RULES as RULES } from "../api/options.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  libraryOptions,
  parserOf,
  queueFlag,
  queueTimeoutFlag,
  seedFlag,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

export function auditCommand(program: Command): void {
  withReportFlags(program.command("audit"))
    .description("measure how much a model's output copies its training set")
    .argument("<generated...>", "the model's output")
    .addOption(sourceFlag("train", "what the model was trained on").makeOptionMandatory())
    .addOption(sourceFlag("human", "human music that it never saw, as the yardstick"))
    .option(
      "--prompt-bars <N>",
      "leave out the first N bars of each generated piece",
      parserOf(RULES.promptBars),
    )
    .addOption(
      new Option("--keys <which>", "same: only the paper's figures, which is quicker")
        .choices(RULES.keys.choices)
        .default("any"),
    )
    .option(
      "--candidates <K>",
      "use the paper's Algorithm 2 in place of the exact search",
      parserOf(RULES.candidates),
    )
    .option(
      "--grid <steps>",
      "steps a beat to compare on; 12 rounds nothing (default: the output's own)",
      parserOf(RULES.grid),
    )
    .option("--reference <source>", "the true continuations, by name: adds the quality measures")
    .option("--perplexity <file>", "a CSV of work,bar,perplexity from your model: adds PPLr")
    .option("--top <N>", "how many copies and runs to list (default: 10)", parserOf(RULES.top))
    .addOption(
      new Option("--per-bar", "print JSON with a row for every generated bar").implies({
        json: true,
      }),
    )
    .addOption(queueFlag())
    .addOption(queueTimeoutFlag())
    .addOption(barlinesFlag())
    .addOption(seedFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      "\nExample:\n  reprise audit samples/ --train train/ --human test/ --prompt-bars 4",
    )
    .action(async (generated: string[], flags: CommonFlags & ReportFlags & AuditOptions) => {
      const { audit } = await import("../api/audit.ts");
      const options = {
        ...libraryOptions(flags),
        perBar: flags.perBar || Boolean(flags.csv),
      };
      const result = await audit(generated, options);
      if (flags.json) printJson(flags.perBar ? result : { ...result, perBar: undefined });
      else print((await import("../report/audit.ts")).auditText(result));
      await writeReports(flags, {
        html: ({ auditReport }, more) => auditReport(result, generated, { ...options, ...more }),
        csv: ({ auditCsv }) => auditCsv(result),
      });
    });
}
