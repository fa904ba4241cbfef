import type { Command } from "commander";
import { RULES } from "../api/options.ts";
import type { BarRange } from "../music/excerpt.ts";
import type { TimeRange } from "../music/seconds.ts";
import { parserOf, sourceFlag } from "./flags.ts";
import { failOn, type MatchFlags, matchOptions, withMatchFlags } from "./matching.ts";
import { print, printJson, stdoutPaint } from "./output.ts";
import { writeReports } from "./reports.ts";

interface Flags extends MatchFlags {
  sourceBars?: BarRange;
  sourceTime?: TimeRange;
  sourcePart?: string;
  priorArt?: string[];
  before?: number;
  in?: string[];
}

/**
 * A usual comparison ends before optimised code could pay for its compiling, so only loops that run
 * for long get any. The flag is that of Node 20's engine.
 */
async function optimiseLate(): Promise<void> {
  if (!process.versions.v8.startsWith("11.3.")) return;
  (await import("node:v8")).setFlagsFromString("--interrupt-budget=2000000");
}

export function compareCommand(program: Command): void {
  withMatchFlags(program.command("compare"))
    .description("find the passages that two songs share")
    .argument("<A>", "the query: the song that may have borrowed")
    .argument("<B>", "the source")
    .option("--source-bars <from-to>", "only these bars of B", parserOf(RULES.sourceBars))
    .option("--source-time <from-to>", "only this time of B", parserOf(RULES.sourceTime))
    .option("--source-part <P>", "only this part of B")
    .addOption(sourceFlag("in", "a catalogue that holds A or B, where its file is gone"))
    .addOption(sourceFlag("prior-art", "where to look for other works that have the passages"))
    .option("--before <year>", "prior art: only works dated before it", parserOf(RULES.before))
    .addHelpText(
      "after",
      "\nExamples:\n  reprise compare new.mid old.mid\n  reprise compare new.mid old.mid --html report.html\n  reprise compare new.mid old.mid --bars 9-16 --source-bars 1-8\n  reprise compare new.mid old.mid --prior-art songs.catalogue --before 1990",
    )
    .action(async (a: string, b: string, flags: Flags) => {
      const { compare } = await import("../api/match.ts");
      await optimiseLate();
      const { sourceBars, sourceTime, sourcePart, priorArt, before } = flags;
      const own = { sourceBars, sourceTime, sourcePart, priorArt, before, in: flags.in };
      const options = { ...matchOptions(flags), ...own };
      const result = await compare(a, b, options);
      if (flags.json) printJson(result);
      else print((await import("../report/compare.ts")).comparisonText(result, stdoutPaint()));
      await writeReports(flags, {
        html: ({ comparisonReport }, more) => comparisonReport(result, { ...options, ...more }),
        csv: ({ comparisonCsv }) => comparisonCsv(result),
      });
      failOn(flags, result.level ? [result.level] : [], result.unchecked);
    });
}
