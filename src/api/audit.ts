import type { Audit, RecordingAudit } from "../commands/audit/result.ts";
import { AUDIT } from "./accepted.ts";
import { type AuditOptions, type InMemory, named } from "./in-memory.ts";
import { check } from "./options.ts";

export type { Audit, AuditOptions, InMemory };

/**
 * Finds the passages that generated music copies from its training set, and how original its bars are.
 * Where one side is all recordings there are no bars, so a caller who may pass such names `RecordingAudit`.
 */
export async function audit<Result extends Audit | RecordingAudit = Audit>(
  pieces: readonly (string | InMemory)[],
  given: AuditOptions,
): Promise<Result> {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  const { audit } = await import("../commands/audit/index.ts");
  return (await audit(generated, options)) as Result;
}
