// `--html` and `--csv`, which several commands take.

import { resolve } from "node:path";
import type { Command } from "commander";
import { RULES } from "../api/options.ts";
import type { Report, ReportOptions } from "../api/reports.ts";
import { InputError } from "../base/errors.ts";
import { isNamedAsMusic } from "../formats/extensions.ts";
import { parserOf, type ReportFlags } from "./flags.ts";
import { notice, noticesGiven, showSkipped } from "./output.ts";

export type { ReportFlags };

/** Refuses a bad path before the work is done. */
async function checkPaths(command: Command): Promise<void> {
  const { html, csv, title, author, ...others } = command.opts<ReportFlags>();
  if ((title || author) && html === undefined)
    throw new InputError("--title and --author go with --html");
  if (html === undefined && csv === undefined) return;
  const { checkWritable, isSameFile, refuseMusic } = await import("../sources/outputs.ts");
  const typed = Object.entries(others).filter(
    ([name]) => command.getOptionValueSource(name) === "cli",
  );
  const inputs = [...command.args, ...typed.flatMap(([, value]) => value)].map(String);
  if (html && csv && resolve(html) === resolve(csv)) {
    throw new InputError("--html and --csv name the same file");
  }
  for (const path of [html ?? [], csv ?? []].flat()) {
    if (!path) throw new InputError("--html and --csv need the name of a file");
    // With its file name forgotten, `--html *.mid` would take the first song for one.
    if (isNamedAsMusic(path) || /\.zip$/i.test(path))
      throw new InputError(`${path} is the name of a music file`);
    if (
      inputs.some((input) => isSameFile(path, input) || isSameFile(path, input.replace(/^@/, "")))
    ) {
      throw new InputError(`${path} is one of the inputs; choose another name`);
    }
    checkWritable(path);
    await refuseMusic(path);
  }
}

export const withReportFlags = (command: Command): Command =>
  command
    .option("--html <file>", "write a report to see, hear and send")
    .option("--title <text>", "head the report with this", parserOf(RULES.title))
    .option("--author <name>", "name who prepared it", parserOf(RULES.author))
    .option("--csv <file>", "write a table for a spreadsheet")
    .hook("preAction", checkPaths);

type Reports = typeof import("../api/reports.ts");

/** Writes whichever were asked for. Their code is loaded only then. */
export async function writeReports(
  flags: ReportFlags,
  makers: {
    html(reports: Reports, options: ReportOptions): Promise<Report>;
    csv(reports: Reports): string;
  },
): Promise<void> {
  if (flags.html === undefined && flags.csv === undefined) return;
  const reports = await import("../api/reports.ts");
  const { writeWhole } = await import("../files/write.ts");
  showSkipped();
  const notices = [...noticesGiven];
  const write = (path: string, content: string) => {
    writeWhole(path, content);
    notice(`Wrote ${path}`);
  };
  if (flags.csv !== undefined) write(flags.csv, makers.csv(reports));
  if (flags.html !== undefined) {
    write(
      flags.html,
      reports.reportHtml(
        await makers.html(reports, { notices, title: flags.title, author: flags.author }),
      ),
    );
  }
}
