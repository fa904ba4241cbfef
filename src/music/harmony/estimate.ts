// Major and minor chords from an arrangement's notes. Each beat scores each chord, by weights that are
// the same in every key, and the best path through the beats pays for each change.
import type { Quarters } from "../notes.ts";
import type { Song } from "../song.ts";
import { type Beat, beatsOf, FEATURES, featuresOf } from "./beats.ts";
import fitted from "./estimate.table.json" with { type: "json" };

/** A chord's number is its root's pitch class, plus 12 if it is minor. */
export const CHORDS = 24;

export interface ChordModel {
  /** For major and then for minor: a weight for each feature, counted from the root, and a bias. */
  readonly weights: ArrayLike<number>;
  /** In nats, by a beat's weakness. */
  readonly changeCosts: readonly number[];
}

export function scoreChords(
  features: Float32Array,
  beat: number,
  weights: ArrayLike<number>,
  into: Float64Array,
): void {
  for (let chord = 0; chord < CHORDS; chord++)
    into[chord] = weights[chord < 12 ? FEATURES : 2 * FEATURES + 1]!;
  for (let f = 0; f < FEATURES; f++) {
    const value = features[FEATURES * beat + f]!;
    if (!value) continue;
    const profile = f - (f % 12);
    for (let root = 0; root < 12; root++) {
      const weight = profile + ((f + 12 - root) % 12);
      into[root]! += value * weights[weight]!;
      into[12 + root]! += value * weights[FEATURES + 1 + weight]!;
    }
  }
}

/** Each beat's chord. */
export function bestPath(
  beats: readonly Beat[],
  features: Float32Array,
  model: ChordModel,
): number[] {
  const [scores, totals] = [new Float64Array(CHORDS), new Float64Array(CHORDS)];
  const cameFrom = new Uint8Array(CHORDS * beats.length);
  const leader = () => totals.indexOf(Math.max(...totals));
  for (const [b, { weakness }] of beats.entries()) {
    scoreChords(features, b, model.weights, scores);
    const best = leader();
    const changed = totals[best]! - model.changeCosts[weakness]!;
    for (let chord = 0; chord < CHORDS; chord++) {
      cameFrom[CHORDS * b + chord] = totals[chord]! >= changed ? chord : best;
      totals[chord] = Math.max(totals[chord]!, changed) + scores[chord]!;
    }
  }
  const path = [leader()];
  for (let b = beats.length - 1; b > 0; b--) path.push(cameFrom[CHORDS * b + path.at(-1)!]!);
  return path.reverse();
}

/** Where the chord changes in the bars with these indices. */
export function estimateChords(
  song: Song,
  firstBar: number,
  lastBar: number,
): { time: Quarters; chord: number }[] {
  const beats = beatsOf(song, firstBar, lastBar);
  if (!beats.length) return [];
  const features = featuresOf(song, beats);
  const path = bestPath(beats, features, fitted);
  return beats
    .map(({ from }, b) => ({ time: from, chord: path[b]! }))
    .filter(({ chord }, b, all) => !b || chord !== all[b - 1]!.chord);
}
