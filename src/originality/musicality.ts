// Whether a set of pieces is music or noise. Random notes are unlike every training bar, so they
// score as more original than people do. The first three measures are MusPy's (Dong et al. 2020).
import { mean, spread } from "../base/arithmetic.ts";
import { type Bars, countOf, setAt } from "./bars.ts";
import { type Estimate, estimateMean, type OfSong } from "./estimate.ts";
import { repetitionOf } from "./repetition.ts";

/** Means over the pieces. */
export interface Musicality {
  /** The largest share of a piece's notes that one major or minor scale holds. */
  readonly scaleConsistency: number;
  /** In bits: 3.58 if all twelve pitch classes are equally common. */
  readonly pitchClassEntropy: number;
  /** The share of a bar's steps at which it and the next agree on an onset. Null without two bars. */
  readonly grooveConsistency: number | null;
  /** Within stretches of 16 bars; see `repetitionOf`. Null if too few stretches can tell. */
  readonly repetition: Estimate | null;
  /** They repeat no more than random notes or an order-1 Markov chain. Null with `repetition`. */
  readonly noise: boolean | null;
}

/** Every natural minor scale has the notes of a major one. */
const MAJOR = [0, 2, 4, 5, 7, 9, 11];
/** Twelfths of a quarter in 4/4. */
const BAR_STEPS = 48;
const STRETCH_BARS = 16;
/** A larger set is measured on so many, evenly spaced. */
const MOST = { pieces: 1000, stretches: 200 };
const LEAST_STRETCHES = 5;
/** Noise has less repetition than this, and its interval ends below twice as much. */
const NOISE_REPETITION = 0.02;

function pitchClassShares({ notes }: Bars): number[] {
  const shares: number[] = new Array(12).fill(0);
  for (const note of notes) shares[(note & 127) % 12]! += 1 / notes.length;
  return shares;
}

const scaleConsistency = (shares: readonly number[]): number =>
  Math.max(...shares.map((_, root) => MAJOR.reduce((sum, d) => sum + shares[(root + d) % 12]!, 0)));

const entropy = (shares: readonly number[]): number =>
  shares.reduce((bits, share) => bits - (share && share * Math.log2(share)), 0);

/** From the first bar with notes to the last. Those between them that are empty count too. */
function grooveConsistency(bars: Bars): number[] {
  const [first, last] = [bars.numbers[0]!, bars.numbers.at(-1)!];
  const barWith: number[] = [];
  let changes = 0;
  for (const [i, bar] of bars.numbers.entries()) {
    for (const note of setAt(bars, i)) {
      const before = barWith[note >> 7];
      // An onset differs from the bars on both sides, until one of them is found to have it too.
      if (before !== bar) changes += +(bar > first) + +(bar < last) - 2 * +(before === bar - 1);
      barWith[note >> 7] = bar;
    }
  }
  return last > first ? [1 - changes / (Math.max(barWith.length, BAR_STEPS) * (last - first))] : [];
}

/** The notes of a piece, in equal stretches of about `STRETCH_BARS`. */
function stretchesOf(bars: Bars): Int32Array[] {
  const count = Math.max(Math.round(countOf(bars) / STRETCH_BARS), 1);
  const start = (i: number) => bars.starts[Math.round((i * countOf(bars)) / count)];
  return Array.from({ length: count }, (_, i) => bars.notes.subarray(start(i), start(i + 1)));
}

/** Undefined if no piece has a note. Excerpts that name one `song` may overlap, so they count as one. */
export function musicalityOf(set: readonly (Bars & Partial<OfSong>)[]): Musicality | undefined {
  const pieces = spread(set.filter(countOf), MOST.pieces);
  if (!pieces.length) return undefined;
  const shares = pieces.map(pitchClassShares);
  const grooves = pieces.flatMap(grooveConsistency);
  const all = pieces.flatMap((piece) =>
    stretchesOf(piece).map((notes) => ({ notes, song: piece.song })),
  );
  const stretches = spread(all, MOST.stretches).flatMap(({ notes, song }, i) => {
    const value = repetitionOf(notes.map((note) => note & 127));
    return value === undefined ? [] : [{ song: song ?? `stretch ${i}`, value }];
  });
  const independent = new Set(stretches.map(({ song }) => song)).size;
  const repetition =
    independent < LEAST_STRETCHES ? null : estimateMean(stretches, ({ value }) => value);
  return {
    scaleConsistency: mean(shares.map(scaleConsistency)),
    pitchClassEntropy: mean(shares.map(entropy)),
    grooveConsistency: grooves.length ? mean(grooves) : null,
    repetition,
    noise:
      repetition &&
      repetition.value < NOISE_REPETITION &&
      repetition.interval[1] < 2 * NOISE_REPETITION,
  };
}
