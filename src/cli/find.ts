import type { Command } from "commander";
import { RULES } from "../api/options.ts";
import type { FindOptions } from "../commands/find/index.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  libraryOptions,
  parserOf,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { withSelectionFlags } from "./matching.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

export function findCommand(program: Command): void {
  const command: Command = program
    .command("find")
    .description("list every work that has some notes or chords, in any key")
    .argument(
      "<pattern>",
      'notes such as "F G A Bb" or "G4 A4 C5", ABC such as "GGG_E2", or a music file',
    )
    .addOption(sourceFlag("in", "where to search"))
    .option("--rhythm", "in the pattern's rhythm too, at any speed")
    .option("--chords", 'the pattern is chords, such as "C G Am F", or those of a file')
    .option("--before <year>", "only works dated before it", parserOf(RULES.before));
  withReportFlags(withSelectionFlags(command, "the pattern's file"))
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      '\nExamples:\n  reprise find "GGG_E2" --in songs/ --rhythm\n  reprise find new.mid --bars 5-6 --in songs/ --before 1990',
    )
    .action(async (pattern: string, flags: CommonFlags & ReportFlags & FindOptions) => {
      if (!flags.in) command.error((await import("./collections.ts")).NOWHERE_TO_SEARCH);
      const { find } = await import("../api/match.ts");
      const options = libraryOptions(flags);
      const found = await find(pattern, options);
      if (flags.json) printJson(found);
      else print((await import("../report/find.ts")).foundText(found));
      await writeReports(flags, {
        html: ({ findReport }, more) => findReport(found, { ...options, ...more }),
        csv: ({ findCsv }) => findCsv(found),
      });
    });
}
