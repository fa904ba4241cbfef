/** How a voice stands in each of its bars, beside the voice that leads the piece as a whole. */
import type { Piece } from "../piece.ts";
import type { Candidate } from "./candidate.ts";
import type { Context } from "./context.ts";
import { BAR_COLUMNS, NOTES, PITCHES, SCORES, VELOCITIES } from "./voice-features.ts";

/** The leader itself, a voice that plays against it, and one that plays in its rests. */
const [LEADING, RIVAL, FILLING] = [0, 1, 2];
export const STANCES = 3;
export const BAR_MEASURES = 15;

const measures = new Float64Array(BAR_MEASURES);

/** Calls `take` for each bar in which `voice` plays. It reuses the array of measures. */
export function measureBars(
  voice: Candidate,
  leader: Candidate,
  { parts }: Piece,
  { firstBar, lastBar }: Context,
  take: (bar: number, stance: number, measures: Float64Array) => void,
): void {
  const { bars, activeBars, noteScore, meanVelocity } = voice.survey;
  const lead = leader.survey;
  const plays = (rows: Float32Array, bar: number) => rows[bar * BAR_COLUMNS + NOTES]! > 0;
  let alone = 0;
  for (let bar = firstBar; bar <= lastBar; bar++) {
    if (plays(bars, bar) && !plays(lead.bars, bar)) alone++;
  }
  measures[0] = voice.score - leader.score;
  measures[1] = leader.score;
  measures[2] = alone / activeBars;
  measures[3] = lead.activeBars / (lastBar - firstBar + 1);
  measures[4] = parts[voice.part]!.program === parts[leader.part]!.program ? 1 : 0;
  let restEnd = 0;
  for (let bar = firstBar; bar <= lastBar; bar++) {
    if (bar >= restEnd) {
      for (restEnd = bar; restEnd <= lastBar && !plays(lead.bars, restEnd); ) restEnd++;
      measures[5] = Math.min(restEnd - bar, 16);
    }
    if (!plays(bars, bar)) continue;
    // One bar has few notes to judge, so its neighbours count too.
    let notes = 0;
    let score = 0;
    let pitch = 0;
    let velocity = 0;
    for (let near = Math.max(bar - 1, firstBar); near <= Math.min(bar + 1, lastBar); near++) {
      notes += bars[near * BAR_COLUMNS + NOTES]!;
      score += bars[near * BAR_COLUMNS + SCORES]!;
      pitch += bars[near * BAR_COLUMNS + PITCHES]!;
      velocity += bars[near * BAR_COLUMNS + VELOCITIES]!;
    }
    measures[6] = score / notes;
    measures[7] = score / notes - noteScore;
    measures[8] = score / notes - lead.noteScore;
    measures[9] = notes;
    measures[10] = pitch / notes - lead.meanPitch;
    measures[11] = velocity / notes - meanVelocity;
    measures[12] = velocity / notes - lead.meanVelocity;
    const own = bars[bar * BAR_COLUMNS + NOTES]!;
    measures[13] = bars[bar * BAR_COLUMNS + SCORES]! / own;
    measures[14] = own - notes / 3;
    take(bar, voice === leader ? LEADING : plays(lead.bars, bar) ? RIVAL : FILLING, measures);
  }
}
