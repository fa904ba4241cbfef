// The library's public names. Each is in docs/library.md, and once released it has to keep working.
export type { BarFigures, BarRow, SetFigures } from "../catalogue/audit/result.ts";
export type { InspectedLine, InspectedPart } from "../catalogue/inspection.ts";
export type { Motifs, RecurringPhrase } from "../catalogue/motifs.ts";
export type { Progress, RunOptions, Skipped } from "../catalogue/run.ts";
export type { Hit, Scan } from "../catalogue/scan.ts";
export type { Metadata } from "../catalogue/sources.ts";
export * from "../core.ts";
export type { GeneratedPiece } from "../neural/composer/generate.ts";
export type { PerplexityOptions } from "../neural/composer/perplexity.ts";
export type { Figures, Interval } from "../originality/figures.ts";
export type { Copy, Run as CopiedRun } from "../originality/summary.ts";
export { type Audit, type AuditOptions, audit } from "./audit.ts";
export * from "./catalogue.ts";
export {
  type BarPerplexity,
  barPerplexities,
  barQuality,
  type ComposerTraining,
  type CopiedBar,
  type CopiedPhrase,
  type Estimate,
  type GenerateOptions,
  type Generation,
  type Guard,
  type GuardOptions,
  generate,
  loadGuard,
  type MotifsOptions as ReproduceMotifsOptions,
  type MotifsTable as ReproducedMotifs,
  perplexityRatio,
  type Quality,
  reproduceMotifs,
  type StepNote,
  type TrainComposerOptions,
  trainComposer,
} from "./composer.ts";
export { type Disguised, type DisguiseOptions, disguise } from "./disguise.ts";
export { type Inspection, type InspectOptions, inspect, inspectEach } from "./inspect.ts";
export { type CompareOptions, compare, type MethodName, type ScanOptions, scan } from "./match.ts";
export { motifs } from "./motifs.ts";
export * from "./reports/index.ts";
export {
  type MpdsOptions as ReproduceMpdsOptions,
  type MpdsResult as ReproducedMpds,
  reproduceMpds,
  type SiameseSummary as SiameseTraining,
  type TrainSiameseOptions,
  trainSiamese,
} from "./siamese.ts";
