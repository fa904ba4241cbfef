// Flags that several commands share. Each call makes a new option, since a command owns its own.
import { InvalidArgumentError, Option } from "commander";
import type { RunOptions } from "../catalogue/run.ts";
import type { Barlines } from "../music/barlines/index.ts";
import { notice, showProgress } from "./output.ts";

export interface CommonFlags {
  json?: boolean;
  threads?: number;
  barlines?: Barlines;
}

/** A parser of flag values that refuses fractions, signs and trailing text. */
export const wholeNumber =
  (least: number, most = Number.MAX_SAFE_INTEGER) =>
  (text: string): number => {
    const value = /^\d+$/.test(text) ? Number(text) : NaN;
    if (value >= least && value <= most) return value;
    const range =
      most < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of ${least} or more`;
    throw new InvalidArgumentError(`It must be a whole number ${range}.`);
  };

/** A parser of flag values such as 0.8, without a sign or an exponent. */
export function decimal(text: string): number {
  if (/^(\d+\.?\d*|\.\d+)$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number such as 0.8.");
}

export const jsonFlag = () => new Option("--json", "print JSON");

export const threadsFlag = () =>
  new Option("--threads <N>", "threads to use (default: all cores)").argParser(
    wholeNumber(1, 1024),
  );

export const barlinesFlag = () =>
  new Option("--barlines <how>", "find the barlines, or take the file's as written")
    .choices(["auto", "file"])
    .default("auto");

export const seedFlag = () =>
  new Option("--seed <N>", "seed for whatever is drawn by chance")
    .argParser(wholeNumber(0, 2 ** 32 - 1))
    .default(1);

export const queueFlag = (
  description = "have workers search the shards, through Redis or Valkey",
) => new Option("--queue <url>", description);

export const queueTimeoutFlag = () =>
  new Option(
    "--queue-timeout <seconds>",
    "fail when a shard is silent for this long (default: 60)",
  ).argParser(wholeNumber(2, 86_400));

/** `--name <source>`, which may be repeated; its value is a `string[]`. */
export const sourceFlag = (name: string, description: string) =>
  new Option(`--${name} <source>`, `${description} (may be repeated)`).argParser(
    (source: string, earlier: string[] = []) => [...earlier, source],
  );

/** The library's options for the common flags, with progress and skipped files on stderr. */
export const runOptions = ({ threads, barlines }: CommonFlags): RunOptions => ({
  threads,
  barlines,
  onProgress: showProgress,
  onSkip: ({ work, reason }) => notice(`Skipped ${work}: ${reason}`),
  onNotice: notice,
});
