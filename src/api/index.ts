// The library's public names. Each is in docs/library.md, and once released it has to keep working.

export type { Provenance, Unchecked } from "../base/account.ts";
export type { Progress, RunOptions, Skipped } from "../base/run.ts";
export type { Metadata } from "../catalogue/collection.ts";
export type {
  CopiedPassage,
  CopiedPiece,
  CopiedPiece as CopiedMelody,
} from "../commands/audit/passages.ts";
export type {
  BarFigures,
  BarRow,
  Copy,
  RecordingAudit,
  Run as CopiedRun,
  SetFigures,
} from "../commands/audit/result.ts";
export type { CompareOptions, Comparison } from "../commands/compare.ts";
export type { Disguised, DisguiseOptions } from "../commands/disguise.ts";
export type { FindOptions, Found } from "../commands/find/index.ts";
export type { FigureHit } from "../commands/find/task.ts";
export type { GeneratedPiece } from "../commands/generate.ts";
export type { InspectedLine, InspectedPart } from "../commands/inspect/describe.ts";
export type { MethodName } from "../commands/method.ts";
export type { Motifs, MotifsOptions, RecurringPhrase } from "../commands/motifs.ts";
export type { PriorArtSearch, PriorWork, SharedStretch } from "../commands/prior-art.ts";
export type { Hit, Scan, ScanOptions } from "../commands/scan.ts";
export type { SiameseSummary as SiameseTraining } from "../commands/train.ts";
export * from "../core.ts";
export type { PerplexityOptions } from "../neural/composer/perplexity.ts";
export type { Interval } from "../originality/estimate.ts";
export type { Figures } from "../originality/figures.ts";
export type { Holder } from "../search/commonness.ts";
export { type Audit, type AuditOptions, audit, type InMemory } from "./audit.ts";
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
export { type Inspection, type InspectOptions, inspect, inspectEach } from "./inspect.ts";
export { compare, find, scan } from "./match.ts";
export { motifs } from "./motifs.ts";
export * from "./reports.ts";
export {
  disguise,
  type MpdsOptions as ReproduceMpdsOptions,
  type MpdsResult as ReproducedMpds,
  reproduceMpds,
  type TrainSiameseOptions,
  trainSiamese,
} from "./siamese.ts";
