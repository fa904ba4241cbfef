// Results as pages and tables. A report takes a result, and the arguments that gave it.

import type { Audit, RecordingAudit } from "../commands/audit/result.ts";
import * as duplicates from "../report/html/build/duplicates.ts";
import * as found from "../report/html/build/found.ts";
import * as matches from "../report/html/build/matches.ts";
import * as originality from "../report/html/build/originality.ts";
import { withIndexedNames } from "../report/html/build/places.ts";
import type { ReportOptions } from "../report/html/build/provenance.ts";
import { recordingAuditReport } from "../report/html/build/recording-audit.ts";
import * as scanned from "../report/html/build/scans.ts";
import type { AuditReport, ScanReport } from "../report/html/model.ts";
import { AUDIT, COMPARE, DEDUPE, FIND, MOTIFS, SCAN } from "./accepted.ts";
import { type AuditOptions, type InMemory, named } from "./in-memory.ts";
import { check } from "./options.ts";

export { auditCsv, comparisonCsv, dedupeCsv, findCsv, motifsCsv, scanCsv } from "../report/csv.ts";
export { reportHtml } from "../report/html/build/html.ts";
export type { ComparisonReportOptions } from "../report/html/build/matches.ts";
export type { ReportOptions } from "../report/html/build/provenance.ts";
export type { Report } from "../report/html/model.ts";

/** The evidence for a comparison. */
export const comparisonReport: typeof matches.comparisonReport = async (result, options) => {
  check({}, options, COMPARE);
  return withIndexedNames(await matches.comparisonReport(result, options), options);
};

/** The evidence for a scan. */
export const scanReport: typeof scanned.scanReport = async (scans, queries, options) => {
  check({ queries, in: options?.in }, options, SCAN);
  return withIndexedNames(await scanned.scanReport(scans, queries, options), options);
};

/** The songs that have a figure. */
export const findReport: typeof found.findReport = async (result, options) => {
  check({ in: options?.in }, options, FIND);
  return withIndexedNames(await found.findReport(result, options), options);
};

/** The evidence for an audit. */
export async function auditReport(
  result: Audit | RecordingAudit,
  pieces: readonly (string | InMemory)[],
  given: AuditOptions & ReportOptions,
): Promise<AuditReport | ScanReport> {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  const report =
    "needsBars" in result
      ? recordingAuditReport(result, generated, options)
      : originality.auditReport(result, generated, options);
  return withIndexedNames(await report, options);
}

/** The structure of each song. */
export const motifsReport: typeof originality.motifsReport = async (results, sources, options) => {
  check({ sources }, options, MOTIFS);
  return withIndexedNames(await originality.motifsReport(results, sources, options), options);
};

/** The groups of versions. */
export const dedupeReport: typeof duplicates.dedupeReport = async (result, sources, options) => {
  check({ sources }, options, DEDUPE);
  return withIndexedNames(await duplicates.dedupeReport(result, sources, options), options);
};
