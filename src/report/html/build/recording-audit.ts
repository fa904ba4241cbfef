import type { AuditOptions } from "../../../commands/audit/index.ts";
import type { RecordingAudit } from "../../../commands/audit/result.ts";
import { auditScope, auditVerdict } from "../../audit.ts";
import { plural } from "../../text.ts";
import type { ScanReport } from "../model.ts";
import { scanReport } from "./matches.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";

/** Each copied piece is shown as a scan that found its source. */
export async function recordingAuditReport(
  result: RecordingAudit,
  generated: readonly string[],
  options: AuditOptions & ReportOptions,
): Promise<ScanReport> {
  const { train, human, notices = [] } = options;
  const shown = result.scans.length
    ? await scanReport(result.scans, generated, { ...options, top: Infinity, in: train })
    : undefined;
  return {
    kind: "scan",
    title: `Audit of ${plural(result.pieces, "generated piece")}`,
    finding: auditVerdict(result),
    notices: [...notices, auditScope(result).join(" ")],
    scans: shown?.scans ?? [],
    provenance: await provenanceOf(
      {},
      { Generated: generated, Training: train, Human: human },
      options,
    ),
  };
}
