// The paper's Figure 3, from which it reads that every backbone but SimpleCNN overfits.
import { mean } from "../../base/arithmetic.ts";
import type { Validation } from "../../neural/checkpoint.ts";
import { plot } from "../../neural/plot.ts";
import { BACKBONES } from "../../neural/siamese/presets.ts";
import type { TrainingSummary } from "../../neural/train.ts";
import { PAPER_BACKBONES } from "./paper.ts";

/** Means over the second half of a run: on held-out pairs, and on pairs that it has `seen`. */
export interface Overfitting {
  readonly loss: number;
  readonly accuracy: number;
  readonly seenLoss: number;
  readonly seenAccuracy: number;
  /** The highest of those held-out losses. */
  readonly worstLoss: number;
}

export function overfittingOf(history: readonly Validation[]): Overfitting {
  const late = (measure: string) => history.slice(history.length >> 1).map((at) => at[measure]!);
  return {
    loss: mean(late("loss")),
    accuracy: mean(late("accuracy")),
    seenLoss: mean(late("seenLoss")),
    seenAccuracy: mean(late("seenAccuracy")),
    worstLoss: Math.max(...late("loss")),
  };
}

/** The runs are in the order of `BACKBONES`. */
export function lossFigure(runs: readonly Pick<TrainingSummary, "history">[]): string {
  const chart = (title: string, measure: "trainingLoss" | "loss") => ({
    title,
    xLabel: "Step",
    yLabel: "Loss",
    curves: runs.map(({ history }, i) => ({
      name: PAPER_BACKBONES[BACKBONES[i]!].name,
      points: history.map((at) => [at.step, at[measure]] as const),
    })),
  });
  return plot([chart("(a) Training loss", "trainingLoss"), chart("(b) Validation loss", "loss")]);
}
