// Results as pages and tables. A report takes a result, and the arguments that gave it.

import type { AnyAudit } from "../commands/audit/result.ts";
import * as audited from "../report/html/build/audit.ts";
import * as duplicates from "../report/html/build/duplicates.ts";
import * as found from "../report/html/build/found.ts";
import * as matches from "../report/html/build/matches.ts";
import * as motifs from "../report/html/build/motifs.ts";
import { withIndexedNames } from "../report/html/build/places.ts";
import type { ReportOptions } from "../report/html/build/provenance.ts";
import * as scanned from "../report/html/build/scans.ts";
import type { AuditReport } from "../report/html/model.ts";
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
  result: AnyAudit | readonly AnyAudit[],
  pieces: readonly (string | InMemory)[],
  given: AuditOptions & ReportOptions,
): Promise<AuditReport> {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  return withIndexedNames(await audited.auditReport([result].flat(), generated, options), options);
}

/** The structure of each song. */
export const motifsReport: typeof motifs.motifsReport = async (results, sources, options) => {
  check({ sources }, options, MOTIFS);
  return withIndexedNames(await motifs.motifsReport(results, sources, options), options);
};

/** The groups of versions. */
export const dedupeReport: typeof duplicates.dedupeReport = async (result, sources, options) => {
  check({ sources }, options, DEDUPE);
  return withIndexedNames(await duplicates.dedupeReport(result, sources, options), options);
};
