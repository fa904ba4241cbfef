import type { Command } from "commander";
import type { GenerateOptions } from "../neural/composer/generate.ts";
import {
  barlinesFlag,
  type CommonFlags,
  decimal,
  jsonFlag,
  runOptions,
  seedFlag,
  sourceFlag,
  threadsFlag,
  wholeNumber,
} from "./flags.ts";
import { print, printJson } from "./output.ts";

export function generateCommand(program: Command): void {
  program
    .command("generate")
    .description("compose MIDI files, and keep them from copying other music")
    .requiredOption("--out <folder>", "where to write them; no file there is replaced")
    .option("--model <file>", "a model from train composer (default: the small one that ships)")
    .option("--prompt <source>", "music to continue; each file opens with it")
    .option("--prompt-bars <N>", "keep only the prompt's first N bars", wholeNumber(1))
    .option("--bars <N>", "new bars in each piece (default: 16)", wholeNumber(1))
    .option("--count <N>", "pieces, for each prompt (default: 1)", wholeNumber(1))
    .option("--temperature <T>", "higher is freer; 0 is greedy (default: 0.8)", decimal)
    .option("--top-k <K>", "draw each token from only the K likeliest", wholeNumber(1))
    .addOption(sourceFlag("avoid", "redraw any bar or phrase that copies this, in any key"))
    .option(
      "--threshold <J>",
      "the share of notes in common that is a copy (default: 0.8)",
      decimal,
    )
    .option("--min-notes <N>", "smaller bars are never copies (default: 6)", wholeNumber(1))
    .addOption(barlinesFlag())
    .addOption(seedFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText("after", "\nExample:\n  reprise generate --count 8 --avoid train/ --out samples/")
    .action(async (flags: CommonFlags & GenerateOptions) => {
      const { generate } = await import("../neural/composer/generate.ts");
      const result = await generate({ ...flags, ...runOptions(flags) });
      if (flags.json) printJson(result);
      else print((await import("../report/composer.ts")).generationText(result));
    });
}
