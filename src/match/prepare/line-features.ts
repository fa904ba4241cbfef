// Everything that is worked out once about a line, whatever it is then compared with.

import { firstOccurrences } from "../../base/ngrams.ts";
import { scramble } from "../../base/random.ts";
import type { Grid } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";
import { gapClass, type QuantisedLine, quantise } from "./quantise.ts";
import { type Rarity, rarityOf } from "./rarity.ts";

/** Steps in an n-gram. */
export const NGRAM_STEPS = 4;

export interface LineFeatures {
  readonly quantised: QuantisedLine;
  readonly rarity: Rarity;
  /** A code for each note's interval and gap. */
  readonly steps: number[];
  /** For each note, where the n-gram that ends on it is first played, and where its rhythm is. */
  readonly ngrams: number[];
  readonly rhythms: number[];
}

/** Scoring a pair, explaining it and finding its phrases all describe the same few lines in turn. */
const RECENT_LINES = 32;
const recent = new Map<Notes, LineFeatures & { grid: Grid }>();

export function lineFeatures(notes: Notes, grid: Grid): LineFeatures {
  const known = recent.get(notes);
  if (known?.grid === grid) return known;
  const quantised = quantise(notes, grid);
  const { pitch, time } = quantised;
  const gaps = quantised.length ? [1] : [];
  const steps = [...gaps];
  for (let i = 1; i < quantised.length; i++) {
    gaps.push(scramble(2 + gapClass(time[i]! - time[i - 1]!)) >> 2);
    steps.push(scramble(gaps[i]! + pitch[i]! - pitch[i - 1]!) >> 2);
  }
  const [ngrams, rhythms] = [
    firstOccurrences(steps, NGRAM_STEPS),
    firstOccurrences(gaps, NGRAM_STEPS),
  ];
  const features = { grid, quantised, rarity: rarityOf(quantised), steps, ngrams, rhythms };
  if (recent.size === RECENT_LINES) recent.delete(recent.keys().next().value!);
  recent.set(notes, features);
  return features;
}
