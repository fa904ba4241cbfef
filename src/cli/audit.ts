import { type Command, Option } from "commander";
import { AUDIT_RULES as RULES } from "../api/options.ts";
import { InputError } from "../base/errors.ts";
import type { AuditOptions } from "../commands/audit/index.ts";
import type { Audit, RecordingAudit } from "../commands/audit/result.ts";
import { type Level, reaches, THROUGHOUT } from "../match/score/significance.ts";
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

type Flags = CommonFlags & ReportFlags & AuditOptions & { failOn?: Level | "more" };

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
    .option(
      "--top <N>",
      "how many close bars and sources to list (default: 10)",
      parserOf(RULES.top),
    )
    .addOption(
      new Option(
        "--fail-on <level>",
        "exit with status 1 if a copied passage reaches this level or, for more, if the model copies more than people do",
      ).choices(["possible", "strong", "same", "more"]),
    )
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
    .action(async (generated: string[], { failOn, ...flags }: Flags) => {
      if (failOn === "more" && !flags.human) throw new InputError("--fail-on more needs --human");
      const { audit } = await import("../api/audit.ts");
      const options = {
        ...libraryOptions(flags),
        perBar: flags.perBar || Boolean(flags.csv),
      };
      const result = await audit<Audit | RecordingAudit>(generated, options);
      if (flags.json) printJson(flags.perBar ? result : { ...result, perBar: undefined });
      else print((await import("../report/audit.ts")).auditText(result));
      await writeReports(flags, {
        html: ({ auditReport }, more) => auditReport(result, generated, { ...options, ...more }),
        csv: ({ auditCsv }) => auditCsv(result),
      });
      if (!failOn) return;
      const fails =
        failOn === "more"
          ? result.againstPeople!.copies === "more"
          : result.copiedPieces.some(({ level, share }) =>
              reaches(share >= THROUGHOUT ? "same" : level, failOn),
            );
      // A gate must not clear a piece that it never checked.
      if (result.unreadable || fails) process.exitCode ??= result.unreadable ? 2 : 1;
    });
}
