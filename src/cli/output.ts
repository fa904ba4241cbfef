// Results go to stdout; progress and notices go to stderr.

import type { Progress, Skipped } from "../base/run.ts";
import { reasonFor } from "../files/disk-errors.ts";
import { coloured, type Paint, plain } from "../report/paint.ts";
import { count, printable } from "../report/text.ts";

/** Milliseconds between progress reports: a terminal redraws one line, a log gains one each time. */
const PROGRESS_MS = { terminal: 200, log: 10_000 };

let progressShownAt = 0;
let progressOnScreen = false;

export function showProgress({ stage, done, total }: Progress): void {
  if (done === total) {
    clearProgress();
    showSkipped();
    return;
  }
  const waited = performance.now() - progressShownAt;
  if (waited < PROGRESS_MS.terminal) return;
  if (!process.stderr.isTTY && waited < PROGRESS_MS.log) return;
  progressShownAt += waited;
  progressOnScreen = process.stderr.isTTY;
  const share =
    total < Infinity ? ` of ${count(total)} (${Math.floor((100 * done) / total)}%)` : "";
  const text = `${stage}: ${count(done)}${share}`;
  process.stderr.write(progressOnScreen ? `\r${text}\x1b[K` : `${text}\n`);
}

function clearProgress(): void {
  if (progressOnScreen) process.stderr.write("\r\x1b[K");
  progressOnScreen = false;
}

/**
 * A reader that has seen enough, such as `head`, closes its pipe. That is no fault: the command
 * still writes its files and gives its status. Results that are lost in any other way are one.
 */
export function survivePipes(): void {
  let told = false;
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code === "EPIPE" || told) return;
    told = true;
    log(`reprise: cannot write the results: ${reasonFor(error)}`);
    process.exitCode = 2;
  });
  process.stderr.on("error", () => {});
}

/** For a report to repeat. */
export const noticesGiven: string[] = [];

/** So many files with one cause are named, and the rest counted. */
const MOST_NAMED = 50;

const skipped = new Map<string, { first: Skipped; names: string[]; total: number }>();

/** It is shown when its stage ends, on one line with the others that have its reason. */
export function noteSkipped(first: Skipped): void {
  const key = `${first.side} ${first.partial} ${first.reason}`;
  const group = skipped.get(key) ?? { first, names: [], total: 0 };
  skipped.set(key, group);
  if (group.total++ < MOST_NAMED) group.names.push(first.work);
}

export function showSkipped(): void {
  const groups = [...skipped.values()];
  skipped.clear();
  for (const { first, names, total } of groups) {
    const more = total > names.length ? ` and ${count(total - names.length)} more` : "";
    const which = total > 1 ? `${count(total)} alike, ${names.join(", ")}${more}` : names[0];
    // A page lists what is in the run's account by itself.
    const tell = first.side ? log : notice;
    const inPart = `${first.side ? "Checked" : "Read"} only part of`;
    tell(`${first.partial ? inPart : "Skipped"} ${which}: ${first.reason}`);
  }
}

/** Colour only on a terminal, and not where NO_COLOR or the like says otherwise. */
export const stdoutPaint = (): Paint =>
  process.stdout.isTTY && process.stdout.hasColors() ? coloured : plain;

/** One line on stderr, which a report will repeat. */
export function notice(message: string): void {
  showSkipped();
  noticesGiven.push(message);
  log(message);
}

/** One line on stderr. */
export function log(message: string): void {
  clearProgress();
  process.stderr.write(`${printable(message)}\n`);
}

/** Lines on stdout. Users' text in them must have been through `printable`. */
export function print(text: string): void {
  clearProgress();
  process.stdout.write(text.endsWith("\n") ? text : `${text}\n`);
}

/** One line of JSON. The control characters that JSON leaves bare are escaped as well. */
export function printJson(value: unknown): void {
  print(printable(JSON.stringify(value)));
}
