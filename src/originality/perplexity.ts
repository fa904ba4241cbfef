// PPLr: whether a model finds a song's motifs more predictable than the bars that it plays once.
import { type Estimate, estimate, type OfSong } from "./estimate.ts";
import { MOTIF_REPEATS } from "./repeats.ts";

export interface BarPerplexity extends OfSong {
  readonly bar: number;
  /** r: how often the song plays this bar. */
  readonly repeats: number;
  /** e to the mean cross-entropy of the bar's tokens. */
  readonly perplexity: number;
}

/** With the r of its melody's phrase, if it has melody. */
export interface PhrasePerplexity extends BarPerplexity {
  readonly phraseRepeats?: number;
}

/** The terms of one PPLr: the sum and the count of motifs, and then of what is played once. */
function termsOf(perplexity: number, repeats = 0): number[] {
  const [motif, lone] = [+(repeats >= MOTIF_REPEATS), +(repeats === 1)];
  return [motif * perplexity, motif, lone * perplexity, lone];
}

const ratioOf = ([motifSum, motifs, loneSum, lones]: readonly number[]): number =>
  motifSum! / motifs! / (loneSum! / lones!);

/** The mean perplexity of bars with r ≥ 5 ÷ that of bars with r = 1. Null without both kinds. */
export const perplexityRatio = (bars: readonly BarPerplexity[]): Estimate | null =>
  estimate(bars, (bar) => termsOf(bar.perplexity, bar.repeats), ratioOf);

/** The same by the r of each bar's phrase. */
export const phrasePerplexityRatio = (bars: readonly PhrasePerplexity[]): Estimate | null =>
  estimate(bars, (bar) => termsOf(bar.perplexity, bar.phraseRepeats), ratioOf);

/**
 * PPLr on unseen songs minus PPLr on training songs. A repeat is easy to predict in any song, so only
 * this gap is memory.
 */
export interface Memory {
  readonly bars: Estimate | null;
  readonly phrases: Estimate | null;
  /** `phrases` minus `bars`, resampled together. */
  readonly difference: Estimate | null;
}

export function memoryOf(
  training: readonly PhrasePerplexity[],
  unseen: readonly PhrasePerplexity[],
): Memory {
  const all = [training, unseen].flatMap((bars, side) => bars.map((bar) => ({ ...bar, side })));
  const terms = ({ side, perplexity, repeats, phraseRepeats }: (typeof all)[number]) =>
    [repeats, phraseRepeats].flatMap((r) =>
      [0, 1].flatMap((s) => termsOf(perplexity, s === side ? r : 0)),
    );
  const gap = (sums: number[], at: number) => ratioOf(sums.slice(at + 4)) - ratioOf(sums.slice(at));
  return {
    bars: estimate(all, terms, (sums) => gap(sums, 0)),
    phrases: estimate(all, terms, (sums) => gap(sums, 8)),
    difference: estimate(all, terms, (sums) => gap(sums, 8) - gap(sums, 0)),
  };
}
