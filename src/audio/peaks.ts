// The points of a spectrum that are likeliest to be found again under other music.
import {
  DENSITY,
  emptyPeaks,
  type Peaks,
  peaksWhere,
  STEPS_PER_SEMITONE,
  TICKS_PER_SECOND,
} from "../music/peaks.ts";
import { CONTRAST_REACH, contrastBlock } from "./contrast.ts";
import { resampling } from "./resample.ts";
import { BINS, BINS_PER_SEMITONE, HOP, SPECTRUM_RATE, spectrum } from "./spectrum.ts";
import { type Sink, sliding } from "./windows.ts";

/** A peak is the greatest contrast within so many frames, and one bin. */
const ALONE = 3;
const LEAST_CONTRAST = 1;
/** A peak's strength gains in a loud band, and loses with the squared octaves from the best one. */
const BAND = { share: 0.3, octave: 3.4, loss: 0.9 };

const BLOCK = 256;
const MARGIN = CONTRAST_REACH + ALONE;
const ROWS = BLOCK + 2 * MARGIN;

function isGreatest(contrast: Float32Array, at: number): boolean {
  const value = contrast[at]!;
  if (value <= contrast[at - 1]! || value < contrast[at + 1]! || value <= contrast[at - BINS]!)
    return false;
  for (let near = at - ALONE * BINS; near <= at + ALONE * BINS; near += BINS)
    if (contrast[near - 1]! > value || contrast[near]! > value || contrast[near + 1]! > value)
      return false;
  return true;
}

/** How far from `at` the top of the parabola through it and its neighbours lies, in steps. */
function vertex(values: Float32Array, at: number, step: number): number {
  const [before, after] = [values[at - step]!, values[at + step]!];
  return (after - before) / (2 * (2 * values[at]! - before - after));
}

interface Maximum {
  readonly tick: number;
  readonly step: number;
  readonly level: number;
  readonly strength: number;
}

function findingMaxima(found: (maximum: Maximum) => void): Sink {
  const { levels, usual, contrast, update } = contrastBlock(ROWS);
  let frames = 0;
  let done = 0;
  const blocks = sliding(levels, MARGIN * BINS, BLOCK * BINS, (values) => {
    const rows = { first: done ? 0 : MARGIN, end: Math.min(MARGIN + frames - done, ROWS) };
    update(rows);
    const end = Math.min(MARGIN + values / BINS, rows.end - ALONE);
    for (let row = Math.max(MARGIN, rows.first + ALONE); row < end; row++) {
      let loudness = 0;
      for (let bin = 5; bin < BINS; bin += 10) loudness += (10 / BINS) * usual[row * BINS + bin]!;
      for (let bin = 2, at = row * BINS + bin; bin < BINS - 2; bin++, at++) {
        if (contrast[at]! < LEAST_CONTRAST || !isGreatest(contrast, at)) continue;
        const frame = done + row - MARGIN + vertex(contrast, at, BINS);
        const pitch = (bin + vertex(contrast, at, 1)) / BINS_PER_SEMITONE;
        found({
          tick: Math.round((frame * HOP * TICKS_PER_SECOND) / SPECTRUM_RATE),
          step: Math.round(pitch * STEPS_PER_SEMITONE),
          level: Math.min(Math.round(levels[at]!), 127),
          strength:
            contrast[at]! +
            BAND.share * (usual[at]! - loudness) -
            BAND.loss * (pitch / 12 - BAND.octave) ** 2,
        });
      }
    }
    done += BLOCK;
  });
  return {
    push(frame) {
      frames++;
      blocks.push(frame);
    },
    end: blocks.end,
  };
}

function ranked(maxima: Maximum[]): Peaks {
  maxima.sort((a, b) => a.tick - b.tick || a.step - b.step);
  const strengths = Float32Array.from(maxima, ({ strength }) => strength);
  const peaks = emptyPeaks(maxima.length, DENSITY.heard);
  for (let i = 0, low = 0, high = 0; i < maxima.length; i++) {
    const { tick, step, level } = maxima[i]!;
    while (maxima[low]!.tick < tick - TICKS_PER_SECOND / 2) low++;
    while (high < maxima.length && maxima[high]!.tick < tick + TICKS_PER_SECOND / 2) high++;
    let rank = 0;
    // Of equals, as a steady tone has them, the earlier is the stronger.
    for (let k = low; k < i; k++) rank += +(strengths[k]! >= strengths[i]!);
    for (let k = i + 1; k < high; k++) rank += +(strengths[k]! > strengths[i]!);
    peaks.times[i] = tick / TICKS_PER_SECOND;
    peaks.pitches[i] = step / STEPS_PER_SEMITONE;
    peaks.levels[i] = level;
    peaks.ranks[i] = Math.min(rank, DENSITY.heard);
  }
  return peaksWhere(peaks, (i) => peaks.ranks[i]! < DENSITY.heard);
}

/** Takes mono samples at `rate`, and has their peaks once they have ended. */
export function findingPeaks(rate: number): Sink & { peaks(): Peaks } {
  const maxima: Maximum[] = [];
  const sink = resampling(
    rate,
    SPECTRUM_RATE,
    spectrum(findingMaxima((maximum) => maxima.push(maximum))),
  );
  return { ...sink, peaks: () => ranked(maxima) };
}
