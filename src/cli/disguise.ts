import { type Command, InvalidArgumentError } from "commander";
import type { Generator } from "../neural/siamese/copies.ts";
import { barlinesFlag, type CommonFlags, jsonFlag, runOptions, seedFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";

interface Flags extends CommonFlags {
  out: string;
  generator?: Generator[];
  strength?: number;
  transpose?: number;
  part?: string;
  seed: number;
}

function share(text: string): number {
  const [, number, percent] = text.match(/^(\d*\.?\d+)(%?)$/) ?? [];
  const value = Number(number) / (percent ? 100 : 1);
  if (value <= 1) return value;
  throw new InvalidArgumentError("It must be from 0 to 1, or a percentage such as 25%.");
}

function semitones(text: string): number {
  if (/^[+-]?\d{1,3}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number of semitones, such as 3 or -5.");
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
    .option("--strength <share>", "the share of the notes to change (default: 0.25)", share)
    .option("--transpose <semitones>", "also move the copy to another key", semitones)
    .option("--part <P>", "take this part as the melody: its number, or its name")
    .addOption(seedFlag())
    .addOption(barlinesFlag())
    .addOption(jsonFlag())
    .addHelpText("after", "\nExample:\n  reprise disguise song.mid --out copies --strength 50%")
    .action(async (file: string, flags: Flags) => {
      const { disguise } = await import("../api/disguise.ts");
      const { table } = await import("../report/table.ts");
      const { out, generator: generators, strength, transpose, part, seed } = flags;
      const options = { out, generators, strength, transpose, part, seed };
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
