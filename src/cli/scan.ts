import type { Command } from "commander";
import { RULES } from "../api/options.ts";
import { uncheckedIn } from "../base/account.ts";
import { DEFAULT_TOP, type QueueOptions } from "../base/run.ts";
import { parserOf, queueFlag, queueTimeoutFlag, sourceFlag } from "./flags.ts";
import { failOn, type MatchFlags, matchOptions, withMatchFlags } from "./matching.ts";
import { print, printJson, stdoutPaint } from "./output.ts";
import { writeReports } from "./reports.ts";

interface Flags extends MatchFlags, QueueOptions {
  in: string[];
  top: number;
  all?: boolean;
  exhaustive?: boolean;
  before?: number;
  decisions?: string[];
  details?: boolean;
}

export function scanCommand(program: Command): void {
  const command: Command = program
    .command("scan")
    .description("search a folder or a catalogue for what a song may have borrowed from")
    .argument("<query...>", "the songs to check")
    .addOption(sourceFlag("in", "where to search"))
    .option("--top <N>", "the most hits for a query", parserOf(RULES.top), DEFAULT_TOP)
    .option("--details", "print the hits of every track of a batch, and more of each hit")
    .option("--all", "keep hits at the level of chance too")
    .option(
      "--before <year>",
      "prior art: only works dated before it, the earliest first",
      parserOf(RULES.before),
    )
    .addOption(
      sourceFlag("decisions", "a scan's CSV with decisions filled in, or a folder of them"),
    )
    .addOption(queueFlag())
    .addOption(queueTimeoutFlag())
    .option("--exhaustive", "align against every work, even where an index would be quicker");
  withMatchFlags(command)
    .addHelpText(
      "after",
      "\nExamples:\n  reprise scan new.mid --in songs/\n  reprise scan demos/ --in songs/ --ignore traditional/ --fail-on strong\n  reprise scan inbox/ --in label.reprise --decisions decided/ --html week.html",
    )
    .action(async (queries: string[], flags: Flags) => {
      if (!flags.in) command.error((await import("./collections.ts")).NOWHERE_TO_SEARCH);
      const { scan } = await import("../api/match.ts");
      const { top, all, exhaustive, before, decisions, queue, queueTimeout } = flags;
      const options = {
        ...matchOptions(flags),
        in: flags.in,
        top,
        all,
        exhaustive,
        before,
        decisions,
        brief: !flags.json,
        queue,
        queueTimeout,
      };
      const scans = await scan(queries, options);
      if (flags.json) for (const result of scans) printJson(result);
      else print((await import("../report/scan.ts")).scansText(scans, stdoutPaint(), flags));
      await writeReports(flags, {
        html: ({ scanReport }, more) => scanReport(scans, queries, { ...options, ...more }),
        csv: ({ scanCsv }) => scanCsv(scans),
      });
      failOn(
        flags,
        scans.flatMap(({ hits }) =>
          hits.flatMap(({ level, decision }) => (decision === "cleared" ? [] : level)),
        ),
        uncheckedIn(scans),
      );
    });
}
