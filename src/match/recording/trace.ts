// The path behind an exact alignment's score: where each note of the tune lies in the recording.

import type { Tune } from "../prepare/tune.ts";
import { COSTS } from "./costs.ts";
import { framesOf, type PitchEvidence } from "./evidence.ts";
import {
  type Attempt,
  advanceThrough,
  CHOICES,
  DRIFTS,
  driftCosts,
  entryOf,
  follow,
  lengthsOf,
  rowOf,
  TEMPOS,
} from "./follow.ts";

/** Where a path has one step of the tune. */
export interface Placed {
  readonly step: number;
  /** In frames. */
  readonly from: number;
  readonly to: number;
  readonly key: number;
  /** What its pitch earns there. */
  readonly gain: number;
  /** What its length costs, at the running tempo. */
  readonly strain: number;
}

/** The best path that ends with the attempt's last step at the frame `end`, from there backwards. */
function traceBack(evidence: PitchEvidence, tune: Tune, attempt: Attempt, end: number): Placed[] {
  const { layerOf, floats, width, keyStride, sums, onsets, entryCosts } = advanceThrough(
    evidence,
    tune,
    attempt,
    attempt.to - attempt.from + 1,
  );
  const integers = new Uint32Array(floats.buffer);
  const { tempoChange } = COSTS[evidence.kind];
  const drifts = DRIFTS[evidence.kind];
  const scoreAt = (step: number, k: number, tempo: number, frame: number) =>
    floats[layerOf(step) + k * keyStride + tempo * width + frame]!;
  let state = { k: 0, tempo: 0, score: -Infinity };
  for (const k of drifts.keys()) {
    for (let tempo = 0; tempo < TEMPOS; tempo++) {
      const score = scoreAt(attempt.to - 1, k, tempo, end);
      if (score > state.score) state = { k, tempo, score };
    }
  }
  const path: Placed[] = [];
  for (let step = attempt.to - 1, to = end; step >= attempt.from; step--) {
    const { k, tempo } = state;
    const key = attempt.key + drifts[k]!;
    const row = width * rowOf(evidence, tune.pitch[step]!, key);
    const lengths = lengthsOf(evidence, tune.seconds[step]!, tempo);
    const weight = tune.weight[step]!;
    const [flatten, sharpen] = driftCosts(tune, step);
    const moves = [
      [0, 0, 0],
      [0, 1, tempoChange],
      [0, -1, tempoChange],
      [1, 0, flatten],
      [-1, 0, sharpen],
    ] as const;
    let best: (typeof state & { placed: Placed; isFirst: boolean }) | undefined;
    for (let choice = 0; choice < CHOICES; choice++) {
      const from = to - integers[lengths + 1 + choice]! / 4;
      if (from < 0) continue;
      const gain = floats[lengths]! * (floats[sums + row + to]! - floats[sums + row + from]!);
      const strain = floats[lengths + 1 + CHOICES + choice]!;
      const own = weight * (gain + floats[onsets + row + from]!) - strain;
      const consider = (score: number, k: number, tempo: number, isFirst: boolean) => {
        if (best && score + own <= best.score) return;
        best = {
          k,
          tempo,
          score: score + own,
          placed: { step, from, to, key, gain, strain },
          isFirst,
        };
      };
      consider(entryOf(evidence, tune, step) - floats[entryCosts + tempo]!, k, tempo, true);
      for (const [up, slower, cost] of moves) {
        consider(
          scoreAt(step - 1, k + up, tempo + slower, from) - cost,
          k + up,
          tempo + slower,
          false,
        );
      }
    }
    if (!best) break;
    path.push(best.placed);
    if (best.isFirst) break;
    state = best;
    to = best.placed.from;
  }
  return path;
}

/** A path is traced back in pieces, so that memory stays flat. The earliest steps of each only lead in. */
const TRACED = { steps: 48, leading: 16 };
/** No path takes longer than this many times its steps' own length. */
const SLOWEST = 3;

/** The steps of the best path, in order. */
export function trace(evidence: PitchEvidence, tune: Tune, attempt: Attempt): Placed[] {
  const { score, step: last } = follow(evidence, tune, attempt);
  if (!score) return [];
  const { layerOf, floats, width, keyStride } = advanceThrough(
    evidence,
    tune,
    { ...attempt, to: last + 1 },
    2,
  );
  const scores = floats.subarray(
    layerOf(last),
    layerOf(last) + DRIFTS[evidence.kind].length * keyStride,
  );
  let [to, end] = [last + 1, Math.min(scores.indexOf(score) % width, evidence.gains.frames)];
  const path: Placed[] = [];
  for (;;) {
    const from = Math.max(to - TRACED.steps, attempt.from);
    const seconds = tune.seconds.slice(from, to).reduce((sum, length) => sum + length, 1);
    const start = Math.max(Math.floor(end - SLOWEST * seconds * evidence.framesPerSecond), 0);
    const piece = traceBack(
      framesOf(evidence, start, end),
      tune,
      { ...attempt, from, to },
      end - start,
    );
    const sure = from > attempt.from ? piece.slice(0, TRACED.steps - TRACED.leading) : piece;
    path.push(
      ...sure.map((placed) => ({ ...placed, from: placed.from + start, to: placed.to + start })),
    );
    if (sure.length === piece.length) return path.reverse();
    [to, end] = [path.at(-1)!.step, path.at(-1)!.from];
  }
}
