// What each frame of a recording says for or against each pitch. A pitch earns by how much likelier
// it is there than in the seconds around, so that a held chord or a drone earns nothing.
import {
  FRAMES_PER_SECOND,
  LOWEST_PITCH,
  MAP_PITCHES,
  type Recording,
} from "../../music/recording.ts";
import { COSTS } from "./costs.ts";

/** For each frame, `rows` values. */
export interface Plane {
  readonly rows: number;
  readonly frames: number;
  readonly values: Float32Array;
}

export interface PitchEvidence {
  readonly kind: "voice" | "mix";
  readonly framesPerSecond: number;
  /** A voice's rows are quarters of a semitone within any octave; a mix's are the pitches of its map. */
  readonly gains: Plane;
  /** What a note earns by beginning at a frame. */
  readonly onsets: Plane;
}

export const VOICE_STEPS = 4;
const VOICE_ROWS = 12 * VOICE_STEPS;

/** The sweep allows for this many semitones of error in a voice. */
const SWEEP_WIDTH = 0.75;
/** A silence within so many frames of the voice is a breath. */
const BREATH_FRAMES = 8;

const MIX = {
  /** Strengths are raised to this power. A frame's shares are of their sum and that of `quiet`. */
  power: 1.5,
  quiet: 0.09,
  /** The pitches at which strengths are halved, and the semitones over which the low ones fade. */
  low: 50,
  high: 89,
  fade: 8,
  /** The seconds to either side that a share is set against, and the share that any pitch is taken to have there. */
  around: 4,
  even: 0.02,
};

const plane = (rows: number, frames: number): Plane => ({
  rows,
  frames,
  values: new Float32Array(rows * frames),
});

/** Each value's mean over `reach` frames to either side. */
function around({ rows, frames, values }: Plane, reach: number): Float32Array {
  const means = new Float32Array(values.length);
  for (let row = 0; row < rows; row++) {
    let sum = 0;
    for (let frame = -reach; frame < frames; frame++) {
      if (frame + reach < frames) sum += values[(frame + reach) * rows + row]!;
      if (frame > reach) sum -= values[(frame - reach - 1) * rows + row]!;
      const count = Math.min(frame + reach, frames - 1) - Math.max(frame - reach, 0) + 1;
      if (frame >= 0) means[frame * rows + row] = Math.max(sum, 0) / count;
    }
  }
  return means;
}

function pooled({ rows, frames, values }: Plane, size: number): Plane {
  const means = plane(rows, Math.ceil(frames / size));
  for (let frame = 0; frame < frames; frame++) {
    const to = Math.floor(frame / size) * rows;
    for (let row = 0; row < rows; row++)
      means.values[to + row]! += values[frame * rows + row]! / size;
  }
  return means;
}

function voiceEvidence({ cents, attacks }: Recording, width = COSTS.voice.width): PitchEvidence {
  const { floor, local, offset, glide, breath, silence, attack, step } = COSTS.voice;
  const frames = cents.length;
  const likely = plane(VOICE_ROWS, frames);
  const [gains, onsets] = [plane(VOICE_ROWS, frames), plane(VOICE_ROWS, frames)];
  const voiced = plane(1, frames);
  for (const [frame, heard] of cents.entries()) {
    if (!heard) continue;
    voiced.values[frame] = 1;
    for (let row = 0; row < VOICE_ROWS; row++) {
      const off = ((((heard / 100 - row / VOICE_STEPS) % 12) + 18) % 12) - 6;
      // Student's t with three degrees of freedom, over an even spread.
      likely.values[frame * VOICE_ROWS + row] = 4.41 / width / (1 + (off / width) ** 2 / 3) ** 2;
    }
  }
  const reach = Math.round(5 * FRAMES_PER_SECOND);
  const [usual, share] = [around(likely, reach), around(voiced, reach)];
  const breaths = around(voiced, BREATH_FRAMES);
  const moved = (from: number, to: number) =>
    cents[from] && cents[to] ? Math.abs(cents[to]! - cents[from]!) / 100 : 0;
  for (let frame = 0; frame < frames; frame++) {
    const trust = 1 / (1 + glide * (moved(frame - 1, frame) + moved(frame, frame + 1)));
    const leap = Math.min((moved(frame - 1, frame) + moved(frame - 2, frame + 1) / 2) / 2, 1);
    const onset = attack * (Math.sqrt(attacks[frame]! / 255) - 0.6) + step * (leap - 0.5);
    for (let at = frame * VOICE_ROWS; at < (frame + 1) * VOICE_ROWS; at++) {
      const chance = 1 - local + (local * usual[at]!) / share[frame]!;
      gains.values[at] = cents[frame]
        ? trust * (Math.log(floor + ((1 - floor) * likely.values[at]!) / chance) - offset)
        : breaths[frame]
          ? breath
          : silence;
      onsets.values[at] = onset;
    }
  }
  return { kind: "voice", framesPerSecond: FRAMES_PER_SECOND, gains, onsets };
}

/** Each pitch's share of its frame, where a melody is likely to lie. `size` frames are taken as one. */
function sharesOf(map: Uint8Array, size: number): Plane {
  const { power, low, fade, high, quiet } = MIX;
  const strengths = Float32Array.from({ length: 256 }, (_, value) => (value / 255) ** power / size);
  const register = Float32Array.from({ length: MAP_PITCHES }, (_, row) => {
    const pitch = LOWEST_PITCH + row;
    return 1 / (1 + Math.exp((4 * (low - pitch)) / fade)) / (1 + Math.exp((pitch - high) / 3));
  });
  const shares = plane(MAP_PITCHES, Math.ceil(map.length / MAP_PITCHES / size));
  const { values } = shares;
  for (let frame = 0, at = 0; at < map.length; frame++) {
    const first = Math.floor(frame / size) * MAP_PITCHES;
    for (let row = 0; row < MAP_PITCHES; row++)
      values[first + row]! += strengths[map[at++]!]! * register[row]!;
  }
  for (let first = 0; first < values.length; first += MAP_PITCHES) {
    let sum = quiet ** power;
    for (let at = first; at < first + MAP_PITCHES; at++) sum += values[at]!;
    for (let at = first; at < first + MAP_PITCHES; at++) values[at]! /= sum;
  }
  return shares;
}

function folded({ frames, values }: Plane): Plane {
  const classes = plane(12, frames);
  for (let frame = 0, at = 0; frame < frames; frame++) {
    for (let row = 0; row < MAP_PITCHES; row++)
      classes.values[12 * frame + (row % 12)]! += values[at++]!;
  }
  return classes;
}

/** Each share over its mean in the seconds around. */
function lifts(shares: Plane, framesPerSecond: number): Float32Array {
  const usual = around(shares, Math.round(MIX.around * framesPerSecond));
  const { even } = MIX;
  for (let at = 0; at < usual.length; at++)
    usual[at] = (shares.values[at]! + even / 4) / (usual[at]! + even);
  return usual;
}

/** The exact alignment takes two of a mix's frames as one. */
const MIX_FRAMES = 2;

function mixEvidence({ map }: Recording): PitchEvidence {
  const { floor, octave, offset, attack } = COSTS.mix;
  const framesPerSecond = FRAMES_PER_SECOND / MIX_FRAMES;
  const shares = sharesOf(map, MIX_FRAMES);
  const [own, ofClass] = [lifts(shares, framesPerSecond), lifts(folded(shares), framesPerSecond)];
  const [gains, onsets] = [plane(MAP_PITCHES, shares.frames), plane(MAP_PITCHES, shares.frames)];
  for (let frame = 0, at = 0; frame < shares.frames; frame++) {
    for (let row = 0; row < MAP_PITCHES; row++, at++) {
      const lift = octave * own[at]! + (1 - octave) * ofClass[12 * frame + (row % 12)]!;
      gains.values[at] = Math.log(floor + (1 - floor) * lift) - offset;
      if (frame) onsets.values[at] = attack * (gains.values[at]! - gains.values[at - MAP_PITCHES]!);
    }
  }
  return { kind: "mix", framesPerSecond, gains, onsets };
}

export const evidenceOf = (recording: Recording): PitchEvidence =>
  recording.texture === "voice" ? voiceEvidence(recording) : mixEvidence(recording);

/** The gains of the pitch classes, with `size` frames taken as one. */
export function roughGains(recording: Recording, size: number): Plane {
  if (recording.texture === "voice")
    return pooled(voiceEvidence(recording, SWEEP_WIDTH).gains, size);
  const classes = folded(sharesOf(recording.map, size));
  const values = lifts(classes, FRAMES_PER_SECOND / size);
  return { ...classes, values: values.map((lift) => Math.log(0.5 + 0.5 * lift)) };
}

export function framesOf(evidence: PitchEvidence, from: number, to: number): PitchEvidence {
  const cut = ({ rows, values }: Plane) => ({
    rows,
    frames: to - from,
    values: values.subarray(rows * from, rows * to),
  });
  return { ...evidence, gains: cut(evidence.gains), onsets: cut(evidence.onsets) };
}
