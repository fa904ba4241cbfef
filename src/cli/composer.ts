import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import { MODELS, type ModelName } from "../experiments/motifs/rows.ts";
import type { Mitigations } from "../neural/composer/presets.ts";
import { libraryOptions, parserOf } from "./flags.ts";
import { print, printJson } from "./output.ts";
import { type TrainingFlags, trainingOptions, withTrainingFlags } from "./training.ts";

export function trainComposerCommand(train: Command): void {
  const command = train
    .command("composer")
    .description("train the Transformer that generate composes with")
    .argument("<source...>", "files, folders, archives, catalogues or @lists")
    .requiredOption("--out <model>", "the safetensors file to write; a stopped run resumes from it")
    .addOption(
      new Option("--label-smoothing [share]", "spread this much of each target over all tokens")
        .preset("0.1")
        .argParser(parserOf(RULES.labelSmoothing)),
    )
    .option("--transpose", "move each excerpt by −5 to +5 semitones")
    .option("--weight-repeats", "divide each bar's loss by how often its song plays it");
  withTrainingFlags(command)
    .addHelpText(
      "after",
      "\nExamples:\n  reprise train composer songs/ --out mine.safetensors\n  reprise generate --model mine.safetensors --avoid songs/ --out samples/",
    )
    .action(
      async (sources: string[], flags: TrainingFlags & Partial<Mitigations> & { out: string }) => {
        const { trainComposer } = await import("../api/composer.ts");
        const summary = await trainComposer(sources, {
          ...libraryOptions(flags),
          ...trainingOptions(flags),
        });
        if (flags.json) printJson(summary);
        else print((await import("../report/composer.ts")).composerText(summary));
      },
    );
}

export function reproduceMotifsCommand(reproduce: Command): void {
  const command = reproduce
    .command("motifs")
    .description("train the motif paper's Transformers, and print its table beside ours")
    .requiredOption("--data <dir>", "the songs to split into training, validation and test")
    .option("--out <dir>", "where models and measurements are kept (default: motifs-PRESET)")
    .addOption(
      new Option("--models <name...>", "train and measure only these").choices(Object.keys(MODELS)),
    );
  withTrainingFlags(command)
    .addHelpText("after", "\nExample:\n  reprise reproduce motifs --data pop909")
    .action(async (flags: TrainingFlags & { data: string; out?: string; models?: ModelName[] }) => {
      const { reproduceMotifs } = await import("../api/composer.ts");
      const result = await reproduceMotifs({ ...libraryOptions(flags), ...trainingOptions(flags) });
      if (flags.json) printJson(result);
      else print((await import("../report/motif-paper.ts")).motifPaperText(result));
    });
}
