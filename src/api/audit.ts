import type { RecordingAudit } from "../commands/audit/recordings.ts";
import type { Audit } from "../commands/audit/result.ts";
import { AUDIT } from "./accepted.ts";
import { type AuditOptions, type InMemory, named } from "./in-memory.ts";
import { check } from "./options.ts";

export type { Audit, AuditOptions, InMemory };

/**
 * Finds the passages that generated music copies from its training set, and how original its bars are.
 * Recordings give a `RecordingAudit`, so a caller who passes any names that type.
 */
export async function audit<Result extends Audit | RecordingAudit = Audit>(
  pieces: readonly (string | InMemory)[],
  given: AuditOptions,
): Promise<Result> {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  const { auditAny } = await import("../commands/audit/recordings.ts");
  return (await auditAny(generated, options)) as Result;
}
