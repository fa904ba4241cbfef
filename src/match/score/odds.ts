// Two ways in which a pair of lines can be related, each with its own fitted weights: they share a
// passage, or they are versions of one tune. The log odds of the pair are those of either.

import { dot, logSum } from "../../base/arithmetic.ts";
import type { Overlay } from "../align/aligner.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { TERM } from "./evidence.ts";
import { sharedPassages } from "./shared-passage.ts";
import { weights } from "./weights.ts";
import { couldBeVersions, wholeTuneFeatures } from "./whole-tune.ts";

export interface Features {
  readonly passage: Float64Array;
  /** Only for two melodies that could be versions of one tune. */
  readonly version?: Float64Array;
}

/** Aligns two encoded lines at each overlay, and describes the best of what it finds. */
export function examine(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
): Features {
  const { features, best } = sharedPassages(query, source, overlays);
  if (!couldBeVersions(query, source)) return { passage: features };
  return { passage: features, version: wholeTuneFeatures(query, source, overlays, best) };
}

/**
 * The share of aligned pitches that must agree before any count: a little to rank one work above
 * another, and more to say that a likeness is beyond chance.
 */
const AGREEMENT = { toRank: 0.3, toClaim: 0.45 };
/** Each agreeing pitch beyond that can bear this many nats. */
const NATS_A_PITCH = 5;
/** Odds beyond that approach a ceiling this many nats higher, so they still rank. */
const HEADROOM = 2;

/** A rhythm in common, however long, is no borrowed melody: the pitches must bear the odds out. */
export function oddsOf(
  hypothesis: keyof Features,
  features: Float64Array,
  agreement = AGREEMENT.toClaim,
): number {
  const odds = dot(features, weights[hypothesis]);
  const equal = features[TERM.equal]!;
  const off =
    features[TERM.semitoneOff]! +
    features[TERM.toneOff]! +
    features[TERM.thirdOff]! +
    features[TERM.farOff]!;
  const borne =
    -1.5 +
    NATS_A_PITCH * Math.max(0, equal + features[TERM.offAsBefore]! - agreement * (equal + off));
  return odds <= borne ? odds : borne + (HEADROOM * (odds - borne)) / (HEADROOM + odds - borne);
}

export const forRanking: typeof oddsOf = (hypothesis, features) =>
  oddsOf(hypothesis, features, AGREEMENT.toRank);

export function logOdds({ passage, version }: Features, judge = oddsOf): number {
  const a = judge("passage", passage);
  const b = version ? judge("version", version) : -Infinity;
  return logSum(a, b);
}
