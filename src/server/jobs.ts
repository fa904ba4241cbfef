// A request's work: a call of the library, and its result in the format that was asked for.
import { sep } from "node:path";
import { audit, compare, dedupe, inspect, motifs, type RunOptions, scan } from "../api/index.ts";
import * as reports from "../api/reports.ts";
import { InputError } from "../base/errors.ts";
import { preview } from "../report/html/build/preview.ts";
import type { Command, Settings, Sources } from "./requests.ts";

export interface Job {
  readonly command: Command;
  readonly sources: Sources;
  readonly settings: Settings;
  /** Where the uploads lie. No reply mentions it. */
  readonly folder: string;
  readonly threads?: number;
}

type Options = RunOptions & Omit<Settings, "priorArt"> & reports.ReportOptions;

interface Outcome<Result> {
  readonly result: Result;
  report?(): Promise<reports.Report>;
  csv?(result: Result): string;
}

const numbered = (sources: string[] | undefined, tune?: number) =>
  `${sources![0]}${tune ? `#${tune}` : ""}`;

const COMMANDS: Record<Command, (job: Job, options: Options) => Promise<Outcome<unknown>>> = {
  preview: async ({ sources }, options) => ({
    result: await preview(sources.source![0]!, options),
  }),

  async compare({ sources, settings }, common) {
    const priorArt = settings.priorArt ? sources.in : undefined;
    const options = { ...common, ignore: sources.ignore, priorArt };
    const [a, b] = [numbered(sources.a, options.tune), numbered(sources.b, options.sourceTune)];
    const result = await compare(a, b, options);
    const report = () => reports.comparisonReport(result, options);
    return { result, report, csv: reports.comparisonCsv };
  },

  async scan({ sources }, common) {
    const options = { ...common, in: sources.in!, ignore: sources.ignore };
    const queries = [numbered(sources.query, options.tune)];
    const result = await scan(queries, options);
    const report = () => reports.scanReport(result, queries, options);
    return { result, report, csv: reports.scanCsv };
  },

  async audit({ sources: { generated, train, human } }, common) {
    const perBar = common.perBar || common.format === "csv";
    const options = { ...common, train: train!, human, perBar };
    const result = await audit(generated!, options);
    const report = () => reports.auditReport(result, generated!, options);
    return { result, report, csv: reports.auditCsv };
  },

  async dedupe({ sources: { source, against } }, common) {
    const options = { ...common, against };
    const result = await dedupe(source!, options);
    const report = () => reports.dedupeReport(result, source!, options);
    return { result, report, csv: reports.dedupeCsv };
  },

  async motifs({ sources }, options) {
    const songs = [numbered(sources.source, options.tune)];
    const result = await motifs(songs, options);
    const report = () => reports.motifsReport(result, songs, options);
    return { result, report, csv: reports.motifsCsv };
  },

  inspect: async ({ sources }, options) => ({
    result: await inspect([numbered(sources.source, options.tune)], options),
  }),
};

/** Text with each upload called by its sender's name for it. */
export function asSent(text: string, folder: string): string {
  const [before, ...mentions] = text.split(folder + sep);
  const named = mentions.map((rest) =>
    rest.replace(/^[a-z]+([\\/]?)/, (_, inside) => (inside ? "" : "the uploaded files")),
  );
  return before + named.join("");
}

/** The body of the reply. */
export async function perform(
  job: Job,
  hooks: RunOptions & reports.ReportOptions,
): Promise<string> {
  const { command, settings, folder, threads } = job;
  const json = (value: unknown) =>
    JSON.stringify(value, (_, each) => (typeof each === "string" ? asSent(each, folder) : each));
  const { format = "json" } = settings;
  const { result, report, csv } = await COMMANDS[command](job, { ...settings, threads, ...hooks });
  if (format === "json") return json(result);
  if (!(report && csv)) throw new InputError(`${command} gives only JSON`);
  if (format === "csv") return csv(JSON.parse(json(result)));
  const shown = json(await report());
  return format === "report" ? shown : reports.reportHtml(JSON.parse(shown));
}
