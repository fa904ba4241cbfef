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

/** The mean perplexity of bars with r ≥ 5 ÷ that of bars with r = 1. Null without both kinds. */
export const perplexityRatio = (bars: readonly BarPerplexity[]): Estimate | null =>
  estimate(
    bars,
    ({ repeats, perplexity }) => {
      const [motif, lone] = [+(repeats >= MOTIF_REPEATS), +(repeats === 1)];
      return [motif * perplexity, motif, lone * perplexity, lone];
    },
    ([motifSum, motifs, loneSum, lones]) => motifSum! / motifs! / (loneSum! / lones!),
  );
