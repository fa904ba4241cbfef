import type { Command } from "commander";
import { barlinesFlag, type CommonFlags, jsonFlag, runOptions, threadsFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";

interface Flags extends CommonFlags {
  part?: string;
  melodyOut?: string;
  images?: string;
  overwrite?: boolean;
}

export function inspectCommand(program: Command): void {
  program
    .command("inspect")
    .description("show what is understood of each work: its parts, bars and melody")
    .argument("<source...>", "files, folders, archives, catalogues or @lists")
    .option("--part <P>", "take this part as the melody: its number, or its name")
    .option("--melody-out <path>", "write the melody as MIDI, to a file or into a folder/")
    .option("--overwrite", "let --melody-out replace files that are already there")
    .option("--images <dir>", "write the melody's 8-bar windows as PNG, as MPD-S draws them")
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText(
      "after",
      "\nExamples:\n  reprise inspect song.mid\n  reprise inspect song.mid --part Flute --melody-out melody.mid",
    )
    .action(async (sources: string[], flags: Flags) => {
      const { inspectEach } = await import("../api/inspect.ts");
      const { inspectionText } = await import("../report/inspect.ts");
      const { part, melodyOut, images, overwrite } = flags;
      // With nobody left to read, only files to be written are worth going on for.
      if ((melodyOut ?? images) === undefined) process.stdout.once("error", () => process.exit());
      let shown = 0;
      await inspectEach(
        sources,
        (inspection) => {
          if (flags.json) printJson(inspection);
          else print(`${shown++ ? "\n" : ""}${inspectionText(inspection)}`);
        },
        { ...runOptions(flags), part, melodyOut, images, overwrite },
      );
    });
}
