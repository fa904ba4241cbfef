// Two ways in which a pair of lines can be related, each with its own fitted weights: they share a
// passage, or they are versions of one tune. The log odds of the pair are those of either. A small
// network corrects both for what a sum cannot say, such as how little a rhythm means in some styles.
import { dot, logSum } from "../../base/arithmetic.ts";
import { Perceptron } from "../../base/perceptron.ts";
import type { Overlay } from "../align/aligner.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import fitted from "./correction.table.json" with { type: "json" };
import { TERM } from "./evidence.ts";
import { type Found, passageFeatures, sharedPassages } from "./shared-passage.ts";
import { SURROUNDINGS, surroundingsOf } from "./surroundings.ts";
import { FEATURES, weights } from "./weights.ts";
import { couldBeVersions, wholeTuneFeatures } from "./whole-tune.ts";

export interface Features {
  readonly passage: Float64Array;
  /** Only for two melodies that could be versions of one tune. */
  readonly version?: Float64Array;
  readonly surroundings: readonly number[];
  /** How many pairs of notes the passage has. */
  readonly pairs: number;
}

/** Aligns two encoded lines at each overlay, and describes the best of what it finds. */
export function examine(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
): Features {
  const { features, best } = sharedPassages(query, source, overlays);
  return {
    passage: features,
    version: couldBeVersions(query, source)
      ? wholeTuneFeatures(query, source, overlays, best)
      : undefined,
    surroundings: surroundingsOf(query, source, best),
    pairs: best.end - best.first,
  };
}

/** The features of one passage on its own. */
export const examinePassage = (
  query: EncodedLine,
  source: EncodedLine,
  found: Found,
): Features => ({
  passage: passageFeatures(query, source, found),
  surroundings: surroundingsOf(query, source, found),
  pairs: found.end - found.first,
});

export const CORRECTION_INPUTS = [
  ...FEATURES.passage.map((name) => `passage.${name}`),
  ...FEATURES.version.map((name) => `version.${name}`),
  ...SURROUNDINGS,
  ...["hasVersion", "passageSum", "versionSum"],
];

/** The weighted sum of each hypothesis's features. */
export const sumsOf = ({ passage, version }: Features): [passage: number, version: number] => [
  dot(passage, weights.passage),
  version ? dot(version, weights.version) : -Infinity,
];

const inputs = new Float64Array(CORRECTION_INPUTS.length);

/** Valid until the next call. */
export function correctionInputs(
  features: Features,
  passageSum: number,
  versionSum: number,
): Float64Array {
  const { passage, version, surroundings } = features;
  inputs.fill(NaN).set(passage);
  if (version) inputs.set(version, passage.length);
  let at = passage.length + FEATURES.version.length;
  for (const value of surroundings) inputs[at++] = value;
  inputs[at++] = +!!version;
  inputs[at++] = Math.tanh(passageSum / 10);
  if (version) inputs[at] = Math.tanh(versionSum / 10);
  return inputs;
}

/** The share of aligned pitches that must agree before any count. */
const AGREEMENT = 0.4;
/** Each agreeing pitch beyond that can bear this many nats. */
const NATS_A_PITCH = 5;
/** Odds beyond that approach a ceiling this many nats higher, so they still rank. */
const HEADROOM = 2;

/** A rhythm in common, however long, is no borrowed melody: the pitches must bear the odds out. */
function borneOut(odds: number, features: Float64Array): number {
  const equal = features[TERM.equal]!;
  const off =
    features[TERM.semitoneOff]! +
    features[TERM.toneOff]! +
    features[TERM.thirdOff]! +
    features[TERM.farOff]!;
  const borne =
    -1.5 +
    NATS_A_PITCH * Math.max(0, equal + features[TERM.offAsBefore]! - AGREEMENT * (equal + off));
  return odds <= borne ? odds : borne + (HEADROOM * (odds - borne)) / (HEADROOM + odds - borne);
}

/** A handful of odd notes can be rare without being a passage. Each pair short of this many costs. */
const SHORTEST = { pairs: 8, natsAPair: 1.5 };

/** In nats. */
export interface Odds {
  readonly either: number;
  readonly passage: number;
}

/** The network may take any amount away, but add only this many nats: evidence must come from notes. */
export const MOST_ADDED = 3;
export const bounded = (output: number): number => MOST_ADDED - logSum(MOST_ADDED - output, 0);

let correction: Perceptron | undefined;

export function logOdds(features: Features): Odds {
  correction ??= new Perceptron(fitted, CORRECTION_INPUTS);
  const [passageSum, versionSum] = sumsOf(features);
  const shift = bounded(correction.run(correctionInputs(features, passageSum, versionSum))[0]!);
  const lacking = Math.max(SHORTEST.pairs - features.pairs, 0);
  const passage = borneOut(passageSum + shift, features.passage) - SHORTEST.natsAPair * lacking;
  const version = features.version ? borneOut(versionSum + shift, features.version) : -Infinity;
  return { either: logSum(passage, version), passage };
}
