// How near a predicted bar is to the true one: the five measures of Inaba and Inui's Table 1.
// Each runs from 0 to 1, and is 0 when either bar is empty.
import { type Estimate, estimateMean, type OfSong } from "../../originality/estimate.ts";
import { mapValues } from "../tensor.ts";
import { PITCHES, STEPS_PER_BAR, type StepNote } from "./tokens.ts";

export interface Quality {
  /** F1 of the notes' (position, track, pitch). */
  readonly f1Note: number;
  /** F1 of the cells of a piano roll, tracks merged, cut at the barline. */
  readonly f1PianoRoll: number;
  /** GS: the cosine of the onset counts at each position. */
  readonly groove: number;
  /** CS: the cosine of the pitch classes struck in each half bar, averaged. */
  readonly chroma: number;
  /** PRS: 1 − the difference of the two pitch ranges ÷ 127. */
  readonly pitchRange: number;
}

/** Each measure's name in the paper. */
export const QUALITY_NAMES: Readonly<Record<keyof Quality, string>> = {
  f1Note: "F1_note",
  f1PianoRoll: "F1_pr",
  groove: "GS",
  chroma: "CS",
  pitchRange: "PRS",
};

type Notes = readonly StepNote[];

function f1<T>(a: readonly T[], b: readonly T[]): number {
  const [ours, theirs] = [new Set(a), new Set(b)];
  return (2 * [...ours].filter((each) => theirs.has(each)).length) / (ours.size + theirs.size);
}

/** Of how often each value occurs. Two silences agree, and a silence shares nothing with notes. */
function cosine(a: readonly number[], b: readonly number[]): number {
  if (!a.length || !b.length) return +(a.length === b.length);
  const dot = (x: readonly number[], y: readonly number[]) => {
    const counts = new Map<number, number>();
    for (const value of x) counts.set(value, (counts.get(value) ?? 0) + 1);
    return y.reduce((sum, value) => sum + (counts.get(value) ?? 0), 0);
  };
  return dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b));
}

/**
 * Times and durations are in twelfths of a quarter note from the downbeat, and `steps` is the bar's
 * length in them.
 *
 * @example barQuality([{ time: 0, track: 0, pitch: 60, duration: 12 }], truth).f1Note
 */
export function barQuality(predicted: Notes, truth: Notes, steps = STEPS_PER_BAR): Quality {
  const measure = <T>(of: (notes: Notes) => T, compare: (a: T, b: T) => number) =>
    predicted.length && truth.length ? compare(of(predicted), of(truth)) : 0;
  const cells = ({ time, pitch, duration }: StepNote) =>
    Array.from(
      { length: Math.min(duration, steps - time) },
      (_, i) => (time + i) * PITCHES + pitch,
    );
  const classesIn = (half: number) => (notes: Notes) => [
    ...new Set(
      notes.filter(({ time }) => Math.floor((2 * time) / steps) === half).map((n) => n.pitch % 12),
    ),
  ];
  const range = (notes: Notes) => {
    const pitches = [...new Set(notes.map(({ pitch }) => pitch))];
    return Math.max(...pitches) - Math.min(...pitches);
  };
  return {
    f1Note: measure((notes) => notes.map((n) => `${n.time} ${n.track} ${n.pitch}`), f1),
    f1PianoRoll: measure((notes) => notes.flatMap(cells), f1),
    groove: measure((notes) => notes.map(({ time }) => time), cosine),
    chroma: (measure(classesIn(0), cosine) + measure(classesIn(1), cosine)) / 2,
    pitchRange: measure(range, (a, b) => 1 - Math.abs(a - b) / (PITCHES - 1)),
  };
}

export type QualityFigures = Record<keyof Quality, Estimate | null>;

/** The mean of each measure over bars. */
export const meanQuality = (bars: readonly (Quality & OfSong)[]) =>
  mapValues(QUALITY_NAMES, (_, name) =>
    estimateMean(bars, (bar) => bar[name as keyof Quality]),
  ) as QualityFigures;
