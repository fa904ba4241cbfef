// The exact alignment: a tune's notes, one after another, over a recording's frames. A path carries
// a running tempo and, for a voice, a running key, and pays for each change of them.
import { reserve } from "../../base/wasm.ts";
import { LOWEST_PITCH } from "../../music/recording.ts";
import { REST, type Tune } from "../prepare/tune.ts";
import { COSTS } from "./costs.ts";
import { type PitchEvidence, VOICE_STEPS } from "./evidence.ts";
import { instantiate } from "./kernel.ts";

/** Tempos lie a sixth of a doubling apart, from 0.4 to 2.5 times the tune's own. */
export const TEMPOS = 17;
const PER_TEMPO = 4;
/** Lengths are rounded to this many steps a doubling, from an eighth of a frame. */
const PER_DOUBLING = 24;
const LENGTHS = 12 * PER_DOUBLING;
export const CHOICES = 5;
const LENGTH_FIELDS = 1 + 2 * CHOICES;
/** No note takes more frames. */
const LONGEST = 1024;
const NEVER = -1e9;

/** The semitones by which a path's key may lie off the attempt's. */
export const DRIFTS = { voice: [-1.5, -1, -0.5, 0, 0.5, 1, 1.5], mix: [0] };
const USUAL_SECONDS = 0.3;

/** Which steps of a tune are aligned, how many semitones up, and by how many more or fewer at most. */
export interface Attempt {
  readonly from: number;
  readonly to: number;
  readonly key: number;
  readonly drift: number;
}

let kernel: ReturnType<typeof instantiate> | undefined;
let loaded: PitchEvidence | undefined;

/** Where things lie in the kernel's memory, in floats. A row has a value for each edge of a frame. */
function layoutOf({ kind, gains }: PitchEvidence) {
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
function writeLengths({ kind, framesPerSecond }: PitchEvidence, floats: Float32Array): void {
  const { gain, saturation, spread, slack } = COSTS[kind];
  const integers = new Uint32Array(floats.buffer);
  for (let i = 0, at = 0; i < LENGTHS; i++, at += LENGTH_FIELDS) {
    const frames = 2 ** (i / PER_DOUBLING - 3);
    const deviation = Math.hypot(spread * frames, slack * framesPerSecond);
    floats[at] = gain * Math.max(frames / framesPerSecond / USUAL_SECONDS, 0.5) ** -saturation;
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

function load(evidence: PitchEvidence, layerCount: number) {
  kernel ??= instantiate();
  const layout = layoutOf(evidence);
  const { width, entryCosts, scratch, sums, onsets, layers, layer } = layout;
  reserve(kernel.memory, 4 * (layers + layerCount * layer));
  const floats = new Float32Array(kernel.memory.buffer);
  floats.fill(NEVER, layers, layers + layerCount * layer);
  if (loaded === evidence) return { ...layout, floats };
  loaded = evidence;
  const { tempoChange, tempoPrior } = COSTS[evidence.kind];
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

export function rowOf(
  { kind, gains: { rows } }: PitchEvidence,
  pitch: number,
  key: number,
): number {
  if (pitch === REST) return rows;
  if (kind === "voice") return ((((pitch + key) * VOICE_STEPS) % rows) + rows) % rows;
  const row = pitch + key - LOWEST_PITCH;
  return row >= 0 && row < rows ? row : rows + 1;
}

/** Where a step's lengths begin, for a tempo counted from the fastest. */
export function lengthsOf({ framesPerSecond }: PitchEvidence, seconds: number, tempo = 0): number {
  const own = Math.round(PER_DOUBLING * (Math.log2(seconds * framesPerSecond) + 3));
  return LENGTH_FIELDS * (Math.max(own - PER_TEMPO * (TEMPOS >> 1), 0) + PER_TEMPO * tempo);
}

/** People begin to sing where a phrase begins, and often where the tune does. */
export function entryOf({ kind }: PitchEvidence, { pitch, seconds }: Tune, step: number): number {
  const { phrase, opening } = COSTS[kind];
  if (!step) return opening;
  return pitch[step - 1] === REST || seconds[step - 1]! > 1.8 * seconds[step]! ? 0 : -phrase;
}

/** What it costs a singer to go flat or sharp on a step. Leaps are less sure, and tend to fall short. */
export function driftCosts({ pitch }: Tune, step: number): [flatten: number, sharpen: number] {
  const { keyChange, unsure, short } = COSTS.voice;
  const before = pitch[step - 1] === REST ? pitch[step - 2] : pitch[step - 1];
  const leap = before === undefined || pitch[step] === REST ? 0 : pitch[step]! - before;
  const cost = keyChange / (1 + unsure * Math.abs(leap));
  return [leap > 0 ? short * cost : cost, leap < 0 ? short * cost : cost];
}

/** Takes each step in turn, and keeps the last `kept` layers. Gives the best score and its step. */
export function advanceThrough(
  evidence: PitchEvidence,
  tune: Tune,
  { from, to, key, drift: mostDrift }: Attempt,
  kept: number,
) {
  const memory = load(evidence, kept);
  const { width, sums, onsets, layers, layer, keyStride } = memory;
  /** Where the scores of the paths that end with a step begin. */
  const layerOf = (step: number) => layers + ((step + 1 - from) % kept) * layer + keyStride + width;
  const [{ bonus }, drifts] = [COSTS[evidence.kind], DRIFTS[evidence.kind]];
  const best = { score: 0, step: from };
  for (let step = from; step < to; step++) {
    const lengths = lengthsOf(evidence, tune.seconds[step]!);
    const [weight, entry] = [tune.weight[step]!, entryOf(evidence, tune, step)];
    const [flatten, sharpen] = driftCosts(tune, step);
    for (let k = 0; k < drifts.length; k++) {
      const drift = drifts[k]!;
      if (Math.abs(drift) > mostDrift) continue;
      const row = width * rowOf(evidence, tune.pitch[step]!, key + drift);
      const before = layerOf(step - 1) + k * keyStride;
      const after = layerOf(step) + k * keyStride;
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
export const follow = (evidence: PitchEvidence, tune: Tune, attempt: Attempt) =>
  advanceThrough(evidence, tune, attempt, 2).best;
