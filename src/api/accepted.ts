// The options that each function takes. The types keep every list whole.

import type { RunOptions } from "../base/run.ts";
import type { AuditOptions } from "../commands/audit/options.ts";
import type { DedupeOptions } from "../commands/dedupe/index.ts";
import type { DisguiseOptions } from "../commands/disguise.ts";
import type { FindOptions } from "../commands/find/index.ts";
import type { GenerateOptions } from "../commands/generate.ts";
import type { IndexOptions } from "../commands/index/index.ts";
import type { InspectOptions } from "../commands/inspect/index.ts";
import type { MotifsOptions } from "../commands/motifs.ts";
import type { ScanOptions } from "../commands/scan.ts";
import type { TrainSiameseOptions } from "../commands/train.ts";
import type { WorkerOptions } from "../commands/worker.ts";
import type { MotifsOptions as ReproduceMotifsOptions } from "../experiments/motifs/index.ts";
import type { MpdsOptions } from "../experiments/mpd-s/reproduce.ts";
import type { GuardOptions, LoadGuardOptions } from "../guard/index.ts";
import type { PerplexityOptions } from "../neural/composer/perplexity.ts";
import type { TrainComposerOptions } from "../neural/composer/train.ts";
import type { ComparisonReportOptions } from "../report/html/build/matches.ts";
import type { ReportOptions } from "../report/html/build/provenance.ts";
import {
  type Accepted,
  AUDIT_RULES,
  anySources,
  flag,
  GENERATE_RULES,
  RULES,
  type Rule,
  SIAMESE_PRESET,
} from "./options.ts";

const rules = <Name extends keyof typeof RULES>(...names: Name[]) =>
  Object.fromEntries<Rule>(names.map((name) => [name, RULES[name]])) as Record<Name, Rule>;

const RUN: Accepted<RunOptions> = rules(
  "barlines",
  "column",
  "threads",
  "onProgress",
  "onSkip",
  "onNotice",
  "pipes",
);

/** A run and its report may be given one object, so the run takes the report's options too. */
const REPORTED: Accepted<RunOptions & ReportOptions> = {
  ...RUN,
  ...rules("notices", "title", "author"),
  // The server sets it, from a sheet that was uploaded.
  ...rules("described"),
};

const MATCHING = { ...REPORTED, ...rules("method", "model", "bars", "time", "part", "ignore") };
const QUEUED = rules("queue", "queueTimeout");
const TRAINING = {
  ...RUN,
  ...rules("out", "overwrite", "signal", "preset", "steps", "seed", "device"),
};

export const COMPARE: Accepted<ComparisonReportOptions> = {
  ...MATCHING,
  ...rules("sourceBars", "sourceTime", "sourcePart", "priorArt", "before"),
  in: anySources,
};

export const SCAN: Accepted<ScanOptions> = {
  ...MATCHING,
  ...QUEUED,
  ...rules("in", "top", "all", "exhaustive", "before", "decisions", "brief"),
};

export const FIND: Accepted<FindOptions> = {
  ...REPORTED,
  ...rules("in", "isText", "rhythm", "chords", "before", "bars", "time", "part"),
};

export const AUDIT: Accepted<AuditOptions> = {
  ...REPORTED,
  ...QUEUED,
  ...rules("train", "human", "promptBars", "keys", "candidates", "grid", "perBar", "seed"),
  ...rules("promptSeconds", "each", "allowUnchecked", "reference", "perplexity"),
  top: AUDIT_RULES.top,
};

export const MOTIFS: Accepted<MotifsOptions> = { ...REPORTED, ...rules("part") };

export const INDEX: Accepted<IndexOptions> = {
  ...RUN,
  ...rules("to", "metadata", "join", "method", "model"),
};

export const REMOVE = { ...RUN, ...rules("from") };

export const DEDUPE: Accepted<DedupeOptions> = {
  ...REPORTED,
  ...rules("against", "split", "out", "overwrite", "seed"),
};

export const WORKER: Accepted<WorkerOptions> = rules("queue", "in", "threads", "onNotice");

export const INSPECT: Accepted<InspectOptions> = {
  ...RUN,
  ...rules("part", "melodyOut", "images", "overwrite"),
};

export const DISGUISE: Accepted<DisguiseOptions> = {
  ...RUN,
  ...rules("out", "generators", "strength", "transpose", "part", "seed", "overwrite"),
};

const GUARD: Accepted<GuardOptions & RunOptions> = {
  ...RUN,
  ...rules("threshold", "minNotes"),
};

export const LOAD_GUARD: Accepted<LoadGuardOptions> = { ...GUARD, ...rules("grid") };

export const GENERATE: Accepted<GenerateOptions> = {
  ...GUARD,
  ...rules("out", "model", "prompt", "count", "seed", "avoid", "temperature", "topK"),
  bars: GENERATE_RULES.bars,
  promptBars: GENERATE_RULES.promptBars,
};

export const PERPLEXITY: Accepted<PerplexityOptions> = { ...RUN, ...rules("model") };

export const TRAIN_SIAMESE: Accepted<TrainSiameseOptions> = {
  ...TRAINING,
  ...rules("backbone"),
  preset: SIAMESE_PRESET,
};

export const TRAIN_COMPOSER: Accepted<TrainComposerOptions> = {
  ...TRAINING,
  ...rules("labelSmoothing", "weightRepeats"),
  transpose: flag,
};

export const REPRODUCE_MPDS: Accepted<MpdsOptions> = {
  ...TRAINING,
  ...rules("data", "test"),
  preset: SIAMESE_PRESET,
};

export const REPRODUCE_MOTIFS: Accepted<ReproduceMotifsOptions> = {
  ...TRAINING,
  ...rules("data", "models"),
};

export const SERVE = {
  ...rules("port", "host", "token", "maxUpload", "maxRequests", "threads"),
  in: anySources,
};
