// The exact alignment: a tune's notes, one after another, over a recording's frames. A path carries
// a running tempo and, for a voice, a running key, and pays for each change of them.
import { reserve } from "../../base/wasm.ts";
import { LOWEST_PITCH } from "../../music/recording.ts";
import { type Evidence, framesOf, VOICE_STEPS } from "./evidence.ts";
import { instantiate } from "./kernel.ts";
import settings from "./settings.table.json" with { type: "json" };
import { REST, type Tune } from "./tune.ts";

/** Tempos lie a sixth of a doubling apart, from 0.4 to 2.5 times the tune's own. */
const TEMPOS = 17;
const PER_TEMPO = 4;
/** Lengths are rounded to this many steps a doubling, from an eighth of a frame. */
const PER_DOUBLING = 24;
const LENGTHS = 12 * PER_DOUBLING;
const CHOICES = 5;
const LENGTH_FIELDS = 1 + 2 * CHOICES;
/** No note takes more frames. */
const LONGEST = 1024;
const NEVER = -1e9;

/** The semitones by which a path's key may lie off the attempt's. */
const DRIFTS = { voice: [-1.5, -1, -0.5, 0, 0.5, 1, 1.5], mix: [0] };

/** Which steps of a tune are aligned, and how many semitones up. */
export interface Attempt {
  readonly from: number;
  readonly to: number;
  readonly key: number;
}

let kernel: ReturnType<typeof instantiate> | undefined;
let loaded: Evidence | undefined;

/** Where things lie in the kernel's memory, in floats. A row has a value for each edge of a frame. */
function layoutOf({ kind, gains }: Evidence) {
  const width = 4 * Math.ceil((gains.frames + 1) / 4);
  const entryCosts = LENGTHS * LENGTH_FIELDS;
  const scratch = entryCosts + 4 * TEMPOS + LONGEST;
  const sums = scratch + width;
  const onsets = sums + (gains.rows + 2) * width;
  const layers = onsets + (gains.rows + 2) * width;
  const keyStride = (TEMPOS + 2) * width;
  return {
    width,
    entryCosts,
    scratch,
    sums,
    onsets,
    layers,
    keyStride,
    layer: (DRIFTS[kind].length + 2) * keyStride,
  };
}

/** For each length that a note should have: the weight of its gains, and the lengths it may have, with their costs. */
function writeLengths({ kind, framesPerSecond }: Evidence, floats: Float32Array): void {
  const { gain, saturation, spread, slack } = settings[kind];
  const integers = new Uint32Array(floats.buffer);
  for (let i = 0, at = 0; i < LENGTHS; i++, at += LENGTH_FIELDS) {
    const frames = 2 ** (i / PER_DOUBLING - 3);
    const deviation = Math.hypot(spread * frames, slack * framesPerSecond);
    floats[at] = gain * Math.max(frames / framesPerSecond / 0.3, 0.5) ** -saturation;
    for (let choice = 0; choice < CHOICES; choice++) {
      const length = Math.min(
        Math.max(Math.round(frames + (choice - 2) * Math.max(deviation, 1)), 1),
        LONGEST,
      );
      integers[at + 1 + choice] = 4 * length;
      floats[at + 1 + CHOICES + choice] = ((length - frames) / deviation) ** 2 / 2;
    }
  }
}

function load(evidence: Evidence, layerCount: number) {
  kernel ??= instantiate();
  const layout = layoutOf(evidence);
  const { width, entryCosts, scratch, sums, onsets, layers, layer } = layout;
  reserve(kernel.memory, 4 * (layers + layerCount * layer));
  const floats = new Float32Array(kernel.memory.buffer);
  floats.fill(NEVER, layers, layers + layerCount * layer);
  if (loaded === evidence) return { ...layout, floats };
  loaded = evidence;
  const { tempoChange, tempoPrior } = settings[evidence.kind];
  writeLengths(evidence, floats);
  for (let tempo = 0; tempo < TEMPOS; tempo++) {
    floats[entryCosts + tempo] =
      tempoPrior * (((tempo - (TEMPOS >> 1)) * PER_TEMPO) / PER_DOUBLING) ** 2;
  }
  floats.fill(NEVER, scratch - LONGEST, scratch).fill(0, scratch, layers);
  // After the rows of the pitches come that of a rest, and that of a pitch out of range.
  const { rows, frames, values } = evidence.gains;
  for (let row = 0; row < rows + 2; row++) {
    const first = row * width;
    for (let frame = 0; frame < width - 1; frame++) {
      const isHeard = row < rows && frame < frames;
      const gain = isHeard ? values[frame * rows + row]! : row === rows && frame < frames ? 0 : -1;
      floats[sums + first + frame + 1] = floats[sums + first + frame]! + gain;
      if (isHeard) floats[onsets + first + frame] = evidence.onsets.values[frame * rows + row]!;
    }
  }
  const perTempo = 4 * PER_TEMPO * LENGTH_FIELDS;
  kernel.configure(width, TEMPOS, perTempo, tempoChange, 4 * entryCosts, 4 * scratch);
  return { ...layout, floats };
}

function rowOf({ kind, gains: { rows } }: Evidence, pitch: number, key: number): number {
  if (pitch === REST) return rows;
  if (kind === "voice") return ((((pitch + key) * VOICE_STEPS) % rows) + rows) % rows;
  const row = pitch + key - LOWEST_PITCH;
  return row >= 0 && row < rows ? row : rows + 1;
}

/** Where a step's lengths begin, for the fastest tempo. */
function lengthsOf({ framesPerSecond }: Evidence, seconds: number): number {
  const own = Math.round(PER_DOUBLING * (Math.log2(seconds * framesPerSecond) + 3));
  return LENGTH_FIELDS * Math.max(own - PER_TEMPO * (TEMPOS >> 1), 0);
}

/** People begin to sing where a phrase begins, and often where the tune does. */
function entryOf({ kind }: Evidence, { pitch, seconds }: Tune, step: number): number {
  const { phrase, opening } = settings[kind];
  if (!step) return opening;
  return pitch[step - 1] === REST || seconds[step - 1]! > 1.8 * seconds[step]! ? 0 : -phrase;
}

/** What it costs a singer to go flat or sharp on a step. Leaps are less sure, and tend to fall short. */
function driftCosts({ pitch }: Tune, step: number): [flatten: number, sharpen: number] {
  const { keyChange, unsure, short } = settings.voice;
  const before = pitch[step - 1] === REST ? pitch[step - 2] : pitch[step - 1];
  const leap = before === undefined || pitch[step] === REST ? 0 : pitch[step]! - before;
  const cost = keyChange / (1 + unsure * Math.abs(leap));
  return [leap > 0 ? short * cost : cost, leap < 0 ? short * cost : cost];
}

/** Takes each step in turn, and keeps the last `kept` layers. Gives the best score and its step. */
function run(evidence: Evidence, tune: Tune, { from, to, key }: Attempt, kept: number) {
  const memory = load(evidence, kept);
  const { width, sums, onsets, layers, layer, keyStride } = memory;
  /** Where the scores of the paths that end with a step begin. */
  const layerOf = (step: number) => layers + ((step + 1 - from) % kept) * layer + keyStride + width;
  const { bonus } = settings[evidence.kind];
  const best = { score: 0, step: from };
  for (let step = from; step < to; step++) {
    const lengths = lengthsOf(evidence, tune.seconds[step]!);
    const [weight, entry] = [tune.weight[step]!, entryOf(evidence, tune, step)];
    const [flatten, sharpen] = driftCosts(tune, step);
    for (const [k, drift] of DRIFTS[evidence.kind].entries()) {
      const row = width * rowOf(evidence, tune.pitch[step]!, key + drift);
      const [before, after] = [layerOf(step - 1) + k * keyStride, layerOf(step) + k * keyStride];
      const score = kernel!.advance(
        4 * before,
        4 * after,
        4 * (sums + row),
        4 * (onsets + row),
        4 * lengths,
        weight,
        bonus * weight,
        entry,
        flatten,
        sharpen,
      );
      if (score <= best.score) continue;
      best.score = score;
      best.step = step;
    }
  }
  return { best, layerOf, ...memory };
}

/** The best path's score, and the step with which it ends. */
export const follow = (evidence: Evidence, tune: Tune, attempt: Attempt) =>
  run(evidence, tune, attempt, 2).best;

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

/** The best path that ends with the attempt's last step and at `end`, or anywhere, from its end backwards. */
function traceBack(evidence: Evidence, tune: Tune, attempt: Attempt, end: number): Placed[] {
  const { layerOf, floats, width, keyStride, sums, onsets, entryCosts } = run(
    evidence,
    tune,
    attempt,
    attempt.to - attempt.from + 1,
  );
  const integers = new Uint32Array(floats.buffer);
  const { tempoChange } = settings[evidence.kind];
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
    const lengths = lengthsOf(evidence, tune.seconds[step]!) + tempo * PER_TEMPO * LENGTH_FIELDS;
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
export function trace(evidence: Evidence, tune: Tune, attempt: Attempt): Placed[] {
  const { score, step: last } = follow(evidence, tune, attempt);
  if (!score) return [];
  const { layerOf, floats, width, keyStride } = run(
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
