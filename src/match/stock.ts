import { type Contour, paceTo } from "./contour.ts";

/** What a note is still worth when a formula predicts it. */
const STOCK = 0.05;
/** Accompaniment figures come round after this many notes. */
const PERIODS = [1, 2, 3, 4, 6, 8];

/** Sets of pitch classes, as bits, that lie within one major, minor or seventh chord. */
const CHORDS = [0x491, 0x489, 0x891, 0x449, 0x249, 0x111];
let withinChord: Uint8Array | undefined;

function chordSubsets(): Uint8Array {
  const subsets = new Uint8Array(4096);
  for (const chord of CHORDS) {
    for (let root = 0; root < 12; root++) {
      const tones = ((chord << root) | (chord >> (12 - root))) & 0xfff;
      for (let subset = tones; subset; subset = (subset - 1) & tones) subsets[subset] = 1;
    }
  }
  return subsets;
}

/**
 * Weighs each note from 1 down to `STOCK` by whether a formula that belongs to nobody predicts it:
 * a scale, a broken chord, or a short figure played again on the same or another chord, which
 * covers repeated notes, trills, Alberti and boogie basses.
 */
export function stockWeights(contour: Contour): number[] {
  withinChord ??= chordSubsets();
  const { pitch, time } = contour;
  const weights = [1];
  const echoes = PERIODS.map(() => 0);
  let scale = 0;
  let brokenChord = 0;
  let steady = 0;
  for (let i = 1; i < contour.length; i++) {
    const leap = pitch[i]! - pitch[i - 1]!;
    const previous = i > 1 ? pitch[i - 1]! - pitch[i - 2]! : 0;
    const even = paceTo(contour, i) === 0;
    steady = even ? steady + 1 : 0;

    const isStep = leap !== 0 && Math.abs(leap) <= 2;
    // Turning round costs a scale some of its length, so that a winding melody never builds any.
    if (!isStep) scale = 0;
    else if (even && leap * previous > 0) scale++;
    else scale = scale >= 6 ? 4 : 1;

    const isSkip = Math.abs(leap) >= 3;
    const tones =
      i > 1
        ? (1 << (pitch[i]! % 12)) | (1 << (pitch[i - 1]! % 12)) | (1 << (pitch[i - 2]! % 12))
        : 0;
    if (even && isSkip && withinChord[tones]) brokenChord = Math.min(brokenChord + 1, 9);
    else brokenChord = even ? Math.max(brokenChord - 1, 0) : 0;

    let figure = 0;
    for (let p = 0; p < PERIODS.length; p++) {
      const period = PERIODS[p]!;
      const j = i - period;
      if (j < 1 || time[i]! - time[i - 1]! !== time[j]! - time[j - 1]!) {
        echoes[p] = 0;
        continue;
      }
      const model = pitch[j]! - pitch[j - 1]!;
      // Over another chord, a figure keeps its shape and bends its intervals.
      const bent = period > 2 && leap * model > 0 && Math.abs(leap - model) <= (isSkip ? 2 : 1);
      if (leap === model || bent) echoes[p]!++;
      else
        echoes[p] = steady >= 2 * period && echoes[p]! >= period - 1 && period > 2 ? period - 2 : 0;
      if (leap === model || bent) figure = Math.max(figure, echoes[p]! - 1);
    }

    const predicted = Math.max(scale - 3, brokenChord - 2, figure);
    weights.push(predicted <= 0 ? 1 : Math.max(STOCK, 0.4 ** predicted));
  }
  return weights;
}
