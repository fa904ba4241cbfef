// The first, rough alignment of a tune with a recording: every key at once, at five frames a second.
// It ranks the works of a search, and tells the exact alignment which keys and bars to try.
import { reserve } from "../../base/wasm.ts";
import { FRAMES_PER_SECOND, type Recording } from "../../music/recording.ts";
import { REST_CLASS, STEP_TICKS, secondsIn } from "../prepare/tune.ts";
import { roughGains } from "./evidence.ts";
import { instantiate } from "./kernel.ts";

const LANES = 16;
/** So many of a recording's frames are taken as one. A coarse sweep takes a quarter of the time. */
const POOLED = { fine: 4, coarse: 8 };
/** Longer rests are cut to two seconds, so that a phrase may follow at any distance. */
const LONGEST_REST = 2 * STEP_TICKS;

interface Rules {
  /** Scores are kept in this part of a nat. */
  readonly unit: number;
  /** In nats: what each frame costs, and each step off the diagonal. */
  readonly offset: number;
  readonly slope: number;
  /** The tune is swept with its lengths times each of these. */
  readonly paces: readonly number[];
}

/** Paths must be dearer in a long voice, or any long tune would gather a score along it. */
function voiceRules(seconds: number): Rules {
  const long = Math.min(Math.max(Math.log(seconds / 10), 0), 1);
  return { unit: 8, offset: 0.04 + 0.13 * long, slope: 0.3 + 0.25 * long, paces: [1] };
}

/** A band keeps its tempo, which may not be the score's. A whole song tells enough to be swept only once. */
const MIX_RULES = {
  excerpt: { unit: 6, offset: 0.03, slope: 1, paces: [0.75, 1, 1.33] },
  song: { unit: 6, offset: 0.05, slope: 0.6, paces: [1] },
  coarse: { unit: 12, offset: -0.02, slope: 0.9, paces: [1] },
};
const SONG_SECONDS = 90;

export interface Profile extends Rules {
  readonly kind: "voice" | "mix";
  readonly frames: number;
  readonly framesPerSecond: number;
  /** Semitones from one lane's key to the next. A voice is in no tuning, so its keys fill the lanes. */
  readonly keyStep: number;
  /** For each pitch class of a tune and for a rest, each frame's gain in each key. */
  readonly gains: Int8Array;
}

/** Without the silence around a hum, or that which `--time` leaves. */
function soundingSeconds({ cents }: Recording): number {
  return (cents.findLastIndex(Boolean) - cents.findIndex(Boolean) + 1) / FRAMES_PER_SECOND;
}

export const isWholeSong = (recording: Recording): boolean =>
  recording.texture === "mix" && soundingSeconds(recording) >= SONG_SECONDS;

/** Only a whole song has a coarse profile. */
export function profileOf(recording: Recording, grain: keyof typeof POOLED = "fine"): Profile {
  const kind = recording.texture === "voice" ? "voice" : "mix";
  const ofSong = MIX_RULES[grain === "fine" ? "song" : "coarse"];
  const ofMix = isWholeSong(recording) ? ofSong : MIX_RULES.excerpt;
  const rules = kind === "voice" ? voiceRules(soundingSeconds(recording)) : ofMix;
  const { rows, frames, values } = roughGains(recording, POOLED[grain]);
  const keyStep = kind === "voice" ? 12 / LANES : 1;
  const scaled = Int8Array.from(values, (gain) => Math.round(rules.unit * (gain - rules.offset)));
  const gains = new Int8Array((REST_CLASS + 1) * frames * LANES);
  for (let pitch = 0; pitch < REST_CLASS; pitch++) {
    for (let lane = 0; lane < 12 / keyStep; lane++) {
      const row = ((pitch + lane * keyStep) * (rows / 12)) % rows;
      for (let frame = 0; frame < frames; frame++) {
        gains[(pitch * frames + frame) * LANES + lane] = scaled[frame * rows + row]!;
      }
    }
  }
  const framesPerSecond = FRAMES_PER_SECOND / POOLED[grain];
  return { ...rules, kind, frames, framesPerSecond, keyStep, gains };
}

let kernel: ReturnType<typeof instantiate> | undefined;
let memory = new Int8Array(0);
let loaded: Profile | undefined;

function run(profile: Profile, steps: Uint8Array, pace: number, ends?: number[]) {
  kernel ??= instantiate();
  const { frames, framesPerSecond, gains } = profile;
  const most = Math.ceil(framesPerSecond * pace * (secondsIn(steps) + 1));
  const columns = gains.length;
  const bests = columns + 2 * LANES * (frames + 1);
  const rows = bests + LANES * most;
  if (memory.length < rows + most) {
    reserve(kernel.memory, rows + most);
    memory = new Int8Array(kernel.memory.buffer);
  }
  if (loaded !== profile) memory.set(gains);
  loaded = profile;
  let [time, count] = [0, 0];
  const [bytes, perTick] = [memory, (framesPerSecond * pace) / STEP_TICKS];
  for (let at = 0; at < steps.length; at += 2) {
    const row = steps[at]!;
    time +=
      perTick * (row === REST_CLASS ? Math.min(steps[at + 1]!, LONGEST_REST) : steps[at + 1]!);
    while (count + 0.5 < time) bytes[rows + count++] = row;
    ends?.push(count);
  }
  const { slope, unit } = profile;
  const best = kernel.sweep(0, frames, rows, count, Math.round(slope * unit), columns, bests);
  return { score: best / unit, from: bests, to: bests + LANES * count };
}

export function sweep(profile: Profile, steps: Uint8Array): number {
  let best = 0;
  for (const pace of profile.paces) best = Math.max(best, run(profile, steps, pace).score);
  return best;
}

export interface Peak {
  /** Semitones from the tune up to the recording, within an octave. */
  readonly key: number;
  /** The step of the tune at which the rough alignment ends. */
  readonly step: number;
  readonly score: number;
}

/** The best place in each key and at each pace, the best first. */
export function peaksOf(profile: Profile, steps: Uint8Array): Peak[] {
  const peaks = profile.paces.flatMap((pace) => {
    const ends: number[] = [];
    const { from, to } = run(profile, steps, pace, ends);
    const bests = memory.subarray(from, to);
    return Array.from({ length: 12 / profile.keyStep }, (_, lane) => {
      let top = lane;
      for (let at = lane; at < bests.length; at += LANES) if (bests[at]! > bests[top]!) top = at;
      const step = ends.findIndex((end) => end > top / LANES);
      return {
        key: lane * profile.keyStep,
        step: Math.max(step, 0),
        score: ((bests[top] ?? -128) + 128) / profile.unit,
      };
    });
  });
  return peaks.sort((a, b) => b.score - a.score);
}
