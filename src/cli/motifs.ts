import type { Command } from "commander";
import { barlinesFlag, type CommonFlags, jsonFlag, runOptions, threadsFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";
import { type ReportFlags, withReportFlags, writeReports } from "./reports.ts";

export function motifsCommand(program: Command): void {
  withReportFlags(program.command("motifs"))
    .description("show which bars and phrases of a song recur")
    .argument("<source...>", "the songs")
    .option("--part <P>", "take this part as the melody: its number or name, as inspect lists them")
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText("after", "\nExample:\n  reprise motifs song.mid")
    .action(async (sources: string[], flags: CommonFlags & ReportFlags & { part?: string }) => {
      const { motifs } = await import("../api/motifs.ts");
      const options = { ...runOptions(flags), part: flags.part };
      const results = await motifs(sources, options);
      if (flags.json) for (const result of results) printJson(result);
      else print(results.map((await import("../report/motifs.ts")).motifsText).join("\n\n"));
      await writeReports(flags, {
        html: ({ motifsReport }, more) => motifsReport(results, sources, { ...options, ...more }),
        csv: ({ motifsCsv }) => motifsCsv(results),
      });
    });
}
