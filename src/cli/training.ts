// What the commands that train a network share.
import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import type { Progress } from "../base/run.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  parserOf,
  runOptions,
  seedFlag,
  threadsFlag,
} from "./flags.ts";
import { notice, showProgress } from "./output.ts";

export interface TrainingFlags<Preset = "tiny" | "small" | "paper"> extends CommonFlags {
  preset: Preset;
  steps?: number;
  device: "auto" | "cpu" | "gpu";
  overwrite?: boolean;
  seed: number;
}

export const withTrainingFlags = (
  command: Command,
  presets: readonly string[] = RULES.preset.choices,
): Command =>
  command
    .addOption(
      new Option("--preset <size>", "tiny takes seconds, small suits a laptop, paper needs a GPU")
        .choices(presets)
        .default("small"),
    )
    .option("--steps <N>", "training steps, in place of the preset's", parserOf(RULES.steps))
    .addOption(
      new Option("--device <kind>", "auto takes a GPU if the webgpu package finds one")
        .choices(RULES.device.choices)
        .default("auto"),
    )
    .option("--overwrite", "replace what a run with other settings or songs has left")
    .addOption(seedFlag())
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag());

/** As shells report them. */
const STATUS_AFTER = { SIGINT: 130, SIGTERM: 143 };

/**
 * The library's options for those flags. While a network trains, Ctrl-C or SIGTERM stops it with a
 * checkpoint; at any other time, or a second time, it ends the process at once.
 */
export function trainingOptions<Preset>(flags: TrainingFlags<Preset>) {
  const { preset, steps, device, overwrite, seed } = flags;
  const stopper = new AbortController();
  const stop = (signal: keyof typeof STATUS_AFTER) => {
    notice("Stopping after this step. Press Ctrl-C again to leave without saving.");
    process.exitCode = STATUS_AFTER[signal];
    stopper.abort();
    listen(false);
  };
  let listening = false;
  function listen(wanted: boolean): void {
    if (wanted === listening) return;
    listening = wanted;
    for (const signal of Object.keys(STATUS_AFTER)) process[wanted ? "on" : "off"](signal, stop);
  }
  const onProgress = (progress: Progress) => {
    const training = progress.stage.startsWith("Training") && progress.done < progress.total;
    listen(training && !stopper.signal.aborted);
    showProgress(progress);
  };
  const { signal } = stopper;
  return { ...runOptions(flags), onProgress, signal, preset, steps, device, overwrite, seed };
}
