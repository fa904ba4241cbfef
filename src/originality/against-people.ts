// Whether a model copies more than people do.
import { type Random, randomIndex } from "../base/random.ts";
import { type Interval, intervalOf } from "./estimate.ts";
import type { Point } from "./figures.ts";

/** What one set of pieces brings to the comparison. */
export interface Showing {
  readonly resampled: readonly Point[];
  readonly pieces: number;
  /** How many of them hold a copied passage: a long run of copied bars, or a `strong` melodic match. */
  readonly copying: number;
}

export interface AgainstPeople {
  /** "unclear" when there are too few pieces to rule out a gap that matters. */
  readonly copies: "more" | "less" | "alike" | "unclear";
  /** The model's figure minus the human set's. */
  readonly mean: Interval;
  readonly lowest10: Interval;
  readonly passageShare: Interval;
}

/** With fewer pieces than this, resampling them understates the noise. */
const LEAST_PIECES = 5;

/** "Alike" needs the intervals to rule out that the model is this much worse than people. */
const GAP_THAT_MATTERS = { lowest10: 0.15, passageShare: 0.02 };

function resampledShare({ pieces, copying }: Showing, random: Random): number {
  let drawn = 0;
  for (let n = 0; copying && n < pieces; n++) drawn += +(randomIndex(random, pieces) < copying);
  return drawn / pieces;
}

/**
 * Originality alone cannot tell: in a melody's small bars even people's lowest tenth is 0, and a few
 * copied pieces hardly move a mean. So whole passages are counted too.
 */
export function againstPeople(model: Showing, human: Showing, random: Random): AgainstPeople {
  const difference = (name: "mean" | "lowest10") =>
    intervalOf(model.resampled.map((point, i) => point[name] - human.resampled[i]![name]));
  const [mean, lowest10] = [difference("mean"), difference("lowest10")];
  const passageShare = intervalOf(
    model.resampled.map(() => resampledShare(model, random) - resampledShare(human, random)),
  );
  const judged = (copies: AgainstPeople["copies"]) => ({ copies, mean, lowest10, passageShare });
  if (Math.min(model.pieces, human.pieces) < LEAST_PIECES) return judged("unclear");
  if (mean[1] < 0 || lowest10[1] < 0 || passageShare[0] > 0) return judged("more");
  const morePassages = model.copying / model.pieces > human.copying / human.pieces;
  if (morePassages && passageShare[1] > GAP_THAT_MATTERS.passageShare) return judged("unclear");
  if (mean[0] > 0 && lowest10[0] > 0) return judged("less");
  return judged(lowest10[0] < -GAP_THAT_MATTERS.lowest10 ? "unclear" : "alike");
}
