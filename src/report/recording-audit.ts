import type { RecordingAudit } from "../commands/audit/recordings.ts";
import { auditVerdict } from "./audit.ts";
import { table } from "./table.ts";
import { plural } from "./text.ts";
import { bars, expectText, shift } from "./words.ts";

/** What was measured against what, in sentences. */
export const recordingAuditScope = ({
  pieces,
  training,
  tuneless,
  unreadable,
}: RecordingAudit): string[] => [
  `The melodies of ${plural(pieces, "piece")}, against ${plural(training.works, "training work")}. Samples, timbre and rap are not heard.`,
  ...(tuneless ? [`No tune is heard in ${plural(tuneless, "piece")}.`] : []),
  ...(unreadable ? [`${plural(unreadable, "file")} could not be read.`] : []),
  "Originality (sameKey and anyKey), MORr and the closest bars need written bars, which recordings lack.",
];

export function recordingAuditText(result: RecordingAudit): string {
  const rows = result.copiedPieces.map((copy) => [
    copy.work,
    bars(copy.place),
    copy.source,
    bars(copy.sourcePlace),
    shift(copy),
    expectText(copy.expect),
  ]);
  const head = ["Piece", "Where", "Source", "Where", "The piece has it", "Expect"];
  return [
    [auditVerdict(result), ...recordingAuditScope(result)].join("\n"),
    ...(rows.length ? [`Copied melodies\n${table([head, ...rows], "lllllr")}`] : []),
  ].join("\n\n");
}
