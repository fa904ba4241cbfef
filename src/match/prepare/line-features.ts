// Everything that is worked out once about a line, whatever it is then compared with.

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

/** An open hash table, kept between calls, of note numbers plus 1 with each one's hash beside it. */
let slots = new Int32Array(0);

/** For each note, where the `span` codes that lead to it first occur. */
export function firstOccurrences(codes: readonly number[], span: number): number[] {
  const size = 8 << Math.ceil(Math.log2(codes.length || 1));
  if (slots.length < size) slots = new Int32Array(size);
  slots.fill(0, 0, size);
  const first: number[] = [];
  let rolling = 0;
  let power = 1;
  for (let i = 0; i < span; i++) power = Math.imul(power, 0x01000193);
  for (let i = 0; i < codes.length; i++) {
    rolling = (Math.imul(rolling, 0x01000193) + codes[i]!) | 0;
    if (i >= span) rolling = (rolling - Math.imul(power, codes[i - span]!)) | 0;
    let slot = (rolling ^ (rolling >>> 15)) & (size - 2);
    while (slots[slot] && slots[slot + 1] !== rolling) slot = (slot + 2) & (size - 1);
    slots[slot] ||= i + 1;
    slots[slot + 1] = rolling;
    first.push(slots[slot]! - 1);
  }
  return first;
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
