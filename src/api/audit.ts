import { audit as auditBars, type AuditOptions as BarOptions } from "../catalogue/audit/index.ts";
import type { Audit as BarAudit } from "../catalogue/audit/result.ts";
import type { ModelMeasures } from "../report/model-measures.ts";
import { AUDIT_RULES, check } from "./options.ts";

export interface AuditOptions extends BarOptions {
  /** A SOURCE of the true continuations, each named as the generated piece that it goes with. */
  readonly reference?: string;
  /** A CSV file with the columns work, bar and perplexity, from the model itself. */
  readonly perplexity?: string;
}

export type Audit = BarAudit & ModelMeasures;

/** Measures how much generated music copies its training set, bar by bar. */
export async function audit(generated: readonly string[], given: AuditOptions): Promise<Audit> {
  check({ generated, train: given?.train }, given, AUDIT_RULES);
  // A pipe gives its bytes once, and the training set may be read twice.
  const options = { pipes: new Map(), ...given };
  // These come first, so that a mistake in their files is reported before the long search.
  const perplexity = options.perplexity
    ? await (await import("../experiments/motifs/reported.ts")).ratioFromFile(
        options.perplexity,
        options,
      )
    : undefined;
  const quality = options.reference
    ? await (await import("../experiments/motifs/reference.ts")).scoreAgainstReference(
        generated,
        options.reference,
        options,
      )
    : undefined;
  return { ...(await auditBars(generated, options)), quality, perplexity };
}
