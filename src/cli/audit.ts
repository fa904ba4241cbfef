import { type Command, Option } from "commander";
import { AUDIT_RULES as RULES } from "../api/options.ts";
import { uncheckedIn } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import type { AuditOptions } from "../commands/audit/options.ts";
import type { AnyAudit } from "../commands/audit/result.ts";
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
import { allowUncheckedFlag, gate } from "./gate.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

type Flags = CommonFlags & ReportFlags & AuditOptions & { failOn?: Level | "more" };

const fails = ({ againstPeople, copiedPieces }: AnyAudit, failOn: Level | "more") =>
  failOn === "more"
    ? againstPeople!.copies === "more"
    : copiedPieces.some(({ level, share }) =>
        reaches(share >= THROUGHOUT ? "same" : level, failOn),
      );

export function auditCommand(program: Command): void {
  withReportFlags(program.command("audit"))
    .description("measure how much a model's output copies its training set")
    .argument("<generated...>", "the model's output")
    .addOption(sourceFlag("train", "what the model was trained on").makeOptionMandatory())
    .addOption(sourceFlag("human", "human music that it never saw, as the yardstick"))
    .option("--each", "set the generated arguments side by side, such as checkpoints")
    .option(
      "--prompt-bars <N>",
      "leave out the first N bars of each generated piece, as its file has them",
      parserOf(RULES.promptBars),
    )
    .option("--prompt-seconds <S>", "the same in seconds", parserOf(RULES.promptSeconds))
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
    .addOption(allowUncheckedFlag())
    .addOption(
      new Option("--per-bar", "give every generated bar a row, in JSON and in the CSV").implies({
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
      "\nExamples:\n  reprise audit samples/ --train train/ --human test/ --prompt-bars 4\n  reprise audit checkpoints/* --each --train train/ --html audit.html",
    )
    .action(async (generated: string[], { failOn, ...flags }: Flags) => {
      if (failOn === "more" && !flags.human) throw new InputError("--fail-on more needs --human");
      const { audit } = await import("../api/audit.ts");
      const options = libraryOptions(flags);
      const results = [await audit<AnyAudit>(generated, options)].flat();
      if (flags.json) for (const result of results) printJson(result);
      else {
        const { auditText, eachText } = await import("../report/audit.ts");
        print(flags.each ? eachText(results) : auditText(results[0]!));
      }
      await writeReports(flags, {
        html: ({ auditReport }, more) => auditReport(results, generated, { ...options, ...more }),
        csv: ({ auditCsv }) => auditCsv(results),
      });
      if (failOn === "more" && !results[0]!.human)
        throw new InputError("--fail-on more needs human pieces that are not in the training set");
      const isReached = results.some((result) => failOn && fails(result, failOn));
      gate({ ...flags, failOn }, isReached, uncheckedIn(results));
    });
}
