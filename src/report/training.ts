import type { TrainingSummary } from "../neural/train.ts";
import { count, plural, printable } from "./text.ts";

/** What any network's training did, as lines. */
export function trainingLines(summary: TrainingSummary): string[] {
  const { finished, steps, parameters, best, model, curves } = summary;
  const done = plural(steps, "step");
  return [
    finished
      ? `Trained ${count(parameters)} parameters for ${done}.`
      : `Stopped after ${done}. Run the same command to go on.`,
    ...(best
      ? [
          `The best validation loss, ${best.loss.toFixed(3)}, came at step ${count(best.step)}.`,
          `Model:        ${printable(model)}`,
          `Loss curves:  ${printable(curves)}`,
        ]
      : []),
  ];
}
