export { comparisonCsv, scanCsv } from "../../report/csv.ts";
export type { Report } from "../../report/html/model.ts";
export { reportHtml } from "./html.ts";
export { type ComparisonReportOptions, comparisonReport, scanReport } from "./matches.ts";
export type { ReportOptions } from "./provenance.ts";
