import type { Command } from "commander";
import { GENERATE_RULES as RULES } from "../api/options.ts";
import type { GenerateOptions } from "../commands/generate.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  libraryOptions,
  parserOf,
  seedFlag,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { minNotesFlag, thresholdFlag } from "./guard.ts";
import { print, printJson } from "./output.ts";

export function generateCommand(program: Command): void {
  program
    .command("generate")
    .description("compose MIDI files, and keep them from copying other music")
    .requiredOption("--out <folder>", "where to write them; no file there is replaced")
    .option("--model <file>", "a model from train composer (default: the small one that ships)")
    .option("--prompt <source>", "music to continue; each file opens with it")
    .option("--prompt-bars <N>", "keep only the prompt's first N bars", parserOf(RULES.promptBars))
    .option("--bars <N>", "new bars in each piece (default: 16)", parserOf(RULES.bars))
    .option("--count <N>", "pieces, for each prompt (default: 1)", parserOf(RULES.count))
    .option(
      "--temperature <T>",
      "higher is freer; 0 is greedy (default: 0.8)",
      parserOf(RULES.temperature),
    )
    .option("--top-k <K>", "draw each token from only the K likeliest", parserOf(RULES.topK))
    .addOption(sourceFlag("avoid", "redraw any bar or phrase that copies this, in any key"))
    .addOption(thresholdFlag())
    .addOption(minNotesFlag())
    .addOption(barlinesFlag())
    .addOption(seedFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag())
    .addHelpText("after", "\nExample:\n  reprise generate --count 8 --avoid train/ --out samples/")
    .action(async (flags: CommonFlags & GenerateOptions) => {
      const { generate } = await import("../api/composer.ts");
      const result = await generate(libraryOptions(flags));
      if (flags.json) printJson(result);
      else print((await import("../report/composer.ts")).generationText(result));
    });
}
