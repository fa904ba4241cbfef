import { type Command, InvalidArgumentError } from "commander";
import type { SplitOptions } from "../catalogue/dedupe/split.ts";
import { InputError } from "../music/errors.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  runOptions,
  seedFlag,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

interface Flags extends CommonFlags, ReportFlags, SplitOptions {
  against?: string[];
}

function proportions(text: string): number[] {
  if (/^\d*\.?\d+(:\d*\.?\d+){1,2}$/.test(text)) return text.split(":").map(Number);
  throw new InvalidArgumentError("It must be two or three proportions, such as 8:1:1.");
}

export function dedupeCommand(program: Command): void {
  const command = program
    .command("dedupe")
    .description("group the versions of each song, find leaks between two sets, or split a set")
    .argument("<source...>", "files, folders, zip archives, catalogues or @lists")
    .addOption(sourceFlag("against", "list only the works that have a version here"))
    .option(
      "--split <A:B:C>",
      "write train, valid and test lists, with each song on one side",
      proportions,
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
      "\nExamples:\n  reprise dedupe songs/\n  reprise dedupe test/ --against train/\n  reprise dedupe songs/ --split 8:1:1 --out lists/",
    )
    .action(async (sources: string[], flags: Flags) => {
      const { against, split, out, overwrite, seed } = flags;
      if (!split && (out !== undefined || overwrite))
        throw new InputError("--out and --overwrite go with --split");
      const options = { ...runOptions(flags), against, split, out, overwrite, seed };
      const result = await (await import("../catalogue/dedupe/index.ts")).dedupe(sources, options);
      if (flags.json) printJson(result);
      else print((await import("../report/dedupe.ts")).dedupeText(result));
      await writeReports(flags, {
        html: ({ dedupeReport }, more) => dedupeReport(result, sources, { ...options, ...more }),
        csv: ({ dedupeCsv }) => dedupeCsv(result),
      });
    });
}
