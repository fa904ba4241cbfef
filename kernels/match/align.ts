// Local alignment of two lines of notes, in two passes that share one shape. A cell pairs a query
// note with a source note, and is reached by a step of up to four notes on either side. Every step
// leaves an earlier source row, so a whole row is computed in vectors along the query. The query's
// scores against each possible source token are laid out beforehand as a profile.
//
// `survey` (8-bit) lets only steps of equal interval through, so one table covers all 12 keys.
// `align` (16-bit) takes one key and one speed, allows changed notes, and keeps its table for `trace`.
//
// src/match/prepare/fields.ts describes the 16-byte note record; steering.ts, beside it, the score tables.

const INTERVAL = 0;
const LEAP = 3;
const GAP = 4;
const PITCH_CLASS = 8;
const ACCENT = 9;
const SURVEY_GAIN = 10;
const PITCH_GAIN = 11;
const RHYTHM_GAIN = 12;
const SKIP_COST = 13;

const SURVEY_RHYTHM = 0;
const SURVEY_STEP = 16;
const STEP_RHYTHM = 32;
const SKIP_RHYTHM = 48;
const NODES = 64;
const LEAPS = 256;
/** Room for a byte a note, where results are later written. */
const COLUMN = 1024;

/** Gap classes are 0 to 31, and a change of speed moves them by up to 8 either way. */
const MARGIN = 8;
const GAP_ROWS = 48;
const NEVER: i16 = -16000;

function field(notes: usize, note: i32, offset: i32): i32 {
  return load<i8>(notes + (note << 4) + offset);
}

function table(offset: i32): i32 {
  return load<i8>(offset);
}

/** Copies one field of every note to `COLUMN`, and returns that address. */
function column(notes: usize, length: i32, offset: i32): usize {
  for (let i = 0; i < length; i++) store<i8>(COLUMN + i, field(notes, i, offset));
  return COLUMN;
}

/** A table's scores for 16 gaps against a row's gap. */
function gapScores(scores: usize, gaps: usize, row: i32): v128 {
  const apart = i8x16.abs(i8x16.sub(v128.load(gaps), i8x16.splat(<i8>(row - MARGIN))));
  return i8x16.swizzle(v128.load(scores), i8x16.min_u(apart, i8x16.splat(15)));
}

/** Writes 3 spans of 13 interval rows, then 3 of gap rows, each `width` bytes. */
export function surveyProfile(query: usize, length: i32, width: i32, out: usize): void {
  memory.fill(out, 0x80, 39 * width);
  const gaps = out + 39 * width;
  for (let span = 0; span < 3; span++) {
    for (let i = span + 1; i < length; i++) {
      const gain = span === 0 ? field(query, i, SURVEY_GAIN) : 127;
      store<i8>(out + (span * 13 + field(query, i, INTERVAL + span)) * width + i, gain);
    }
    const own = column(query, length, GAP + span);
    for (let row = 0; row < GAP_ROWS; row++) {
      for (let i = 0; i < width; i += 16) {
        v128.store(
          gaps + (span * GAP_ROWS + row) * width + i,
          gapScores(SURVEY_RHYTHM, own + i, row),
        );
      }
    }
  }
}

function surveyStep(before: usize, intervals: usize, gaps: usize, limit: v128, i: i32): v128 {
  const gain = i8x16.add_sat_s(i8x16.min_s(v128.load(intervals + i), limit), v128.load(gaps + i));
  return i8x16.add_sat_s(v128.load(before + i), gain);
}

/**
 * Writes 12 integers to `out`, one for each shift of query over source: the best score << 20, plus
 * the sum of each query note's best, which ranks scores that have reached the 8-bit ceiling.
 */
export function survey(
  query: usize,
  queryLength: i32,
  width: i32,
  profile: usize,
  source: usize,
  sourceLength: i32,
  speed: i32,
  scratch: usize,
  out: usize,
): void {
  const stride = width + 16;
  const peaks = scratch + 4 * stride;
  memory.fill(scratch, 0, 4 * stride + 12 * width);
  const rows = scratch + 16;
  const intervals = 13 * width;
  const gaps = GAP_ROWS * width;
  const firstGap = profile + 3 * intervals + (MARGIN + speed) * width;
  const uneven = i8x16.splat(<i8>table(SURVEY_STEP));
  const oneChanged = i8x16.splat(<i8>table(SURVEY_STEP + 1));
  const twoChanged = i8x16.splat(<i8>table(SURVEY_STEP + 2));
  for (let j = 1; j < sourceLength; j++) {
    const row = rows + (j & 3) * stride;
    const back1 = rows + ((j - 1) & 3) * stride;
    const back2 = rows + ((j - 2) & 3) * stride;
    const back3 = rows + ((j - 3) & 3) * stride - 3;
    const interval1 = profile + field(source, j, INTERVAL) * width;
    const interval2 = profile + field(source, j, INTERVAL + 1) * width;
    const interval3 = profile + field(source, j, INTERVAL + 2) * width + 2 * intervals;
    const gap1 = firstGap + field(source, j, GAP) * width;
    const gap2 = firstGap + field(source, j, GAP + 1) * width;
    const gap3 = firstGap + field(source, j, GAP + 2) * width + 2 * gaps;
    const gain = i8x16.splat(<i8>field(source, j, SURVEY_GAIN));
    const peak = peaks + field(source, j, PITCH_CLASS) * width;
    for (let i = 0; i < width; i += 16) {
      let best = i8x16.max_s(i8x16.splat(0), surveyStep(back3, interval3, gap3, twoChanged, i));
      best = i8x16.max_s(best, surveyStep(back2 - 1, interval2, gap2, uneven, i));
      best = i8x16.max_s(
        best,
        surveyStep(back2 - 2, interval2 + intervals, gap2 + gaps, oneChanged, i),
      );
      best = i8x16.max_s(
        best,
        surveyStep(back1 - 2, interval1 + intervals, gap1 + gaps, uneven, i),
      );
      best = i8x16.max_s(best, surveyStep(back1 - 1, interval1, gap1, gain, i));
      v128.store(row + i, best);
      v128.store(peak + i, i8x16.max_s(v128.load(peak + i), best));
    }
  }
  for (let shift = 0; shift < 12; shift++) {
    let best = 0;
    let sum = 0;
    for (let i = 0; i < queryLength; i++) {
      const below = field(query, i, PITCH_CLASS) - shift;
      const score = <i32>load<i8>(peaks + (below + ((below >> 31) & 12)) * width + i);
      best = max(best, score);
      sum += score;
    }
    store<i32>(out + (shift << 2), (best << 20) | sum);
  }
}

const LEAP_ROW = 48;
const STEP_ROW = LEAP_ROW + 25;

function skipCost(notes: usize, note: i32, span: i32): i32 {
  return span > 1 ? field(notes, note, SKIP_COST + span - 2) : 0;
}

/** Writes rows of `width` bytes: 48 for notes, 25 for leaps, and 5 sets of gap rows. */
export function alignProfile(query: usize, length: i32, width: i32, out: usize): void {
  for (let i = 0; i < length; i++) {
    const at = out + (i << 1);
    for (let row = 0; row < LEAP_ROW; row++) {
      const apart = abs(field(query, i, PITCH_CLASS) - (row >> 2));
      const accents = (field(query, i, ACCENT) << 2) + (row & 3);
      store<i16>(at + row * width, table(NODES + (min(apart, 12 - apart) << 4) + accents));
    }
    for (let row = 0; row < 25; row++) {
      const score = table(LEAPS + field(query, i, LEAP) * 25 + row);
      store<i16>(at + (LEAP_ROW + row) * width, min(score, field(query, i, PITCH_GAIN)));
    }
  }
  // The first set is for a step, and is capped by the note's gain; the rest are for skips, less their cost.
  for (let set = 0; set < 5; set++) {
    const span = max(set, 1);
    const own = column(query, length, GAP + span - 1);
    const terms = own + width;
    for (let i = 0; i < length; i++) {
      store<i8>(terms + i, set ? skipCost(query, i, span) : field(query, i, RHYTHM_GAIN));
    }
    for (let row = 0; row < GAP_ROWS; row++) {
      for (let i = 0; i < length; i += 8) {
        const scores = gapScores(set ? SKIP_RHYTHM : STEP_RHYTHM, own + i, row);
        const term = v128.load(terms + i);
        const bytes = set ? i8x16.sub(scores, term) : i8x16.min_s(scores, term);
        v128.store(
          out + (STEP_ROW + set * GAP_ROWS + row) * width + (i << 1),
          i16x8.extend_low_i8x16_s(bytes),
        );
      }
    }
  }
}

function skip(before: usize, gaps: usize, i: i32): v128 {
  return i16x8.add_sat_s(v128.load(before + i), v128.load(gaps + i));
}

function nodeRow(source: usize, j: i32, shift: i32): i32 {
  return (((field(source, j, PITCH_CLASS) + shift) % 12) << 2) + field(source, j, ACCENT);
}

/**
 * Fills `cells`, writes the best path to `path` from its end as (query, source) pairs of 16 bits,
 * and returns the number of pairs. Its score follows them. `queryTolls` (16 bits a note, `width`
 * bytes) and `sourceTolls` are added to every cell of their note.
 */
export function align(
  width: i32,
  profile: usize,
  queryTolls: usize,
  source: usize,
  sourceLength: i32,
  sourceTolls: usize,
  shift: i32,
  speed: i32,
  cells: usize,
  path: usize,
): i32 {
  const stride = width + 16;
  const never = i16x8.splat(NEVER);
  for (let at = 0; at < 4 * stride; at += 16) v128.store(cells + at, never);
  const rows = cells + 4 * stride + 16;
  const gaps = GAP_ROWS * width;
  const stepGaps = profile + (STEP_ROW + MARGIN + speed) * width;
  const skipGaps = stepGaps + gaps;
  let top: i16 = 0;
  let topRow = -1;
  for (let j = 0; j < sourceLength; j++) {
    const row = rows + j * stride;
    v128.store(row - 16, never);
    const back1 = row - stride;
    const back2 = back1 - stride;
    const nodes = profile + nodeRow(source, j, shift) * width;
    const leaps = profile + (LEAP_ROW + field(source, j, LEAP)) * width;
    const step = stepGaps + field(source, j, GAP) * width;
    const gap1 = step + gaps;
    const gap2 = skipGaps + field(source, j, GAP + 1) * width;
    const gap3 = skipGaps + field(source, j, GAP + 2) * width;
    const gap4 = skipGaps + field(source, j, GAP + 3) * width;
    const pitchGain = i16x8.splat(<i16>field(source, j, PITCH_GAIN));
    const rhythmGain = i16x8.splat(<i16>field(source, j, RHYTHM_GAIN));
    const cost2 = i16x8.splat(<i16>skipCost(source, j, 2));
    const cost3 = i16x8.splat(<i16>skipCost(source, j, 3));
    const cost4 = i16x8.splat(<i16>skipCost(source, j, 4));
    const toll = v128.load16_splat(sourceTolls + (j << 1));
    let rowTop = never;
    for (let i = 0; i < width; i += 16) {
      let best = i16x8.max_s(skip(back2 - 2, gap2, i), skip(back2 - 4, gap2 + gaps, i));
      best = i16x8.max_s(i16x8.sub_sat_s(best, cost2), i16x8.splat(0));
      best = i16x8.max_s(best, i16x8.sub_sat_s(skip(back2 - stride - 2, gap3, i), cost3));
      best = i16x8.max_s(best, i16x8.sub_sat_s(skip(back2 - 2 * stride - 2, gap4, i), cost4));
      best = i16x8.max_s(best, skip(back1 - 4, gap1 + gaps, i));
      best = i16x8.max_s(best, skip(back1 - 6, gap1 + 2 * gaps, i));
      best = i16x8.max_s(best, skip(back1 - 8, gap1 + 3 * gaps, i));
      const gain = i16x8.add(
        i16x8.min_s(v128.load(leaps + i), pitchGain),
        i16x8.min_s(v128.load(step + i), rhythmGain),
      );
      best = i16x8.max_s(best, i16x8.add_sat_s(v128.load(back1 - 2 + i), gain));
      const node = i16x8.add(i16x8.add(v128.load(nodes + i), v128.load(queryTolls + i)), toll);
      best = i16x8.add_sat_s(best, node);
      v128.store(row + i, best);
      rowTop = i16x8.max_s(rowTop, best);
    }
    if (v128.any_true(i16x8.gt_s(rowTop, i16x8.splat(top)))) {
      rowTop = i16x8.max_s(rowTop, i64x2.shuffle(rowTop, rowTop, 1, 0));
      rowTop = i16x8.max_s(rowTop, i32x4.shuffle(rowTop, rowTop, 1, 0, 1, 0));
      top = max(i16x8.extract_lane_s(rowTop, 0), i16x8.extract_lane_s(rowTop, 1));
      topRow = j;
    }
  }

  let count = 0;
  let j = topRow;
  let i = 0;
  if (j >= 0) while (load<i16>(rows + j * stride + (i << 1)) !== top) i++;
  while (j >= 0) {
    store<i32>(path + (count++ << 2), i | (j << 16));
    const at = i << 1;
    const cell = rows + j * stride + at;
    const leap = <i32>load<i16>(profile + (LEAP_ROW + field(source, j, LEAP)) * width + at);
    const step = <i32>load<i16>(stepGaps + field(source, j, GAP) * width + at);
    let best = <i32>load<i16>(cell - stride - 2) + min(leap, field(source, j, PITCH_GAIN));
    best += min(step, field(source, j, RHYTHM_GAIN));
    let back = 0x11;
    // The steps that skip, as hexadecimal pairs of query span and source span.
    for (let n = 0; n < 7; n++) {
      const steps = (n < 4 ? 0x31221221 : 0x144113) >> ((n & 3) << 3);
      const a = (steps >> 4) & 15;
      const b = steps & 15;
      const rhythm = skipGaps + (a - 1) * gaps + field(source, j, GAP + b - 1) * width + at;
      const score =
        <i32>load<i16>(cell - b * stride - 2 * a) + load<i16>(rhythm) - skipCost(source, j, b);
      if (score > best) {
        best = score;
        back = steps & 255;
      }
    }
    if (best <= 0) break;
    i -= back >> 4;
    j -= back & 15;
  }
  store<i32>(path + (count << 2), top);
  return count;
}
