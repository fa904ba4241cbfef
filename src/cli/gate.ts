// The exit status under `--fail-on`. A gate must not clear what it never checked.
import { Option } from "commander";
import { whole } from "../api/options.ts";
import type { Unchecked } from "../base/account.ts";
import { plural } from "../report/text.ts";
import { parserOf } from "./flags.ts";
import { log, showSkipped } from "./output.ts";

export interface GateFlags {
  failOn?: string;
  allowUnchecked?: number;
}

export const allowUncheckedFlag = () =>
  new Option(
    "--allow-unchecked <N>",
    "with --fail-on: pass though so many inputs were not checked in full (default: 0)",
  ).argParser(parserOf(whole(0)));

/** `isReached` says whether a finding reached `--fail-on`. */
export function gate(
  { failOn, allowUnchecked = 0 }: GateFlags,
  isReached: boolean,
  { length }: readonly Unchecked[],
): void {
  if (!failOn) return;
  if (isReached) process.exitCode ??= 1;
  else if (length > allowUnchecked) {
    showSkipped();
    log(
      `reprise: nothing reached --fail-on ${failOn}, but ${plural(length, "input was", "inputs were")} not checked in full; --allow-unchecked ${length} accepts that`,
    );
    process.exitCode = 2;
  }
}
