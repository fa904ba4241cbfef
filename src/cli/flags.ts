// Flags that several commands share. Each call makes a new option, since a command owns its own.

import { InvalidArgumentError, Option } from "commander";
import { RULES, type TextRule } from "../api/options.ts";
import type { Barlines } from "../base/run.ts";
import { QUEUE_TIMEOUT_SECONDS, type RunOptions } from "../base/run.ts";
import { noteSkipped, notice, showProgress } from "./output.ts";

export interface ReportFlags {
  html?: string;
  csv?: string;
  title?: string;
  author?: string;
}

export interface CommonFlags {
  json?: boolean;
  threads?: number;
  barlines?: Barlines;
  column?: string[];
}

/** Reads a flag's value by the library's rule for its option. */
export const parserOf =
  <T>({ parse, expected }: TextRule<T>) =>
  (text: string): T => {
    const value = parse(text);
    if (value === undefined) throw new InvalidArgumentError(`It must be ${expected}.`);
    return value;
  };

export const jsonFlag = () => new Option("--json", "print JSON");

export const threadsFlag = () =>
  new Option("--threads <N>", "threads to use (default: all cores)").argParser(
    parserOf(RULES.threads),
  );

export const barlinesFlag = () =>
  new Option("--barlines <how>", "find the barlines, or take the file's as written")
    .choices(RULES.barlines.choices)
    .default("auto");

export const columnFlag = () =>
  new Option("--column <name>", "a table's music column, where several could be").argParser(
    (name: string, earlier: string[] = []) => [...earlier, name],
  );

export const seedFlag = () =>
  new Option("--seed <N>", "seed for whatever is drawn by chance")
    .argParser(parserOf(RULES.seed))
    .default(1);

export const queueFlag = (
  description = "have workers search the shards, through Redis or Valkey",
) => new Option("--queue <url>", description);

export const queueTimeoutFlag = () =>
  new Option(
    "--queue-timeout <seconds>",
    `fail when a shard is silent for this long (default: ${QUEUE_TIMEOUT_SECONDS})`,
  ).argParser(parserOf(RULES.queueTimeout));

/** `--name <source>`, which may be repeated; its value is a `string[]`. */
export const sourceFlag = (name: string, description: string) =>
  new Option(`--${name} <source>`, `${description} (may be repeated)`).argParser(
    (source: string, earlier: string[] = []) => [...earlier, source],
  );

const pipes = new Map<string, Uint8Array>();

/** The library's options for the common flags, with progress and skipped files on stderr. */
export const runOptions = ({ threads, barlines, column }: CommonFlags): RunOptions => ({
  threads,
  barlines,
  column,
  pipes,
  onProgress: showProgress,
  onSkip: noteSkipped,
  onNotice: notice,
});

/** The flags as the library's options: without those that only say how to give the result. */
export function libraryOptions<Flags extends CommonFlags & ReportFlags>(flags: Flags) {
  const { json: _json, html: _html, csv: _csv, title: _title, author: _author, ...options } = flags;
  return { ...options, ...runOptions(flags) };
}
