// `train` and `reproduce`: each has a subcommand for each network.
import type { Command } from "commander";
import { reproduceMotifsCommand, trainComposerCommand } from "./composer.ts";
import { reproduceMpdsCommand, trainSiameseCommand } from "./siamese.ts";

export function networkCommands(program: Command): void {
  const train = program.command("train").description("train a network on a folder of music");
  trainSiameseCommand(train);
  trainComposerCommand(train);

  const reproduce = program.command("reproduce").description("rerun a paper's experiments");
  reproduceMpdsCommand(reproduce);
  reproduceMotifsCommand(reproduce);
}
