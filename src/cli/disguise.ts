import type { Command } from "commander";
import { RULES } from "../api/options.ts";
import type { Generator } from "../neural/siamese/copies.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  parserOf,
  runOptions,
  seedFlag,
} from "./flags.ts";
import { print, printJson } from "./output.ts";

interface Flags extends CommonFlags {
  out: string;
  generator?: Generator[];
  strength?: number;
  transpose?: number;
  part?: string;
  seed: number;
  overwrite?: boolean;
}

export function disguiseCommand(program: Command): void {
  program
    .command("disguise")
    .description("write plagiarised copies of a melody as MIDI, to test a detector with")
    .argument("<file>", "the song to copy")
    .option("--out <dir>", "the folder to write to", ".")
    .option(
      "--generator <name>",
      "remove, reverse, switch or transfer (may be repeated; default: all four)",
      (name: string, earlier: string[] = []) => [...earlier, name],
    )
    .option(
      "--strength <share>",
      "the share of the notes to change, such as 0.5 or 50% (default: 0.25)",
      parserOf(RULES.strength),
    )
    .option(
      "--transpose <semitones>",
      "also move the copy to another key",
      parserOf(RULES.transpose),
    )
    .option("--part <P>", "take this part as the melody: its number, or its name")
    .option("--overwrite", "replace files that are already there")
    .addOption(seedFlag())
    .addOption(barlinesFlag())
    .addOption(jsonFlag())
    .addHelpText("after", "\nExample:\n  reprise disguise song.mid --out copies --strength 50%")
    .action(async (file: string, flags: Flags) => {
      const { disguise } = await import("../api/siamese.ts");
      const { table } = await import("../report/table.ts");
      const { out, generator: generators, strength, transpose, part, seed, overwrite } = flags;
      const options = { out, generators, strength, transpose, part, seed, overwrite };
      for (const result of await disguise(file, { ...runOptions(flags), ...options })) {
        const rows = result.copies.map(({ generator, changed, file }) => [
          generator,
          `${changed} of ${result.notes} notes changed`,
          file,
        ]);
        if (flags.json) printJson(result);
        else print(table(rows, "lrl"));
      }
    });
}
