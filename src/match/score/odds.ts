// Two ways in which a pair of lines can be related, each with its own fitted weights: they share a
// passage, or they are versions of one tune. The log odds of the pair are those of either. A small
// network shifts both for what a sum cannot say, such as how little a rhythm means in some styles,
// and the pitches that agree set a ceiling on each. bench/fit/odds.ts fits all three together.
import { dot, logSum } from "../../base/arithmetic.ts";
import { Perceptron } from "../../base/perceptron.ts";
import type { Overlay } from "../align/aligner.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { TERM } from "./evidence.ts";
import { type AlignedPassage, passageFeatures, sharedPassages } from "./shared-passage.ts";
import fitted from "./shift.table.json" with { type: "json" };
import { LEAST_PITCHES } from "./significance.ts";
import { SURROUNDINGS, surroundingsOf } from "./surroundings.ts";
import { FEATURES, weights } from "./weights.ts";
import { couldBeVersions, wholeTuneFeatures } from "./whole-tune.ts";

export interface Features {
  readonly passage: Float64Array;
  /** Only for two melodies that could be versions of one tune. */
  readonly version?: Float64Array;
  readonly surroundings: readonly number[];
  /** How many of the passage's pitches agree. */
  readonly equalPitches: number;
}

/** The features of one passage on its own. */
export const examinePassage = (
  query: EncodedLine,
  source: EncodedLine,
  found: AlignedPassage,
  passage = passageFeatures(query, source, found),
): Features => ({
  passage,
  surroundings: surroundingsOf(query, source, found),
  equalPitches: found.equalPitches,
});

/** Aligns two encoded lines at each overlay, and describes the best of what it finds. */
export function examine(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
): Features {
  const { features, best } = sharedPassages(query, source, overlays);
  return {
    ...examinePassage(query, source, best, features),
    version: couldBeVersions(query, source)
      ? wholeTuneFeatures(query, source, overlays, best)
      : undefined,
  };
}

export const SHIFT_INPUTS = [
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

const inputs = new Float64Array(SHIFT_INPUTS.length);

/** Valid until the next call. */
export function shiftInputs(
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

/** The network may take any amount away, but add only this many nats: evidence must come from notes. */
export const MOST_ADDED = 3;

/** The lesser of two numbers, rounded off where they meet. */
export const softLeast = (a: number, b: number): number => -logSum(-a, -b);

/** One number for each of `FEATURES.ceiling`, from the terms of a hypothesis. */
export const ceilingInputs = (terms: Float64Array): number[] => [
  1,
  terms[TERM.equal]! + terms[TERM.offAsBefore]!,
  terms[TERM.semitoneOff]! + terms[TERM.toneOff]! + terms[TERM.thirdOff]! + terms[TERM.farOff]!,
];

/** The most log odds that its pitches bear out: a rhythm in common, however long, is no borrowed melody. */
export const ceilingOf = (terms: Float64Array): number =>
  logSum(dot(ceilingInputs(terms), weights.ceiling), 0);

/** In nats. */
export interface Odds {
  readonly either: number;
  readonly passage: number;
}

export function oddsWith(network: Perceptron, features: Features): Odds {
  const [passageSum, versionSum] = sumsOf(features);
  const output = network.run(shiftInputs(features, passageSum, versionSum))[0]!;
  const shift = softLeast(output, MOST_ADDED);
  const passage =
    features.equalPitches < LEAST_PITCHES
      ? -Infinity
      : softLeast(passageSum + shift, ceilingOf(features.passage));
  if (!features.version) return { either: passage, passage };
  const version = softLeast(versionSum + shift, ceilingOf(features.version));
  return { either: logSum(passage, version), passage };
}

let network: Perceptron | undefined;

export function logOdds(features: Features): Odds {
  network ??= new Perceptron(fitted, SHIFT_INPUTS);
  return oddsWith(network, features);
}
