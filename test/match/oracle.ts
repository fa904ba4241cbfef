// The alignment kernel's two passes, written plainly: one cell at a time, with no profiles.

import type { EncodedLine } from "../../src/match/prepare/encode.ts";
import { FIELD, RECORD } from "../../src/match/prepare/fields.ts";
import { ALIGN_UNIT, SURVEY_UNIT, scoreTables } from "../../src/match/prepare/steering.ts";

const tables = scoreTables();
const field = (encoded: EncodedLine, note: number, offset: number) =>
  encoded.records[note * RECORD + offset]!;

function gapsApart(
  query: EncodedLine,
  i: number,
  a: number,
  source: EncodedLine,
  j: number,
  b: number,
  speed: number,
) {
  return Math.min(
    15,
    Math.abs(field(query, i, FIELD.gap + a - 1) - field(source, j, FIELD.gap + b - 1) - speed),
  );
}

const SURVEY_STEPS = [
  [1, 1, 0],
  [1, 2, 16],
  [2, 1, 16],
  [2, 2, 17],
  [3, 3, 18],
] as const;

/** The best score at each shift, in nats. */
export function plainSurvey(query: EncodedLine, source: EncodedLine, speed: number): number[] {
  const cells = new Int16Array(query.length * source.length);
  const best = new Array(12).fill(0);
  for (let j = 0; j < source.length; j++) {
    for (let i = 0; i < query.length; i++) {
      let score = 0;
      for (const [a, b, entry] of SURVEY_STEPS) {
        if (a > i || b > j || field(query, i, a - 1) !== field(source, j, b - 1)) continue;
        const gain = entry
          ? tables[entry]!
          : Math.min(field(query, i, FIELD.surveyGain), field(source, j, FIELD.surveyGain));
        const rhythm = tables[gapsApart(query, i, a, source, j, b, speed)]!;
        score = Math.max(
          score,
          Math.min(127, cells[(j - b) * query.length + i - a]! + gain + rhythm),
        );
      }
      cells[j * query.length + i] = score;
      const shift =
        (field(query, i, FIELD.pitchClass) - field(source, j, FIELD.pitchClass) + 12) % 12;
      best[shift] = Math.max(best[shift], score / SURVEY_UNIT);
    }
  }
  return best;
}

const STEPS = [
  [1, 1],
  [2, 1],
  [1, 2],
  [2, 2],
  [3, 1],
  [1, 3],
  [4, 1],
  [1, 4],
] as const;

function nodeScore(query: EncodedLine, i: number, source: EncodedLine, j: number, shift: number) {
  const above =
    (field(query, i, FIELD.pitchClass) - field(source, j, FIELD.pitchClass) - shift + 24) % 12;
  return tables[
    64 +
      16 * Math.min(above, 12 - above) +
      4 * field(query, i, FIELD.accent) +
      field(source, j, FIELD.accent)
  ]!;
}

function stepScore(
  query: EncodedLine,
  i: number,
  a: number,
  source: EncodedLine,
  j: number,
  b: number,
  speed: number,
) {
  const apart = gapsApart(query, i, a, source, j, b, speed);
  if (a > 1 || b > 1) {
    const ours = a > 1 ? field(query, i, FIELD.skipCost + a - 2) : 0;
    return tables[48 + apart]! - ours - (b > 1 ? field(source, j, FIELD.skipCost + b - 2) : 0);
  }
  const leap = tables[256 + 25 * field(query, i, FIELD.leap) + field(source, j, FIELD.leap)]!;
  return (
    Math.min(leap, field(query, i, FIELD.pitchGain), field(source, j, FIELD.pitchGain)) +
    Math.min(
      tables[32 + apart]!,
      field(query, i, FIELD.rhythmGain),
      field(source, j, FIELD.rhythmGain),
    )
  );
}

type Overlay = { shift: number; speed: number };

/** The best local alignment's score, in nats. */
export function plainAlign(
  query: EncodedLine,
  source: EncodedLine,
  { shift, speed }: Overlay,
  toll: number,
  taken: ArrayLike<number> = [],
): number {
  const cells = new Int32Array(query.length * source.length);
  let top = 0;
  for (let j = 0; j < source.length; j++) {
    for (let i = 0; i < query.length; i++) {
      let score = 0;
      for (const [a, b] of STEPS) {
        if (a > i || b > j) continue;
        score = Math.max(
          score,
          cells[(j - b) * query.length + i - a]! + stepScore(query, i, a, source, j, b, speed),
        );
      }
      score += nodeScore(query, i, source, j, shift) - Math.round(toll * ALIGN_UNIT);
      cells[j * query.length + i] = taken[i] ? -1e6 : score;
      if (!taken[i]) top = Math.max(top, score);
    }
  }
  return top / ALIGN_UNIT;
}

/** What a given path scores, in nats. */
export function pathScore(
  query: EncodedLine,
  source: EncodedLine,
  path: Overlay & { query: number[]; source: number[] },
  toll: number,
): number {
  let score = 0;
  for (const [k, i] of path.query.entries()) {
    const j = path.source[k]!;
    score += nodeScore(query, i, source, j, path.shift) - Math.round(toll * ALIGN_UNIT);
    if (k)
      score += stepScore(
        query,
        i,
        i - path.query[k - 1]!,
        source,
        j,
        j - path.source[k - 1]!,
        path.speed,
      );
  }
  return score / ALIGN_UNIT;
}
