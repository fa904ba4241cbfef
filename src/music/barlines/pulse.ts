/**
 * Follows the beat of a performance that was played without a click: the tempo by autocorrelation,
 * then the beats by dynamic programming (Ellis, "Beat tracking by dynamic programming", 2007).
 */

import type { Notes, Quarters } from "../notes.ts";
import type { Piece } from "../piece.ts";
import { secondsPerQuarter } from "../piece.ts";
import { accentsOf } from "./accents.ts";

const STEPS_PER_SECOND = 30;
/** In seconds: the beat that listeners expect, and the range that is tried. */
const [USUAL, SHORTEST, LONGEST] = [0.62, 0.3, 1.3];
/** The tempo is judged on the middle of a piece. */
const TEMPO_SAMPLE = 90 * STEPS_PER_SECOND;
/** In octaves. */
const TEMPO_SPREAD = 0.7;
/** The cost of a beat is this times the squared logarithm of its length over the tempo's. */
const STEADINESS = 60;
/** A tempo near the file's own is this much likelier: the playing may only have drifted from it. */
const NEAR_FILE = 1.25;
const MOST_STRETCH = 1.2;

/** The file time of each beat, from before the first note to after the last. */
export function trackPulse(piece: Piece): Float64Array {
  const steps = STEPS_PER_SECOND * secondsPerQuarter(piece);
  const { byStep } = accentsOf(piece, steps);
  const strength = strengthsOf(byStep);
  const period = periodOf(strength, steps);
  const beats = beatsOf(strength, period).map((step) => centred(byStep, step));
  while (beats[0]! > 0) beats.unshift(beats[0]! - period);
  while (beats.at(-1)! < byStep.length) beats.push(beats.at(-1)! + period);
  return Float64Array.from(beats, (step) => step / steps);
}

/** Accents blurred by a step, so that a spread chord is one event, and scaled to a mean square of 1. */
function strengthsOf(accents: Float32Array): Float32Array {
  const strength = new Float32Array(accents.length);
  let square = 0;
  for (let i = 0; i < accents.length - 1; i++) {
    const blurred = accents[i]! + ((i ? accents[i - 1]! : 0) + accents[i + 1]!) / 2;
    if (!blurred) continue;
    const squared = blurred * Math.sqrt(blurred);
    strength[i] = Math.sqrt(squared);
    square += squared;
  }
  const scale = Math.sqrt(accents.length / square);
  for (let i = 0; i < strength.length; i++) strength[i]! *= scale;
  return strength;
}

/** In steps. A beat recurs at its own length and at twice that, and divides in two or three. */
function periodOf(strength: Float32Array, quarter: number): number {
  const longest = Math.round(LONGEST * STEPS_PER_SECOND);
  const alike = new Float64Array(2 * longest + 2);
  const from = Math.max((strength.length - TEMPO_SAMPLE) >> 1, 0);
  for (let i = from; i < Math.min(from + TEMPO_SAMPLE, strength.length - 1); i++) {
    const here = strength[i]!;
    const isPeak = here > 1 && here >= strength[i + 1]! && (!i || here > strength[i - 1]!);
    if (!isPeak) continue;
    const lags = Math.min(alike.length, strength.length - i);
    for (let lag = 1; lag < lags; lag++) alike[lag]! += here * strength[i + lag]!;
  }
  const around = (lag: number) => Math.max(alike[Math.floor(lag)]!, alike[Math.ceil(lag)]!);
  let [period, best] = [USUAL * STEPS_PER_SECOND, 0];
  for (let lag = SHORTEST * STEPS_PER_SECOND; lag <= longest; lag += 0.5) {
    const octaves = Math.log2(lag / (USUAL * STEPS_PER_SECOND));
    const support = around(lag) + around(2 * lag) + Math.max(around(lag / 2), around(lag / 3)) / 2;
    const isFiles = Math.abs(lag / quarter - 1) < 0.04;
    const score =
      support * (isFiles ? NEAR_FILE : 1) * Math.exp(-((octaves / TEMPO_SPREAD) ** 2) / 2);
    if (score > best) [period, best] = [lag, score];
  }
  return period;
}

function beatsOf(strength: Float32Array, period: number): number[] {
  const least = Math.floor(period / MOST_STRETCH) | 0;
  const most = Math.ceil(period * MOST_STRETCH) | 0;
  const costs = Float32Array.from(
    { length: most + 1 },
    (_, length) => STEADINESS * Math.log(length / period) ** 2,
  );
  const score = new Float64Array(strength.length);
  const back = new Uint8Array(strength.length);
  for (let i = 0; i < score.length; i++) {
    let best = -Infinity;
    let chosen = 0;
    for (let length = least; length <= most; length++) {
      const reached = (length > i ? 0 : score[i - length]!) - costs[length]!;
      if (reached <= best) continue;
      best = reached;
      chosen = length;
    }
    back[i] = chosen;
    score[i] = best + strength[i]!;
  }
  let last = score.length - 1;
  for (let i = Math.max(last - most, 0); i < score.length; i++)
    if (score[i]! > score[last]!) last = i;
  const beats: number[] = [];
  for (let i = last; i >= 0; i -= back[i]!) beats.push(i);
  return beats.reverse();
}

/** The middle of the onsets at a beat, which is finer than a step. */
function centred(accents: Float32Array, step: number): number {
  const [before, after] = [accents[step - 1] ?? 0, accents[step + 1] ?? 0];
  return step + (after - before) / (before + accents[step]! + after || 1);
}

/** Notes in the time of the beats: what `musicalTime` gives, without a search for each. */
export function inBeats(notes: Notes, pulse: Float64Array): Notes {
  const onset = new Float64Array(notes.length);
  const duration = new Float64Array(notes.length);
  for (let i = 0, beat = 0; i < notes.length; i++) {
    while (beat < pulse.length - 2 && pulse[beat + 1]! <= notes.onset[i]!) beat++;
    const length = pulse[beat + 1]! - pulse[beat]!;
    onset[i] = beat + (notes.onset[i]! - pulse[beat]!) / length;
    duration[i] = notes.duration[i]! / length;
  }
  return { ...notes, onset, duration };
}

/** The inverse of `musicalTime`. */
export function fileTime(pulse: Float64Array, beat: Quarters): Quarters {
  const whole = Math.min(Math.floor(beat), pulse.length - 2);
  return pulse[whole]! + (beat - whole) * (pulse[whole + 1]! - pulse[whole]!);
}
