// Whether a model copies more than people do. Only copied passages can show that: thin bars lie near
// some training bar by chance, so low originality is no evidence.
import type { Random } from "../base/random.ts";
import { type Interval, intervalOf, resample } from "./estimate.ts";

/** What one set of pieces brings to the comparison. */
export interface Showing {
  readonly pieces: number;
  /** How many of them hold a copied passage. */
  readonly copying: number;
  /** Of all the pieces. */
  readonly bars: number;
}

export interface PassagesAgainstPeople {
  /** "unclear" when there are too few pieces to rule out a gap that matters. */
  readonly copies: "more" | "less" | "alike" | "unclear";
  /** The model's share minus the human set's. */
  readonly passageShare: Interval;
}

/** With fewer pieces than this, finding no copy says little. */
const LEAST_PIECES = 5;
/** "Alike" needs the interval to rule out that the model's share is this much higher than people's. */
const GAP_THAT_MATTERS = 0.02;
const SIGNIFICANT = 0.025;

/**
 * Whether `a` has too many of both sets' copied pieces for their rates to be equal. A longer piece
 * has more chances, at most in proportion to its length.
 */
function exceeds(a: Showing, b: Showing): boolean {
  const exposure = a.pieces * Math.max(a.bars / a.pieces / (b.bars / b.pieces) || 1, 1);
  const share = exposure / (exposure + b.pieces);
  const total = a.copying + b.copying;
  // The binomial's upper tail, from its far end.
  let [logTerm, tail] = [total * Math.log(share), 0];
  for (let k = total; k >= a.copying; k--) {
    tail += Math.exp(logTerm);
    logTerm += Math.log((k / (total - k + 1)) * ((1 - share) / share));
  }
  return tail <= SIGNIFICANT;
}

function resampledShares({ pieces, copying }: Showing, random: Random): number[] {
  const all = Array.from({ length: pieces }, (_, i) => +(i < copying));
  return resample(all, random, (drawn) => drawn.reduce((a, b) => a + b, 0) / pieces);
}

export function passagesAgainstPeople(
  model: Showing,
  human: Showing,
  random: Random,
): PassagesAgainstPeople {
  const theirs = resampledShares(human, random);
  const passageShare = intervalOf(
    resampledShares(model, random).map((share, i) => share - theirs[i]!),
  );
  const judged = (copies: PassagesAgainstPeople["copies"]) => ({ copies, passageShare });
  if (exceeds(model, human)) return judged("more");
  if (exceeds(human, model)) return judged("less");
  const hasMore = model.copying / model.pieces > human.copying / human.pieces;
  const isOpen =
    Math.min(model.pieces, human.pieces) < LEAST_PIECES ||
    (hasMore && passageShare[1] > GAP_THAT_MATTERS);
  return judged(isOpen ? "unclear" : "alike");
}
