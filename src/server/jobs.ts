// A request's work: a call of the library, and its result in the format that was asked for.

import {
  audit,
  compare,
  dedupe,
  find,
  inspect,
  motifs,
  type RunOptions,
  scan,
} from "../api/index.ts";
import * as reports from "../api/reports.ts";
import { InputError } from "../base/errors.ts";
import { joinId } from "../base/work-id.ts";
import { withShortSources } from "../report/html/build/places.ts";
import { preview } from "../report/html/build/preview.ts";
import { asSent } from "./names.ts";
import type { Command, Settings, Sources } from "./requests.ts";
import { describedIn } from "./sheets.ts";

export interface Job {
  readonly command: Command;
  readonly sources: Sources;
  readonly settings: Settings;
  /** Where the uploads lie. No reply mentions it. */
  readonly folder: string;
  readonly threads?: number;
}

type Options = RunOptions &
  Omit<Settings, "priorArt" | "pattern" | "format" | "tune" | "sourceTune"> &
  reports.ReportOptions;

interface Outcome<Result> {
  readonly result: Result;
  report?(): Promise<reports.Report>;
  csv?(result: Result): string;
}

const numbered = (sources: string[] | undefined, tune?: number) => joinId(sources![0]!, tune);

const COMMANDS: Record<Command, (job: Job, options: Options) => Promise<Outcome<unknown>>> = {
  preview: async ({ sources, settings }, options) => ({
    result: await preview(sources.source![0]!, { ...options, tune: settings.tune }),
  }),

  async compare({ sources, settings }, common) {
    if (settings.priorArt && !sources.in)
      throw new InputError(
        'prior art needs files in the field "in", or a server started with --in',
      );
    const priorArt = settings.priorArt ? sources.in : undefined;
    const options = { ...common, ignore: sources.ignore, priorArt };
    const [a, b] = [numbered(sources.a, settings.tune), numbered(sources.b, settings.sourceTune)];
    const result = await compare(a, b, options);
    const report = () => reports.comparisonReport(result, options);
    return { result, report, csv: reports.comparisonCsv };
  },

  async scan({ sources, settings }, common) {
    const options = {
      ...common,
      in: sources.in!,
      ignore: sources.ignore,
      decisions: sources.decisions,
    };
    const queries = [numbered(sources.query, settings.tune)];
    const result = await scan(queries, options);
    const report = () => reports.scanReport(result, queries, options);
    return { result, report, csv: reports.scanCsv };
  },

  async find({ sources, settings: { pattern, tune } }, common) {
    if (!pattern === !sources.query)
      throw new InputError('send either the text "pattern" or a file in the field "query"');
    // Text from a request is never taken for a path.
    const options = { ...common, in: sources.in!, isText: !!pattern };
    const result = await find(pattern ?? numbered(sources.query, tune), options);
    const report = () => reports.findReport(result, options);
    return { result, report, csv: reports.findCsv };
  },

  async audit({ sources: { generated, train, human } }, common) {
    const options = { ...common, train: train!, human };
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

  async motifs({ sources, settings }, options) {
    const songs = [numbered(sources.source, settings.tune)];
    const result = await motifs(songs, options);
    const report = () => reports.motifsReport(result, songs, options);
    return { result, report, csv: reports.motifsCsv };
  },

  inspect: async (
    { sources, settings },
    { notices: _, title: _title, author: _author, ...options },
  ) => ({
    result: await inspect([numbered(sources.source, settings.tune)], options),
  }),
};

/** What `format=report` gives the web app: one run in every form that it shows or saves. */
export interface AppReply {
  readonly report: reports.Report;
  readonly result: unknown;
  readonly csv: string;
}

/** The body of the reply. */
export async function perform(
  job: Job,
  hooks: RunOptions & reports.ReportOptions,
): Promise<string> {
  const { command, settings, folder, threads } = job;
  const json = (value: unknown) =>
    JSON.stringify(value, (_, each) => (typeof each === "string" ? asSent(each, folder) : each));
  const {
    format = "json",
    pattern: _pattern,
    tune: _tune,
    sourceTune: _sourceTune,
    ...options
  } = settings;
  const described = await describedIn(job.sources.in, folder, { ...options, ...hooks });
  const { result, report, csv } = await COMMANDS[command](job, {
    ...options,
    threads,
    ...hooks,
    ...(described && { described }),
  });
  if (format === "json") return json(result);
  if (!(report && csv)) throw new InputError(`${command} gives only JSON`);
  const sent = <T>(value: T): T => JSON.parse(json(value));
  if (format === "csv") return csv(sent(result));
  const shown = sent(await report());
  if (format === "html") return reports.reportHtml(shown);
  const reply: AppReply = {
    report: withShortSources(shown),
    result: sent(result),
    csv: csv(sent(result)),
  };
  return JSON.stringify(reply);
}
