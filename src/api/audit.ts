import type { AnyAudit, Audit } from "../commands/audit/result.ts";
import { AUDIT } from "./accepted.ts";
import { type AuditOptions, type InMemory, named } from "./in-memory.ts";
import { check } from "./options.ts";

export type { Audit, AuditOptions, InMemory };

/**
 * Finds the passages that generated music copies from its training set, and how original its bars are.
 * Where one side is all recordings there are no bars, so a caller who may pass such names `RecordingAudit`.
 * With `each`, it gives a result for each of `pieces`.
 */
export async function audit<Result extends AnyAudit = Audit>(
  pieces: readonly (string | InMemory)[],
  given: AuditOptions & { readonly each: true },
): Promise<Result[]>;
export async function audit<Result extends AnyAudit = Audit>(
  pieces: readonly (string | InMemory)[],
  given: AuditOptions,
): Promise<Result>;
export async function audit(pieces: readonly (string | InMemory)[], given: AuditOptions) {
  const [generated, options] = named(pieces, given);
  check({ generated, train: options.train }, options, AUDIT);
  const results = await (await import("../commands/audit/index.ts")).audit(generated, options);
  return options.each ? results : results[0];
}
