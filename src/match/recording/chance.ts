// How often an unrelated pair scores as high. The tail of chance scores is a generalised Pareto,
// whose place and scale follow from how well decoys fit the recording, and from the tune's length.
// bench/fit/recordings-chance.ts fits the table.
import { mean } from "../../base/arithmetic.ts";
import type { Similarity } from "../method.ts";
import { secondsIn, type Tune } from "../prepare/tune.ts";
import { scoreOf } from "../score/chance.ts";
import { bestAttempt } from "./attempts.ts";
import table from "./chance.table.json" with { type: "json" };
import type { Baseline } from "./listener.ts";
import type { Direction, PairKind } from "./side.ts";

const NOTHING: Similarity = { score: 0, chance: 1 };

export type ParetoTail = (typeof table)[PairKind];

/** What a pair's chance scores depend on. `size` is the log of the tune's seconds. */
export interface PairTraits extends Baseline {
  readonly size: number;
}

export const sizeOf = (steps: Uint8Array) => Math.log(secondsIn(steps) + 1);

export const pairTraitsOf = (directions: readonly Direction[]): PairTraits => ({
  usual: mean(directions.map(({ listener }) => listener.baseline.usual)),
  high: mean(directions.map(({ listener }) => listener.baseline.high)),
  size: mean(directions.map(({ melody }) => sizeOf(melody.tune.steps))),
});

/** The tail is placed where a tune of this size has this surprise: about the best of 400. */
const ANCHOR = { size: 4, surprise: 6 };
/** A longer tune has more places to fit, though not in proportion, since it repeats itself. */
const PER_SIZE = 0.7;

/** Minus the log of the chance of a score, where that is small. */
export function surpriseOf(
  tail: ParetoTail,
  score: number,
  { usual, high, size }: PairTraits,
): number {
  const place = tail.usual * usual + tail.high * high + tail.shift;
  const excess =
    (score - place) / (tail.scale + tail.growth * high) - PER_SIZE * (size - ANCHOR.size);
  return ANCHOR.surprise + (excess > 0 ? Math.log1p(tail.shape * excess) / tail.shape : excess);
}

/** The size of a decoy. */
const DECOY_SIZE = 2.8;

/**
 * By what factor a heard tune's pace alone raises its score in a recording. Quick notes fit any other
 * quick notes, and no decoy is quick. The tune played backwards is, so it shows by outdoing the best decoys.
 */
export function easeOf({ listener, melody }: Direction): number {
  if (!melody.listener) return 1;
  const { usual, high } = listener.baseline;
  const { score } = bestAttempt(listener, melody.tune.backwards());
  return 1 + Math.max(score - high - longerBy(melody.tune, high), 0) / (usual + 1);
}

const longerBy = ({ steps }: Tune, high: number) =>
  PER_SIZE *
  Math.max(sizeOf(steps) - DECOY_SIZE, 0) *
  (table.mixes.scale + table.mixes.growth * high);

/** The tail says too little of common scores. Below its anchor, the surprise falls to none at a decoy's usual score. */
function withCommonScores(tail: ParetoTail, score: number, odds: PairTraits): number {
  const below = ANCHOR.surprise - surpriseOf(tail, score, odds);
  if (below <= 0) return ANCHOR.surprise - below;
  const usual = ANCHOR.surprise - surpriseOf(tail, odds.usual, { ...odds, size: DECOY_SIZE });
  return ANCHOR.surprise - below * Math.max(ANCHOR.surprise / Math.max(usual, 1), 1);
}

/**
 * The tail is fitted on the works that the sweep lets through. For a voice it passes over middling
 * matches, which are commoner than that fit knows by the table's `unswept` nats. Those with this surprise it keeps.
 */
const ALL_SWEPT = 10;

function withUnswept(surprise: number): number {
  const share = Math.min(
    surprise / ANCHOR.surprise,
    (ALL_SWEPT - surprise) / (ALL_SWEPT - ANCHOR.surprise),
  );
  return surprise - table.unswept * Math.max(share, 0);
}

/**
 * A long tune can follow a long recording's chords for minutes, which the short decoys cannot show.
 * So from one length in seconds to the other, of the shorter of the two, the tail grows this much wider.
 */
const LONG = { from: 50, to: 180, wider: 0.8 };

function withLength(surprise: number, directions: readonly Direction[]): number {
  if (surprise <= ANCHOR.surprise) return surprise;
  const seconds = Math.min(
    ...directions.flatMap(({ listener, melody }) => [
      listener.recording.seconds,
      secondsIn(melody.tune.steps),
    ]),
  );
  const long = Math.min(
    Math.max(Math.log(seconds / LONG.from) / Math.log(LONG.to / LONG.from), 0),
    1,
  );
  return ANCHOR.surprise + (surprise - ANCHOR.surprise) / (1 + LONG.wider * long);
}

export function similarityOf(
  kind: PairKind,
  directions: readonly Direction[],
  scores: readonly number[],
): Similarity {
  if (!directions.length) return NOTHING;
  const common = withCommonScores(table[kind], mean(scores), pairTraitsOf(directions));
  const fitted = kind === "voiceInMix" ? common : withLength(common, directions);
  const surprise = kind === "voice" ? withUnswept(fitted) : fitted;
  return { score: scoreOf(surprise), chance: 1 / (1 + Math.exp(surprise)) };
}
