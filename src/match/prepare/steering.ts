/**
 * The scores that steer the alignment. They only propose a path: what that path is worth as
 * evidence is weighed afterwards, in score/evidence.ts. All are in nats until scaled for the kernel.
 */

/** Kernel units in a nat. */
export const SURVEY_UNIT = 4;
export const ALIGN_UNIT = 8;

/** By how many gap classes two gaps differ; the last entry holds for all that are further apart. */
const SURVEY_RHYTHM = [0, -0.5, -1, -1.25, -1.25, -1.5, -1.75];
/** A note added on one side; one changed on both; two changed on both. */
const SURVEY_STEPS = [-0.5, 0, -0.5];
/** For a step of one note on each side, where equal gaps earn by their rarity; then for a skip. */
const STEP_RHYTHM = [Infinity, -0.14, -0.42, -0.84, -0.98, -1.4, -1.54, -1.82];
const SKIP_RHYTHM = [0.42, -0.42, -0.84, -1.4, -1.54, -1.96, -2.24, -2.52];
/** By how many semitones two notes differ, octaves aside. */
const PITCH = [0.6, -0.3, -0.5, -1, -1, -1, -1.6];

/** A note's own scores, from its surprise in nats. Two notes that agree earn the lesser gain. */
export const STEERING = {
  surveyGain: (pitch: number, rhythm: number) => 0.6 * pitch + 0.4 * rhythm,
  pitchGain: (surprise: number, weight: number) =>
    Math.min(0.35 * surprise - (1 - weight) * PITCH[0]!, 1.6),
  rhythmGain: (surprise: number) => Math.min(0.3 * surprise, 1),
};

/** What it costs to pass over a note, by its accent, in the kernel's units. */
export const SKIP_COSTS = { repeated: [10, 8, 6, 4], other: [14, 12, 10, 8] };

function nodeScore(apart: number, accentA: number, accentB: number): number {
  const prominence = 1 + 0.1 * (3 - accentA - accentB);
  return PITCH[apart]! * prominence - 0.12 * Math.abs(accentA - accentB);
}

function leapScore(a: number, b: number): number {
  if ((a - b) % 12 === 0) return Infinity;
  if (Math.sign(a) !== Math.sign(b)) return a * b < 0 ? -0.3 : -0.1;
  return Math.abs(a - b) === 1 ? 0.3 : 0.1;
}

export const toUnits = (nats: number, unit: number): number =>
  Math.max(-127, Math.min(127, Math.round(nats * unit)));

/** The score tables, at the offsets where the kernel reads them. */
export function scoreTables(): Int8Array {
  const tables = new Int8Array(256 + 25 * 25);
  const put = (at: number, count: number, unit: number, score: (i: number) => number) => {
    for (let i = 0; i < count; i++) tables[at + i] = toUnits(score(i), unit);
  };
  const padded = (scores: number[]) => (i: number) => scores[Math.min(i, scores.length - 1)]!;
  put(0, 16, SURVEY_UNIT, padded(SURVEY_RHYTHM));
  put(16, 3, SURVEY_UNIT, padded(SURVEY_STEPS));
  put(32, 16, ALIGN_UNIT, padded(STEP_RHYTHM));
  put(48, 16, ALIGN_UNIT, padded(SKIP_RHYTHM));
  put(64, 7 * 16, ALIGN_UNIT, (i) => nodeScore(i >> 4, (i >> 2) & 3, i & 3));
  put(256, 25 * 25, ALIGN_UNIT, (i) => leapScore(Math.floor(i / 25) - 12, (i % 25) - 12));
  return tables;
}
