import { type Command, Option } from "commander";
import { SIAMESE_PRESET } from "../api/options.ts";
import { BACKBONES, type Backbone, type Preset } from "../neural/siamese/presets.ts";
import { sourceFlag } from "./flags.ts";
import { print, printJson } from "./output.ts";
import { type TrainingFlags, trainingOptions, withTrainingFlags } from "./training.ts";

export function trainSiameseCommand(train: Command): void {
  const command = train
    .command("siamese")
    .description("train the network of --method siamese on your own songs")
    .argument("<source...>", "files, folders, archives, catalogues or @lists")
    .requiredOption("--out <model>", "the safetensors file to write; a stopped run resumes from it")
    .addOption(
      new Option("--backbone <name>", "the network that reads the image")
        .choices(BACKBONES)
        .default("simple"),
    );
  withTrainingFlags(command, SIAMESE_PRESET.choices)
    .addHelpText(
      "after",
      "\nExamples:\n  reprise train siamese songs/ --out mine.safetensors\n  reprise compare a.mid b.mid --method siamese --model mine.safetensors",
    )
    .action(
      async (
        sources: string[],
        flags: TrainingFlags<Preset> & { out: string; backbone: Backbone },
      ) => {
        const { trainSiamese } = await import("../api/siamese.ts");
        const { out, backbone } = flags;
        const summary = await trainSiamese(sources, { ...trainingOptions(flags), out, backbone });
        if (flags.json) printJson(summary);
        else print((await import("../report/siamese.ts")).siameseText(summary));
      },
    );
}

export function reproduceMpdsCommand(reproduce: Command): void {
  const command = reproduce
    .command("mpd-s")
    .description("train the Siamese CNN paper's four networks, and print its tables beside ours")
    .requiredOption("--data <dir>", "the songs to split into training, validation and test")
    .addOption(sourceFlag("test", "another data set, for a row of Table 5"))
    .option("--out <dir>", "where the models and the figure are kept", "mpd-s");
  withTrainingFlags(command, SIAMESE_PRESET.choices)
    .addHelpText("after", "\nExample:\n  reprise reproduce mpd-s --data pop909 --test mtc-ann")
    .action(
      async (flags: TrainingFlags<Preset> & { data: string; test?: string[]; out: string }) => {
        const { reproduceMpds } = await import("../api/siamese.ts");
        const { data, test, out } = flags;
        const result = await reproduceMpds({ ...trainingOptions(flags), data, test, out });
        if (flags.json) printJson(result);
        else if (result.finished) print((await import("../report/siamese.ts")).mpdsText(result));
        else print("Stopped. Run the same command to go on.");
      },
    );
}
