// The first, rough alignment of a tune with a recording: every key at once, at five frames a second.
// It ranks the works of a search, and tells the exact alignment which keys and bars to try.
import { reserve } from "../../base/wasm.ts";
import { FRAMES_PER_SECOND, type Recording } from "../../music/recording.ts";
import { roughGains, SWEEP_FRAMES } from "./evidence.ts";
import { instantiate } from "./kernel.ts";
import settings from "./settings.table.json" with { type: "json" };
import { REST, type Tune } from "./tune.ts";

const LANES = 16;
const RATE = FRAMES_PER_SECOND / SWEEP_FRAMES;
const REST_ROW = 12;
/** Longer rests are cut to this many seconds, so that a phrase may follow at any distance. */
const LONGEST_REST = 2;

export interface Profile {
  readonly kind: "voice" | "mix";
  readonly frames: number;
  /** Semitones from one lane's key to the next. A voice is in no tuning, so its keys fill the lanes. */
  readonly keyStep: number;
  /** For each pitch class of a tune and for a rest, each frame's gain in each key. */
  readonly gains: Int8Array;
}

export function profileOf(recording: Recording): Profile {
  const kind = recording.texture === "voice" ? "voice" : "mix";
  const { sweepScale, sweepOffset } = settings[kind];
  const { rows, frames, values } = roughGains(recording);
  const keyStep = kind === "voice" ? 12 / LANES : 1;
  const scaled = Int8Array.from(values, (gain) => Math.round(sweepScale * (gain - sweepOffset)));
  const gains = new Int8Array((REST_ROW + 1) * frames * LANES);
  for (let pitch = 0; pitch < REST_ROW; pitch++) {
    for (let lane = 0; lane < 12 / keyStep; lane++) {
      const row = ((pitch + lane * keyStep) * (rows / 12)) % rows;
      for (let frame = 0; frame < frames; frame++) {
        gains[(pitch * frames + frame) * LANES + lane] = scaled[frame * rows + row]!;
      }
    }
  }
  return { kind, frames, keyStep, gains };
}

let kernel: ReturnType<typeof instantiate> | undefined;
let loaded: Profile | undefined;

function run(profile: Profile, { pitch, seconds }: Tune) {
  kernel ??= instantiate();
  const { frames, gains } = profile;
  const most = Math.ceil(RATE * seconds.reduce((sum, length) => sum + length, 1));
  const columns = gains.length;
  const bests = columns + 2 * LANES * (frames + 1);
  const rows = bests + LANES * most;
  reserve(kernel.memory, rows + most);
  const memory = new Int8Array(kernel.memory.buffer);
  if (loaded !== profile) memory.set(gains);
  loaded = profile;
  const ends: number[] = [];
  let [time, count] = [0, 0];
  for (let step = 0; step < pitch.length; step++) {
    const isRest = pitch[step] === REST;
    time += RATE * (isRest ? Math.min(seconds[step]!, LONGEST_REST) : seconds[step]!);
    for (const row = isRest ? REST_ROW : pitch[step]! % 12; count + 0.5 < time; )
      memory[rows + count++] = row;
    ends.push(count);
  }
  const { slope, sweepScale } = settings[profile.kind];
  const best = kernel.sweep(0, frames, rows, count, Math.round(slope * sweepScale), columns, bests);
  return { score: best / sweepScale, ends, bests: memory.subarray(bests, bests + LANES * count) };
}

export const sweep = (profile: Profile, tune: Tune): number => run(profile, tune).score;

export interface Peak {
  /** Semitones from the tune up to the recording, within an octave. */
  readonly key: number;
  /** The step of the tune at which the rough alignment ends. */
  readonly step: number;
  readonly score: number;
}

/** The best place in each key, the best first. */
export function peaksOf(profile: Profile, tune: Tune): Peak[] {
  const { bests, ends } = run(profile, tune);
  return Array.from({ length: 12 / profile.keyStep }, (_, lane) => {
    let top = lane;
    for (let at = lane; at < bests.length; at += LANES) if (bests[at]! > bests[top]!) top = at;
    return {
      key: lane * profile.keyStep,
      step: Math.max(
        ends.findIndex((end) => end > top / LANES),
        0,
      ),
      score: ((bests[top] ?? -128) + 128) / settings[profile.kind].sweepScale,
    };
  }).sort((a, b) => b.score - a.score);
}
