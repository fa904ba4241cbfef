import type { Command } from "commander";
import type { BarRange } from "../music/excerpt.ts";
import { barRange, failOn, type MatchFlags, matchOptions, withMatchFlags } from "./matching.ts";
import { print, printJson } from "./output.ts";

interface Flags extends MatchFlags {
  sourceBars?: BarRange;
  sourcePart?: string;
}

export function compareCommand(program: Command): void {
  withMatchFlags(program.command("compare"))
    .description("find the passages that two songs share")
    .argument("<A>", "the query: the song that may have borrowed")
    .argument("<B>", "the source")
    .option("--source-bars <from-to>", "only these bars of B", barRange)
    .option("--source-part <P>", "only this part of B")
    .addHelpText(
      "after",
      "\nExamples:\n  reprise compare new.mid old.mid\n  reprise compare new.mid old.mid --bars 9-16 --source-bars 1-8",
    )
    .action(async (a: string, b: string, flags: Flags) => {
      const { compare } = await import("../catalogue/compare.ts");
      const { sourceBars, sourcePart } = flags;
      const result = await compare(a, b, { ...matchOptions(flags), sourceBars, sourcePart });
      if (flags.json) printJson(result);
      else print((await import("../report/compare.ts")).comparisonText(result));
      failOn(flags, [result]);
    });
}
