export { auditCsv, comparisonCsv, dedupeCsv, motifsCsv, scanCsv } from "../../report/csv.ts";
export type { Report } from "../../report/html/model.ts";
export { dedupeReport } from "./duplicates.ts";
export { reportHtml } from "./html.ts";
export { type ComparisonReportOptions, comparisonReport, scanReport } from "./matches.ts";
export { auditReport, motifsReport } from "./originality.ts";
export type { ReportOptions } from "./provenance.ts";
