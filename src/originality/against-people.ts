// Whether a model copies more than people do. Only copied passages can show that: thin bars lie near
// some training bar by chance, so low originality is no evidence.
import type { Interval } from "./estimate.ts";

/** What one set of pieces brings to the comparison. */
export interface Showing {
  readonly pieces: number;
  /** For each of them that holds a copied passage, how many of its bars are copied. */
  readonly copied: readonly number[];
  readonly barsPerPiece: number;
}

export interface PassagesAgainstPeople {
  /** "unclear" when a gap that matters can be neither shown nor ruled out. */
  readonly copies: "more" | "less" | "alike" | "unclear";
  /** The model's share minus the human set's. */
  readonly passageShare: Interval;
  /** Where too few pieces leave it unclear: about how many more would settle it, at these rates. */
  readonly needed?: { readonly generated: number; readonly human: number };
}

/** With fewer pieces than this, finding no copy says little. */
const LEAST_PIECES = 5;
/** "Alike" needs the interval to rule out that the model's share is this much higher than people's. */
const GAP_THAT_MATTERS = 0.02;
const SIGNIFICANT = 0.025;
/** The normal deviate of that tail. */
const Z = 1.96;
/** No more pieces than this are asked for. */
const MOST_NEEDED = 5000;

const sum = (values: readonly number[]) => values.reduce((a, b) => a + b, 0);

/** The root lets a whole song outweigh a few short likenesses, and yet not a great many. */
const weightsOf = ({ copied }: Showing) =>
  copied.map((bars) => Math.max(Math.round(2 * Math.sqrt(bars)), 1));

/**
 * Whether `a` has too much of both sets' copying for their rates to be equal: an exact test, in
 * which each copied piece falls to either set by its size. A longer piece has more chances, at most
 * in proportion to its length.
 */
function exceeds(a: Showing, b: Showing): boolean {
  const exposure = a.pieces * Math.max(a.barsPerPiece / b.barsPerPiece || 1, 1);
  const toB = b.pieces / (exposure + b.pieces);
  const weights = [a, b].flatMap(weightsOf);
  const ofB = sum(weightsOf(b));
  const deviation = Math.sqrt(toB * (1 - toB) * sum(weights.map((weight) => weight ** 2)));
  // No tail within one deviation is that thin, and large sets would be slow to sum.
  if (toB * sum(weights) - ofB <= deviation) return false;
  // The chance that `b` gets each weight, up to what it has.
  const chances = new Float64Array(ofB + 1).fill(1, 0, 1);
  for (const weight of weights)
    for (let at = ofB; at >= 0; at--)
      chances[at] = (1 - toB) * chances[at]! + (at < weight ? 0 : toB * chances[at - weight]!);
  return chances.reduce((a, b) => a + b) <= SIGNIFICANT;
}

const shareOf = ({ copied, pieces }: Showing) => copied.length / pieces || 0;

/** Wilson's interval of a set's share of pieces with a copied passage. */
export function shareInterval(count: number, pieces: number): Interval {
  const half = Z * Math.sqrt((count * (1 - count / pieces) || 0) + Z ** 2 / 4);
  const end = (side: number) => (count + Z ** 2 / 2 + side * half) / (pieces + Z ** 2);
  return [Math.max(end(-1), 0), Math.min(end(1), 1)];
}

/** Newcombe's interval of the difference. */
function gapBetween(model: Showing, human: Showing): Interval {
  const [ours, theirs] = [model, human].map((set) =>
    shareInterval(set.copied.length, set.pieces).map((end) => end - shareOf(set)),
  ) as [number[], number[]];
  const gap = shareOf(model) - shareOf(human);
  return [gap - Math.hypot(ours[0]!, theirs[1]!), gap + Math.hypot(ours[1]!, theirs[0]!)];
}

function verdictOf(model: Showing, human: Showing): PassagesAgainstPeople["copies"] {
  if (exceeds(model, human)) return "more";
  const hasMore =
    shareOf(model) > shareOf(human) ||
    sum(weightsOf(model)) / model.pieces > sum(weightsOf(human)) / human.pieces;
  if (!hasMore && exceeds(human, model)) return "less";
  const isOpen =
    Math.min(model.pieces, human.pieces) < LEAST_PIECES ||
    (hasMore && gapBetween(model, human)[1] > GAP_THAT_MATTERS);
  return isOpen ? "unclear" : "alike";
}

/** A set with so many more pieces, which copy as those it has do. */
function grown(set: Showing, more: number): Showing {
  const sorted = set.copied.toSorted((a, b) => a - b);
  const length = Math.round(shareOf(set) * (set.pieces + more));
  const copied = Array.from(
    { length },
    (_, i) => sorted[Math.floor(((i + 0.5) * sorted.length) / length)]!,
  );
  return { ...set, pieces: set.pieces + more, copied };
}

/** The fewest in all. Of equal numbers, generated pieces are the easier to get. */
function neededBy(model: Showing, human: Showing): PassagesAgainstPeople["needed"] {
  const [ours, theirs] = [model, human].map(({ pieces }) => Math.max(LEAST_PIECES - pieces, 0));
  // Steps of a tenth or so, which leave round numbers.
  for (let more = 0; more <= MOST_NEEDED; more += 10 ** Math.max(String(more >> 1).length - 1, 0)) {
    for (const generated of [more, 0, more >> 1]) {
      const needed = { generated: ours! + generated, human: theirs! + more - generated };
      if (verdictOf(grown(model, needed.generated), grown(human, needed.human)) !== "unclear")
        return needed;
    }
  }
}

export function passagesAgainstPeople(model: Showing, human: Showing): PassagesAgainstPeople {
  const copies = verdictOf(model, human);
  return {
    copies,
    passageShare: gapBetween(model, human),
    needed: copies === "unclear" ? neededBy(model, human) : undefined,
  };
}
