import { firstOccurrences } from "../../base/ngrams.ts";
import type { Grid } from "../../music/grid.ts";
import type { Line } from "../../music/line.ts";
import { FIELD, RECORD, TRAIT, TRAITS } from "./fields.ts";
import { motionOf, varietyOf } from "./habits.ts";
import { lineFeatures } from "./line-features.ts";
import { gapClass, holdOf, leapTo, pitchClass } from "./quantise.ts";
import { ALIGN_UNIT, SKIP_COSTS, STEERING, SURVEY_UNIT, toUnits } from "./steering.ts";

/** The most notes in an encoded line: more could overflow the kernel's 16-bit scores. */
export const MOST_ENCODED_NOTES = 1000;
/** Encoded lines of one long line share this many notes, so that a cut hides no passage. */
const OVERLAP = 64;

/** What the survey needs of a line, or of a stretch of a very long one. */
export interface SurveyedLine {
  /** Which of the song's lines; 0 is the melody. */
  readonly line: number;
  readonly isBass: boolean;
  readonly length: number;
  readonly records: Int8Array;
  /** How many notes are new: neither stock nor a repeat. At least 1. */
  readonly novelty: number;
}

/** Such a line, ready to be aligned. */
export interface EncodedLine extends SurveyedLine {
  readonly traits: Float32Array;
  /** Nats of surprise in an average new note. */
  readonly surprise: number;
  /** See `HABITS`. */
  readonly habits: readonly number[];
}

export interface EncodingOptions {
  /** Leave out ignored notes and the middles of long repeats, which add no evidence. */
  readonly fold: boolean;
  /** Notes of the line that are free to use, and so count for nothing. */
  readonly ignored?: ReadonlySet<number>;
}

/** A folded repeat keeps this many notes at each end. */
const CONTEXT = 12;
/** In the survey, an n-gram that the line has played before earns this share. */
const REPEAT_GAIN = 0.5;

function unrepeated(steps: number[]): number[] {
  const first = steps.length > 4 * CONTEXT ? firstOccurrences(steps, 2 * CONTEXT) : [];
  const kept: number[] = [];
  for (let i = 0; i < steps.length; i++) {
    if (i + CONTEXT >= first.length || first[i + CONTEXT] === i + CONTEXT) kept.push(i);
  }
  return kept;
}

/** Writes the fields of note `n` that its pitch and time, and those of the notes before it, decide. */
export function writeSteps(
  records: Int8Array,
  n: number,
  pitch: ArrayLike<number>,
  time: ArrayLike<number>,
): void {
  const at = n * RECORD;
  for (let span = 1; span <= 4; span++) {
    if (span < 4) records[at + span - 1] = span > n ? 12 : pitchClass(pitch[n]! - pitch[n - span]!);
    if (span <= n) records[at + FIELD.gap + span - 1] = gapClass(time[n]! - time[n - span]!);
  }
  records[at + FIELD.pitchClass] = pitch[n]! % 12;
}

export function encodeLine(
  line: Line,
  number: number,
  grid: Grid,
  options: EncodingOptions,
): EncodedLine[] {
  const { quantised, rarity, steps, ngrams, rhythms } = lineFeatures(line.notes, grid);
  const { pitch, time, accent, index, place } = quantised;
  const counts = (i: number) => !options.ignored?.has(index[i]!);
  const fresh = unrepeated(steps);
  const kept = options.fold ? fresh.filter(counts) : index.map((_, i) => i);
  if (!kept.length) return [];

  const motion = [...motionOf(quantised), ...varietyOf(quantised, fresh)];
  const encodedLines: EncodedLine[] = [];
  for (
    let from = 0;
    from === 0 || from + OVERLAP < kept.length;
    from += MOST_ENCODED_NOTES - OVERLAP
  ) {
    const length = Math.min(MOST_ENCODED_NOTES, kept.length - from);
    const buffer = new ArrayBuffer(length * (RECORD + 4 * TRAITS));
    const records = new Int8Array(buffer, 0, length * RECORD);
    const traits = new Float32Array(buffer, length * RECORD);
    const [pitches, times]: [number[], number[]] = [[], []];
    let novelty = 1;
    let nats = 3;
    let [pitchNats, rhythmNats, freedom] = [0, 0, 0];
    for (let n = 0; n < length; n++) {
      const i = kept[from + n]!;
      const at = n * RECORD;
      const counted = +counts(i);
      const weight = counted * rarity.weight[i]!;
      const pitchSurprise = counted * rarity.pitch[i]!;
      const rhythmSurprise = counted * rarity.rhythm[i]!;
      pitchNats += pitchSurprise;
      rhythmNats += rhythmSurprise;
      freedom += weight;
      const isNew = ngrams[i] === i;
      if (isNew) {
        novelty += weight;
        nats += Math.min(pitchSurprise, 5) + Math.min(rhythmSurprise, 4);
      }

      pitches.push(pitch[i]!);
      times.push(time[i]!);
      writeSteps(records, n, pitches, times);
      for (let span = 1, skipped = 0; span < 4 && span < n; span++) {
        const before = kept[from + n - span]!;
        const repeated =
          pitch[before] === pitch[i] || (before > 0 && pitch[before] === pitch[before - 1]);
        skipped += (repeated ? SKIP_COSTS.repeated : SKIP_COSTS.other)[accent[before]!]!;
        records[at + FIELD.skipCost + span - 1] = skipped;
      }
      records[at + FIELD.leap] = leapTo(quantised, i) + 12;
      records[at + FIELD.accent] = accent[i]!;
      const surveyGain = STEERING.surveyGain(pitchSurprise, rhythmSurprise);
      records[at + FIELD.surveyGain] = toUnits(surveyGain * (isNew ? 1 : REPEAT_GAIN), SURVEY_UNIT);
      records[at + FIELD.pitchGain] = toUnits(
        STEERING.pitchGain(pitchSurprise, weight),
        ALIGN_UNIT,
      );
      records[at + FIELD.rhythmGain] = toUnits(STEERING.rhythmGain(rhythmSurprise), ALIGN_UNIT);

      const row = n * TRAITS;
      traits[row + TRAIT.index] = index[i]!;
      traits[row + TRAIT.pitch] = pitch[i]!;
      traits[row + TRAIT.place] = place[i]!;
      traits[row + TRAIT.pitchSurprise] = pitchSurprise;
      traits[row + TRAIT.rhythmSurprise] = rhythmSurprise;
      traits[row + TRAIT.weight] = weight;
      traits[row + TRAIT.ngram] = ngrams[i]!;
      traits[row + TRAIT.rhythm] = rhythms[i]!;
      traits[row + TRAIT.time] = time[i]!;
      traits[row + TRAIT.hold] = holdOf(quantised, i);
      traits[row + TRAIT.classSurprise] = rarity.pitchClass[i]!;
    }
    const habits = [...motion, pitchNats / length, rhythmNats / length, (3 * freedom) / length];
    encodedLines.push({
      line: number,
      isBass: line.role === "bass",
      length,
      records,
      traits,
      novelty,
      surprise: nats / novelty,
      habits,
    });
  }
  return encodedLines;
}
