// The hypothesis that two melodies are versions of one tune: loosely alike, but all the way along.
import { once } from "../../base/once.ts";
import { aligner, type Overlay, type Path } from "../align/aligner.ts";
import { retimed, steered } from "../align/speed.ts";
import type { EncodedLine, SurveyedLine } from "../prepare/encode.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "../prepare/fields.ts";
import { pitchClass, TICKS } from "../prepare/quantise.ts";
import { FORMULA_WEIGHT } from "../prepare/stock.ts";
import { isShortTune } from "../prepare/traits.ts";
import { addTerms, bestStretch, TERMS, termsOf } from "./evidence.ts";
import { addPairFeatures } from "./pair-features.ts";
import type { AlignedPassage } from "./shared-passage.ts";
import { cosines, keyAgreement, type Vocabulary, vocabularyOf } from "./vocabulary.ts";
import { FEATURES, weights } from "./weights.ts";

/** Each pair of notes is paid this many nats, so that the path runs from end to end. */
const BONUS = 2;
/** How many overlays are tried beside the natural one. */
const OVERLAYS = 2;

export const couldBeVersions = (query: SurveyedLine, source: SurveyedLine): boolean =>
  isShortTune(query) && isShortTune(source);

const vocabulary = once(vocabularyOf);

/** Semitones between the middles of two tunes' ranges once shifted, octaves aside. */
function centresApart(query: Vocabulary, source: Vocabulary, shift: number): number {
  const above = pitchClass(query.centre - source.centre - shift);
  return Math.min(above, 12 - above);
}

/** The overlay that puts the two tunes in one key, range and pace. */
function naturalOverlay(query: Vocabulary, source: Vocabulary): Overlay {
  let shift = 0;
  for (let other = 0, best = -Infinity; other < 12; other++) {
    const fit =
      keyAgreement(query.classes, source.classes, other) - 0.1 * centresApart(query, source, other);
    if (fit > best) [shift, best] = [other, fit];
  }
  const slower = query.pace - source.pace;
  return { shift, speed: Math.abs(slower) < 2.5 ? 0 : 4 * Math.sign(slower) };
}

/** The best path from end to end, among the first few overlays and the natural one. */
export function wholeTunePath(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
): Path {
  const [ours, theirs] = [vocabulary(query), vocabulary(source)];
  const paths: Path[] = [];
  for (const overlay of [naturalOverlay(ours, theirs), ...overlays]) {
    if (
      paths.length > OVERLAYS ||
      paths.some(({ shift, speed }) => shift === overlay.shift && speed === overlay.speed)
    )
      continue;
    paths.push(aligner().align(query, source, overlay, -BONUS));
  }
  const worth = (path: Path) => steered(path) - centresApart(ours, theirs, path.shift);
  return retimed(
    query,
    source,
    paths.reduce((a, b) => (worth(b) > worth(a) ? b : a)),
    -BONUS,
  );
}

/** A formula in both makes no two tunes' outlines alike. */
const eitherIsFree = (query: EncodedLine, i: number, source: EncodedLine, j: number) =>
  query.traits[i * TRAITS + TRAIT.weight]! > FORMULA_WEIGHT ||
  source.traits[j * TRAITS + TRAIT.weight]! > FORMULA_WEIGHT;

/** The correlation of the aligned pitches, and how far the path strays from an even pace. */
function shapeOf(
  query: EncodedLine,
  source: EncodedLine,
  path: Path,
): [drift: number, outline: number] {
  const [ours, theirs] = [vocabulary(query), vocabulary(source)];
  let drift = 0;
  let product = 0;
  for (const [k, i] of path.query.entries()) {
    const j = path.source[k]!;
    drift += Math.abs((i + 0.5) / query.length - (j + 0.5) / source.length);
    if (!eitherIsFree(query, i, source, j)) continue;
    product +=
      (query.traits[i * TRAITS + TRAIT.pitch]! - ours.centre) *
      (source.traits[j * TRAITS + TRAIT.pitch]! - theirs.centre);
  }
  return [drift / path.query.length, product / (path.query.length * ours.spread * theirs.spread)];
}

/**
 * With one tune simply laid over the other, as most of the path lays it: the share of pairs that
 * are then in step, the correlation of the pitches that sound together, and how often they are equal.
 */
function laidOver(query: EncodedLine, source: EncodedLine, path: Path): number[] {
  const [ours, theirs] = [vocabulary(query), vocabulary(source)];
  const stretch = 2 ** (path.speed / 4);
  const ourTime = (i: number) => query.traits[i * TRAITS + TRAIT.time]!;
  const theirTime = (j: number) => source.traits[j * TRAITS + TRAIT.time]! * stretch;
  const lags = Float32Array.from(
    path.query,
    (i, k) => ourTime(i) - theirTime(path.source[k]!),
  ).sort();
  const lag = lags[lags.length >> 1]!;
  let product = 0;
  let equal = 0;
  for (let i = 0, j = 0; i < query.length && j < source.length; ) {
    const lead = ourTime(i) - lag - theirTime(j);
    const [a, b] = [lead > 1 ? i - 1 : i, lead < -1 ? j - 1 : j];
    const onsets = +(lead <= 1) + +(lead >= -1);
    if (lead <= 1) i++;
    if (lead >= -1) j++;
    if (a < 0 || b < 0 || !eitherIsFree(query, a, source, b)) continue;
    const [ourPitch, theirPitch] = [
      query.traits[a * TRAITS + TRAIT.pitch]!,
      source.traits[b * TRAITS + TRAIT.pitch]!,
    ];
    product += onsets * (ourPitch - ours.centre) * (theirPitch - theirs.centre);
    if (pitchClass(ourPitch - theirPitch) === path.shift) equal += onsets;
  }
  const notes = query.length + source.length;
  const inStep = lags.filter((each) => Math.abs(each - lag) <= TICKS / 2).length;
  return [inStep / lags.length, product / (notes * ours.spread * theirs.spread), equal / notes];
}

export function wholeTuneFeatures(
  query: EncodedLine,
  source: EncodedLine,
  overlays: readonly Overlay[],
  passage: AlignedPassage,
): Float64Array | undefined {
  const path = wholeTunePath(query, source, [passage.path, ...overlays]);
  const pairs = path.query.length;
  if (!pairs) return undefined;
  const features = new Float64Array(FEATURES.version.length);
  const terms = termsOf(query, source, path, true);
  addTerms(features, terms, 0, pairs);
  // The notes of a tune are far from independent, so its evidence grows as the root of its length.
  const scale = Math.sqrt(40 / Math.max(20, (query.length + source.length) / 2));
  for (let term = 0; term < TERMS; term++) features[term]! *= scale;

  const [ours, theirs] = [vocabulary(query), vocabulary(source)];
  const shares = [
    (path.query.at(-1)! - path.query[0]! + 1) / query.length,
    (path.source.at(-1)! - path.source[0]! + 1) / source.length,
  ];
  const lastClass = ({ records, length }: EncodedLine) =>
    records[(length - 1) * RECORD + FIELD.pitchClass]!;
  const similarities = cosines(ours, theirs);
  const size = Math.sqrt(Math.min(query.novelty, source.novelty));
  features.set(
    [
      Math.max(...shares) - 1,
      Math.min(...shares) - 1,
      Math.log1p(path.query[0]! + path.source[0]!),
      Math.log1p(query.length + source.length - 2 - path.query.at(-1)! - path.source.at(-1)!),
      ...shapeOf(query, source, path),
      keyAgreement(ours.classes, theirs.classes, path.shift) - 1,
      +(lastClass(query) === (lastClass(source) + path.shift) % 12),
      centresApart(ours, theirs, path.shift),
      Math.abs(Math.log(ours.spread / theirs.spread)),
      Math.abs(Math.log(query.length / source.length)),
      bestStretch(terms, pairs, weights.passage).nats,
      passage.nats,
      ...laidOver(query, source, path),
      ...similarities,
      ...similarities.map((cosine) => cosine * size),
    ],
    addPairFeatures(features, query, source, path),
  );
  return features;
}
