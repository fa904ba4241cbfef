// The rows of the table, and the paper's figures for them.
import type { GuardOptions } from "../../guard/index.ts";
import type { Mitigations } from "../../neural/composer/presets.ts";
import type { Sampling } from "../../neural/composer/sampling.ts";

/** The models that are trained, by file name. */
export const MODELS = {
  baseline: {},
  "label-smoothing": { labelSmoothing: 0.1 },
  transposition: { transpose: true },
  "weight-repeats": { weightRepeats: true },
} satisfies Record<string, Partial<Mitigations>>;

export type ModelName = keyof typeof MODELS;

/** Table 1's columns. */
export const COLUMNS = [
  "mean",
  "lowest10",
  "pplr",
  "morr",
  "f1Note",
  "f1PianoRoll",
  "groove",
  "chroma",
  "pitchRange",
] as const;

type PaperFigures = Record<(typeof COLUMNS)[number], number | null>;

export interface RowPlan {
  readonly name: string;
  /** Without one, the row is of the true bars. */
  readonly model?: ModelName;
  /** Default: greedy. */
  readonly sampling?: Sampling;
  readonly guard?: GuardOptions;
  readonly paper?: PaperFigures;
}

const paper = (...figures: (number | null)[]) =>
  Object.fromEntries(COLUMNS.map((column, i) => [column, figures[i]])) as PaperFigures;

const topK = (k: number): RowPlan => ({
  name: `Top-${k}`,
  model: "baseline",
  sampling: { temperature: 1, topK: k },
});

const guarded = (threshold: number, minNotes: number): RowPlan => ({
  name: `Guard ${threshold}, ${minNotes}+ notes`,
  model: "baseline",
  guard: { threshold, minNotes },
});

export const ROWS: readonly RowPlan[] = [
  { name: "Test data", paper: paper(0.665, 0.472, null, 0.906, 1, 1, 1, 1, 1) },
  {
    name: "Baseline",
    model: "baseline",
    paper: paper(0.59, 0.376, 0.759, 1.463, 0.191, 0.254, 0.787, 0.57, 0.882),
  },
  {
    name: "Label smoothing",
    model: "label-smoothing",
    paper: paper(0.588, 0.371, 0.763, 1.486, 0.194, 0.257, 0.795, 0.57, 0.884),
  },
  {
    name: "Transposition",
    model: "transposition",
    paper: paper(0.608, 0.405, 0.781, 1.182, 0.236, 0.299, 0.796, 0.594, 0.886),
  },
  // The paper does not give its K.
  { ...topK(5), paper: paper(0.657, 0.484, null, 1.262, 0.143, 0.212, 0.76, 0.552, 0.882) },
  { name: "Weight repeats", model: "weight-repeats" },
  guarded(0.8, 6),
];

/** Two ways to be as original as people. Each is climbed until its lowest tenth reaches theirs. */
export const LADDERS: Readonly<Record<"topK" | "guard", readonly RowPlan[]>> = {
  topK: [2, 3, 5, 10, 20].map(topK),
  guard: [0.8, 0.75, 0.7, 0.65, 0.6, 0.55, 0.5].map((threshold) => guarded(threshold, 6)),
};
