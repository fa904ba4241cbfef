import type { RecordingAudit } from "../commands/audit/recordings.ts";
import type { Audit } from "../commands/audit/result.ts";
import { AUDIT } from "./accepted.ts";
import { type AuditOptions, type InMemory, named } from "./in-memory.ts";
import { check } from "./options.ts";

export type { Audit, AuditOptions, InMemory };

/** Finds the passages that generated music copies from its training set, and how original its bars are. */
export async function audit(
  pieces: readonly (string | InMemory)[],
  given: AuditOptions,
): Promise<Audit | RecordingAudit> {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  return (await import("../commands/audit/recordings.ts")).auditAny(generated, options);
}
