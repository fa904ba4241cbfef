// `--html` and `--csv`, which several commands take.
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type Command, InvalidArgumentError } from "commander";
import type { Report, ReportOptions } from "../api/reports/index.ts";
import { notice, noticesGiven } from "./output.ts";

export interface ReportFlags {
  html?: string;
  csv?: string;
}

const MUSIC = /\.(midi?|kar|rmi|smf|(music)?xml|mxl|abc|krn|zip)$/i;

/** A bad path is refused before the work is done. */
function outputPath(path: string): string {
  // With its file name forgotten, `--html *.mid` would take the first song for one.
  if (MUSIC.test(path)) throw new InvalidArgumentError("That is the name of a music file.");
  if (existsSync(dirname(path))) return path;
  throw new InvalidArgumentError("Its folder does not exist.");
}

export const withReportFlags = (command: Command): Command =>
  command
    .option("--html <file>", "write a report to see, hear and send", outputPath)
    .option("--csv <file>", "write a table for a spreadsheet", outputPath);

type Reports = typeof import("../api/reports/index.ts");

let writing = false;
export const isWritingReports = (): boolean => writing;

/** Writes whichever were asked for. Their code is loaded only then. */
export async function writeReports(
  flags: ReportFlags,
  makers: {
    html(reports: Reports, options: ReportOptions): Promise<Report>;
    csv(reports: Reports): string;
  },
): Promise<void> {
  if (flags.html === undefined && flags.csv === undefined) return;
  writing = true;
  const reports = await import("../api/reports/index.ts");
  const { writeWhole } = await import("../catalogue/write.ts");
  const notices = [...noticesGiven];
  const write = (path: string, content: string) => {
    writeWhole(path, content);
    notice(`Wrote ${path}`);
  };
  if (flags.csv !== undefined) write(flags.csv, makers.csv(reports));
  if (flags.html !== undefined) {
    write(flags.html, reports.reportHtml(await makers.html(reports, { notices })));
  }
}
