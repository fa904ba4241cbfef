import type { AuditOptions } from "../../../commands/audit/index.ts";
import type { RecordingAudit } from "../../../commands/audit/result.ts";
import { auditScope, auditVerdict } from "../../audit.ts";
import { plural } from "../../text.ts";
import type { ScanReport } from "../model.ts";
import { provenanceOf, type ReportOptions } from "./provenance.ts";
import { shownScans } from "./scans.ts";

/** Each copied piece is shown as a scan that found its source. */
export async function recordingAuditReport(
  result: RecordingAudit,
  generated: readonly string[],
  options: AuditOptions & ReportOptions,
): Promise<ScanReport> {
  const { train, human, notices = [] } = options;
  const shown = result.scans.length
    ? await shownScans(result.scans, generated, { ...options, top: Infinity, in: train })
    : [];
  return {
    kind: "scan",
    title: `Audit of ${plural(result.pieces, "generated piece")}`,
    finding: auditVerdict(result),
    notices: [...notices, auditScope(result).join(" ")],
    scans: shown,
    provenance: await provenanceOf(
      {},
      { Generated: generated, Training: train, Human: human },
      options,
    ),
  };
}
