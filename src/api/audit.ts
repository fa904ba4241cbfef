import type { AuditOptions } from "../commands/audit/index.ts";
import type { Audit } from "../commands/audit/result.ts";
import { AUDIT } from "./accepted.ts";
import { check } from "./options.ts";

export type { Audit, AuditOptions };

/** Measures how much generated music copies its training set, bar by bar. */
export async function audit(generated: readonly string[], options: AuditOptions): Promise<Audit> {
  check({ generated, train: options?.train }, options, AUDIT);
  return (await import("../commands/audit/index.ts")).audit(generated, options);
}
