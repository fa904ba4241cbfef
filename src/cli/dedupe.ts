import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import { InputError } from "../base/errors.ts";
import type { SplitOptions } from "../commands/dedupe/split.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  parserOf,
  runOptions,
  seedFlag,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { allowUncheckedFlag, type GateFlags, gate } from "./gate.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

interface Flags extends CommonFlags, ReportFlags, GateFlags, SplitOptions {
  against?: string[];
}

export function dedupeCommand(program: Command): void {
  const command = program
    .command("dedupe")
    .description("group the versions of each song, find leaks between two sets, or split a set")
    .argument("<source...>", "files, folders, zip archives, catalogues or @lists")
    .addOption(sourceFlag("against", "list only the works that have a version here"))
    .addOption(
      new Option(
        "--fail-on <finding>",
        "exit with status 1 if a work has a version in --against",
      ).choices(["leak"]),
    )
    .addOption(allowUncheckedFlag())
    .option(
      "--split <A:B:C>",
      "write train, valid and test lists, with each song on one side",
      parserOf(RULES.split),
    )
    .option("--out <folder>", "where --split writes its lists (default: split)")
    .option("--overwrite", "replace lists that are already there")
    .addOption(seedFlag());
  withReportFlags(command)
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      "\nExamples:\n  reprise dedupe songs/\n  reprise dedupe test/ --against train/ --fail-on leak\n  reprise dedupe songs/ --split 8:1:1 --out lists/",
    )
    .action(async (sources: string[], flags: Flags) => {
      const { against, split, out, overwrite, seed } = flags;
      if (flags.failOn && !against) throw new InputError("--fail-on leak needs --against");
      const options = { ...runOptions(flags), against, split, out, overwrite, seed };
      const result = await (await import("../api/catalogue.ts")).dedupe(sources, options);
      if (flags.json) printJson(result);
      else print((await import("../report/dedupe.ts")).dedupeText(result));
      await writeReports(flags, {
        html: ({ dedupeReport }, more) => dedupeReport(result, sources, { ...options, ...more }),
        csv: ({ dedupeCsv }) => dedupeCsv(result),
      });
      gate(flags, !!result.leaks?.length, result.unchecked);
    });
}
