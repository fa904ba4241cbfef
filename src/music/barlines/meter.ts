/** How long a bar is: a linear choice, from how well each length chains and where the music recurs. */
import { chainOf } from "./chain.ts";
import type { Frames } from "./frames.ts";
import weights from "./meter.table.json" with { type: "json" };

/** In frames: 4/4, 3/4 or 6/8, 2/4, 12/8 or 6/4, 9/8, 5/4 and 7/8. */
export const BARS = [8, 6, 4, 12, 9, 10, 7];
/** With this many frames, the evidence counts for half. */
const HALF_SURE = 48;
/** Frames from the middle of a piece. */
const ENOUGH = 256;

/** How alike frames are that lie `lag` apart: in their odds, their rhythm and their pitches. */
function recurrence(
  { low, high, length }: Frames,
  odds: Float32Array,
  from: number,
  to: number,
  lag: number,
) {
  let apart = 0;
  let spread = 1e-3;
  let rhythm = 0;
  let pitches = 0;
  let struck = 1;
  for (let frame = Math.max(from, lag); frame < to; frame++) {
    const earlier = frame - lag;
    apart += Math.abs(odds[frame]! - odds[earlier]!);
    spread += Math.abs(odds[frame]! - odds[frame - 1]!);
    if (!high[frame]) continue;
    struck++;
    if (!high[earlier]) continue;
    if (Math.abs(length[frame]! - length[earlier]!) < 0.2 * length[frame]!) rhythm++;
    pitches += +(low[frame] === low[earlier]) + +(high[frame] === high[earlier]);
  }
  return [-apart / spread, rhythm / struck, pitches / struck];
}

/** For each of `BARS`, the measures that its weights apply to. */
export function meterMeasures(frames: Frames, allOdds: Float32Array): number[][] {
  const from = Math.max((allOdds.length - ENOUGH) >> 1, 0);
  const odds = allOdds.subarray(from, from + ENOUGH);
  const sure = (5 * odds.length) / (odds.length + HALF_SURE);
  const known = new Map<number, number[]>();
  const at = (lag: number) => {
    if (!known.has(lag)) known.set(lag, recurrence(frames, allOdds, from, from + odds.length, lag));
    return known.get(lag)!;
  };
  return BARS.map((bar) => {
    const { score, downbeats } = chainOf(odds, bar);
    const regular = downbeats.filter((frame, i) => i && frame - downbeats[i - 1]! === bar).length;
    return [
      score / downbeats.length / 2,
      (4 * score) / odds.length,
      (regular + 1) / downbeats.length,
      ...at(bar),
      ...at(2 * bar),
      ...at(4 * bar),
    ].map((measure) => sure * measure);
  });
}

/**
 * The likeliest length of bar, where `expected` has a start of `margin` in log odds. Halving
 * a bar is a matter of notation, which is not questioned if it is `spelt` in the file.
 */
export function likeliestBar(
  frames: Frames,
  odds: Float32Array,
  expected: number,
  margin: number,
  spelt = false,
): number {
  const scores = meterMeasures(frames, odds).map((measures, i) => {
    const score = measures.reduce(
      (sum, each, k) => sum + each * weights.shared[k]!,
      weights.bars[i]!,
    );
    if (BARS[i] === expected) return score + margin;
    return spelt && BARS[i] === expected / 2 ? -Infinity : score;
  });
  return BARS[scores.indexOf(Math.max(...scores))]!;
}
