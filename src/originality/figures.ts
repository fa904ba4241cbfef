// The paper's figures over a set of scored bars, with intervals from resampling whole pieces.

import type { Random } from "../base/random.ts";
import { type Interval, intervalOf, resample } from "./estimate.ts";
import { TAU } from "./repeats.ts";

/** One generated bar, beside its nearest training bar. */
export interface ScoredBar {
  /** Which generated piece, counted from 0. */
  readonly piece: number;
  readonly bar: number;
  readonly notes: number;
  /** 1 − J. */
  readonly originality: number;
  /** The share of motifs among the training bars that tie as nearest. */
  readonly motifShare: number;
  /** Absent when no training bar shares a note with it. */
  readonly source?: {
    readonly work: number;
    readonly bar: number;
    readonly repeats: number;
    readonly shape: number;
  };
  /** Semitones: the generated bar minus the source. */
  readonly shift: number;
}

export const isCopied = ({ originality }: ScoredBar): boolean => originality <= 1 - TAU + 1e-9;

export interface Point {
  /** Orig_avg. */
  readonly mean: number;
  /** Orig_10%. */
  readonly lowest10: number;
  /** Null when the training set has no motif. */
  readonly morr: number | null;
}

export interface Figures extends Point {
  readonly intervals: {
    readonly mean: Interval;
    readonly lowest10: Interval;
    readonly morr: Interval | null;
  };
  /** How many bars fall in each twentieth of originality, from 0. */
  readonly histogram: number[];
  /** By r of the nearest training bar; the last entry holds that r and all above it. */
  readonly byRepeats: {
    readonly repeats: number;
    readonly bars: number;
    readonly mean: number;
    readonly copied: number;
  }[];
}

const BINS = 20;
const MOST_REPEATS = 10;

/** The figures as a function of how many times each piece is counted. */
function weighted(
  bars: readonly ScoredBar[],
  pieces: number,
  motifBase: number,
): (weights: Int32Array) => Point {
  const sizes = new Float64Array(pieces);
  const sums = new Float64Array(pieces);
  // For each value of originality, its bars by piece: the piece, how many, their motif shares' sum.
  const byValue = new Map<number, number[]>();
  for (const { piece, originality, motifShare } of bars) {
    sizes[piece]!++;
    sums[piece]! += originality;
    const cells = byValue.get(originality) ?? [];
    if (!cells.length) byValue.set(originality, cells);
    if (cells.at(-3) !== piece) cells.push(piece, 0, 0);
    cells[cells.length - 2]!++;
    cells[cells.length - 1]! += motifShare;
  }
  const levels = [...byValue]
    .sort((a, b) => a[0] - b[0])
    .map(([value, cells]) => ({ value, cells: Float64Array.from(cells) }));
  return (weights) => {
    let count = 0;
    let sum = 0;
    for (let piece = 0; piece < pieces; piece++) {
      count += weights[piece]! * sizes[piece]!;
      sum += weights[piece]! * sums[piece]!;
    }
    const tenth = Math.max(1, Math.floor(count / 10));
    let lowest = 0;
    let motifs = 0;
    // Bars that tie at the edge of the tenth share its last places, so their order does not matter.
    for (let level = 0, left = tenth; left > 0 && level < levels.length; level++) {
      const { value, cells } = levels[level]!;
      let held = 0;
      let shares = 0;
      for (let at = 0; at < cells.length; at += 3) {
        held += weights[cells[at]!]! * cells[at + 1]!;
        shares += weights[cells[at]!]! * cells[at + 2]!;
      }
      const taken = Math.min(held, left);
      lowest += taken * value;
      if (held) motifs += (shares * taken) / held;
      left -= taken;
    }
    return {
      mean: sum / count,
      lowest10: lowest / tenth,
      morr: motifBase ? motifs / tenth / motifBase : null,
    };
  };
}

/** `bars` is not empty, and in order of piece. `motifBase` is the share of motifs in the training set. */
export function figuresOf(
  bars: readonly ScoredBar[],
  motifBase: number,
  random: Random,
): { figures: Figures; resampled: Point[] } {
  const present = [...new Set(bars.map(({ piece }) => piece))];
  const weights = new Int32Array(present.at(-1)! + 1).fill(1);
  const measure = weighted(bars, weights.length, motifBase);
  const point = measure(weights);
  const resampled = resample(present, random, (pieces) => {
    weights.fill(0);
    for (const piece of pieces) weights[piece]!++;
    return measure(weights);
  });
  const interval = (name: keyof Point) => intervalOf(resampled.map((each) => each[name] ?? 0));

  const histogram: number[] = new Array(BINS).fill(0);
  const groups = Array.from({ length: MOST_REPEATS }, (_, i) => ({
    repeats: i + 1,
    bars: 0,
    sum: 0,
    copies: 0,
  }));
  for (const bar of bars) {
    histogram[Math.min(Math.floor(bar.originality * BINS + 1e-9), BINS - 1)]!++;
    const group = bar.source && groups[Math.min(bar.source.repeats, MOST_REPEATS) - 1];
    if (!group) continue;
    group.bars++;
    group.sum += bar.originality;
    group.copies += +isCopied(bar);
  }
  const figures = {
    ...point,
    intervals: {
      mean: interval("mean"),
      lowest10: interval("lowest10"),
      morr: motifBase ? interval("morr") : null,
    },
    histogram,
    byRepeats: groups
      .filter((group) => group.bars)
      .map(({ repeats, bars, sum, copies }) => ({
        repeats,
        bars,
        mean: sum / bars,
        copied: copies / bars,
      })),
  };
  return { figures, resampled };
}
