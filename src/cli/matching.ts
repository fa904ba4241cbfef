// What `compare` and `scan` share.

import { type Command, Option } from "commander";
import { RULES } from "../api/options.ts";
import type { Unchecked } from "../base/account.ts";
import type { MatchOptions } from "../commands/compare.ts";
import type { MethodName } from "../commands/method.ts";
import { LEVELS, type Level, reaches } from "../match/score/significance.ts";
import type { BarRange } from "../music/excerpt.ts";
import type { TimeRange } from "../music/seconds.ts";
import {
  barlinesFlag,
  type CommonFlags,
  jsonFlag,
  parserOf,
  runOptions,
  sourceFlag,
  threadsFlag,
} from "./flags.ts";
import { allowUncheckedFlag, type GateFlags, gate } from "./gate.ts";
import { type ReportFlags, withReportFlags } from "./reports.ts";

export interface MatchFlags extends CommonFlags, ReportFlags, GateFlags {
  method: MethodName;
  model?: string;
  bars?: BarRange;
  time?: TimeRange;
  part?: string;
  ignore?: string[];
  failOn?: Level;
}

export const withSelectionFlags = (command: Command, of: string): Command =>
  command
    .option("--bars <from-to>", `only these bars of ${of}`, parserOf(RULES.bars))
    .option("--time <from-to>", `only this time of ${of}, such as 0:45-1:10`, parserOf(RULES.time))
    .option("--part <P>", `only this part of ${of}: its number or name, as inspect lists them`);

export const withMatchFlags = (command: Command): Command =>
  withSelectionFlags(withReportFlags(command), "the query")
    .addOption(sourceFlag("ignore", "music that is free to use: shown, but not counted"))
    .addOption(
      new Option("--method <M>", "how to measure likeness")
        .choices(RULES.method.choices)
        .default("reprise"),
    )
    .option("--model <file>", "for --method siamese: a model of your own, from train siamese")
    .addOption(
      new Option(
        "--fail-on <level>",
        "exit with status 1 on a finding at this level or above",
      ).choices(LEVELS),
    )
    .addOption(allowUncheckedFlag())
    .addOption(barlinesFlag())
    .addOption(threadsFlag())
    .addOption(jsonFlag());

export function matchOptions(flags: MatchFlags): MatchOptions {
  const { method, model, bars, time, part, ignore } = flags;
  return { ...runOptions(flags), method, model, bars, time, part, ignore };
}

export function failOn(
  flags: MatchFlags,
  levels: readonly Level[],
  unchecked: readonly Unchecked[],
) {
  const least = flags.failOn;
  if (least)
    gate(
      flags,
      levels.some((level) => reaches(level, least)),
      unchecked,
    );
}
