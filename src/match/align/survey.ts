// What two songs' outlines say of them, before either is encoded.
import { dot } from "../../base/arithmetic.ts";
import type { SurveyedLine } from "../prepare/encode.ts";
import { FIELD, RECORD } from "../prepare/fields.ts";
import type { Outline } from "../prepare/outline.ts";
import { SONG_TRAITS } from "../prepare/traits.ts";
import { keyAgreement, keyProfile } from "../score/vocabulary.ts";
import { pairings } from "./prefilter.ts";

export const SURVEY_FEATURES = [
  ...["best", "second", "ofMelodies", "speedChanged", "keyAgreement", "contour"],
  ...["queryNovelty", "sourceNovelty"],
  ...SONG_TRAITS.flatMap((name) => [`${name}Mean`, `${name}Apart`]),
];

function keyOf({ records, length }: SurveyedLine): number[] {
  const counts = [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
  for (let n = 0; n < length; n++) counts[records[n * RECORD + FIELD.pitchClass]!]!++;
  return keyProfile(counts);
}

/** One number for each of `SURVEY_FEATURES`. Neither song may be without lines. */
export function surveyOf(ours: Outline, theirs: Outline): number[] {
  const all = pairings(ours.lines, theirs.lines, 2);
  const melodies = all.find(({ query, source }) => query.line + source.line === 0) ?? all[0]!;
  const { query, source, candidates } = all[0]!;
  const { surveyScore, speed, shift } = candidates[0]!;
  const features = [
    surveyScore,
    candidates[1]!.surveyScore,
    melodies.candidates[0]!.surveyScore,
    Math.abs(speed),
    keyAgreement(keyOf(query), keyOf(source), shift),
    ours.contour && theirs.contour ? dot(ours.contour, theirs.contour) : Number.NaN,
    Math.log(query.novelty),
    Math.log(source.novelty),
  ];
  for (let i = 0; i < SONG_TRAITS.length; i++) {
    const [a, b] = [ours.traits[i]!, theirs.traits[i]!];
    features.push((a + b) / 2, Math.abs(a - b));
  }
  return features;
}
