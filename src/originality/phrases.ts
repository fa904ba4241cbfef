// Motifs of any length: the paper's PPLr and MORr, with a melody's recurring phrases in place of
// recurring bars. A bar takes the r of the phrase that it lies in.
import { mean, median } from "../base/arithmetic.ts";
import { groupBy } from "../base/group.ts";
import { seededRandom } from "../base/random.ts";
import type { Estimate } from "./estimate.ts";
import { figuresOf, type ScoredBar } from "./figures.ts";
import { MOTIF_REPEATS } from "./repeats.ts";

/** By bar number: how often the phrase there is stated, or 1 outside any. Bars without melody lack it. */
export type PhraseRepeats = ReadonlyMap<number, number>;

interface Phrase {
  /** By the places of their notes in the melody. */
  readonly statements: readonly { readonly first: number; readonly last: number }[];
}

/** A note counts its most often stated phrase, and a bar the middle one of its notes. */
export function phraseRepeatsOf(
  barOfNote: readonly number[],
  phrases: readonly Phrase[],
): PhraseRepeats {
  const stated = barOfNote.map(() => 1);
  for (const { statements } of phrases) {
    for (const { first, last } of statements) {
      for (let i = first; i <= last; i++) stated[i] = Math.max(stated[i]!, statements.length);
    }
  }
  const bars = groupBy(barOfNote.keys(), (i) => barOfNote[i]!);
  return new Map(Array.from(bars, ([bar, notes]) => [bar, median(notes.map((i) => stated[i]!))!]));
}

/**
 * MORr, where a training bar is a motif if its phrase is stated five times or more. `works` has every
 * bar of each training work, in the order that `source.work` counts. Null without such a bar.
 */
export function phraseMorr(
  bars: readonly ScoredBar[],
  works: readonly {
    readonly bars: ReadonlyMap<number, unknown>;
    readonly phrases: PhraseRepeats;
  }[],
): Estimate | null {
  const isMotif = (work: number, bar: number) =>
    +((works[work]!.phrases.get(bar) ?? 0) >= MOTIF_REPEATS);
  const base = mean(works.flatMap((work, i) => [...work.bars.keys()].map((b) => isMotif(i, b))));
  if (!base || !bars.length) return null;
  const byPhrase = bars.map((bar) => ({
    ...bar,
    motifShare: bar.source ? isMotif(bar.source.work, bar.source.bar) : base,
  }));
  const { morr, intervals } = figuresOf(byPhrase, base, seededRandom(1)).figures;
  return { value: morr!, interval: intervals.morr! };
}
