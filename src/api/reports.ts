export { auditCsv, comparisonCsv, dedupeCsv, motifsCsv, scanCsv } from "../report/csv.ts";
export { dedupeReport } from "../report/html/build/duplicates.ts";
export { reportHtml } from "../report/html/build/html.ts";
export {
  type ComparisonReportOptions,
  comparisonReport,
  scanReport,
} from "../report/html/build/matches.ts";
export { auditReport, motifsReport } from "../report/html/build/originality.ts";
export type { ReportOptions } from "../report/html/build/provenance.ts";
export type { Report } from "../report/html/model.ts";
