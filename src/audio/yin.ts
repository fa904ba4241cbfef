// The pitch of one voice: the dips of YIN's difference function (de Cheveigné and Kawahara, 2002),
// and the smoothest path through them.
import { filtersWith } from "./filters.ts";
import { type Sink, sliding } from "./windows.ts";

export const YIN_RATE = 11_025;
export const YIN_HOP = 256;
const TAPS = 320;
/** Periods in samples: from a whistle at 2,750 Hz to a bass at 66 Hz. */
const LAGS = { least: 4, most: 168 };
const CANDIDATES = 4;

export interface Periods {
  /** For each frame: its power, and `CANDIDATES` pitches with how aperiodic it is at each, from 0. */
  readonly power: number[];
  readonly pitches: number[];
  readonly aperiodicity: number[];
}

/** A period's multiples dip as deep as it does, so each octave down costs this much. */
const LOWER_COST = 0.03;

const RUMBLE_HERTZ = 100;

/** A Butterworth high-pass filter, against mains hum. A low voice is still known by its harmonics. */
function withoutRumble(sink: Sink): Sink {
  const k = Math.tan((Math.PI * RUMBLE_HERTZ) / YIN_RATE);
  const gain = 1 / (1 + Math.SQRT2 * k + k * k);
  const [first, second] = [2 * (k * k - 1) * gain, (1 - Math.SQRT2 * k + k * k) * gain];
  const state = new Float64Array(2);
  return {
    push(samples) {
      const filtered = new Float32Array(samples.length);
      for (let i = 0; i < samples.length; i++) {
        // The offset keeps the state of a silence out of the slow, subnormal numbers.
        const inner = samples[i]! + 1e-12 - first * state[0]! - second * state[1]!;
        filtered[i] = gain * (inner - 2 * state[0]! + state[1]!);
        state[1] = state[0]!;
        state[0] = inner;
      }
      sink.push(filtered);
    },
    end: sink.end,
  };
}

/** How far from `lag` the parabola through it and its neighbours is lowest. */
const vertexAt = (dips: Float32Array, lag: number) =>
  (dips[lag - 1]! - dips[lag + 1]!) / (2 * (dips[lag - 1]! - 2 * dips[lag]! + dips[lag + 1]!));

/** In samples. A whistle's period is too coarsely sampled, so a multiple of it near `measured` is timed. */
const SHORT_PERIOD = { most: 12, measured: 30 };

function refined(dips: Float32Array, period: number): number {
  if (period < LAGS.least - 1 || period > SHORT_PERIOD.most) return period;
  const times = Math.floor(SHORT_PERIOD.measured / period);
  const near = Math.round(times * period);
  const lag = [near, near - 1, near + 1].find(
    (each) => dips[each]! < dips[each - 1]! && dips[each]! <= dips[each + 1]!,
  );
  return lag ? (lag + vertexAt(dips, lag)) / times : period;
}

export function findingPeriods(): Sink & Periods {
  const reach = (TAPS + LAGS.most) / 2 + 2;
  const { kernel, window, dips } = filtersWith({ window: 2 * reach, dips: LAGS.most + 1 });
  const found: Periods = { power: [], pitches: [], aperiodicity: [] };
  const sink = sliding(window, reach, YIN_HOP, () => {
    kernel.differences(window.byteOffset + 4 * reach, TAPS, dips.length, dips.byteOffset);
    let sum = 0;
    for (let lag = 1; lag < dips.length; lag++) {
      sum += dips[lag]!;
      dips[lag] = sum ? (dips[lag]! * lag) / sum : 1;
    }
    // The mean difference is twice the power, and blind to an offset or a rumble.
    found.power.push(sum / (2 * TAPS * LAGS.most));
    const candidates: { lag: number; depth: number; cost: number }[] = [];
    for (let lag = LAGS.least; lag < LAGS.most; lag++) {
      const [before, at, after] = [dips[lag - 1]!, dips[lag]!, dips[lag + 1]!];
      if (at >= before || at > after || at > 0.7) continue;
      const shift = vertexAt(dips, lag);
      // The dip of a short period is narrower than the parabola through it.
      const depth = Math.max(at - ((before - after) * shift) / 4 - 5 / lag ** 2, 0);
      candidates.push({ lag: lag + shift, depth, cost: depth + LOWER_COST * Math.log2(lag) });
    }
    candidates.sort((a, b) => a.cost - b.cost);
    for (let k = 0; k < CANDIDATES; k++) {
      const { lag = 1, depth = 1 } = candidates[k] ?? {};
      found.pitches.push(69 + 12 * Math.log2(YIN_RATE / refined(dips, lag) / 440));
      found.aperiodicity.push(depth);
    }
  });
  return { ...withoutRumble(withoutRumble(sink)), ...found };
}

/** What a frame costs as silence; to begin or end a note; and a semitone of movement, up to the most. */
const COST = { silence: 0.42, change: 0.25, semitone: 0.06, leap: 0.7, lower: 0.08 };
/** Frames this far below the loud ones, in power, are silent. */
const QUIET = 10 ** -3.2;
/** A power of −90 dB. */
export const SILENT = 1e-9;

export function loudPower(power: readonly number[]): number {
  // A short phrase may lie in a long silence, so at most five seconds are louder.
  const louder = Math.min(
    Math.ceil(0.05 * (power.length - 1)),
    Math.round((5 * YIN_RATE) / YIN_HOP),
  );
  return (
    Float64Array.from(power)
      .sort()
      .at(-1 - louder) ?? 0
  );
}

/** Each frame's pitch as a MIDI number with a fraction, or 0, and how aperiodic the frame is. */
export function trackPitch({ power, pitches, aperiodicity }: Periods) {
  const states = CANDIDATES + 1;
  const quiet = Math.max(QUIET * loudPower(power), SILENT);
  const from = new Uint8Array(power.length * states);
  let [costs, next] = [new Float64Array(states), new Float64Array(states)];
  for (let frame = 0; frame < power.length; frame++) {
    const first = frame * CANDIDATES;
    for (let state = 0; state < states; state++) {
      const isSilence = state === CANDIDATES;
      let least = Infinity;
      for (let before = 0; before < states; before++) {
        let cost = costs[before]!;
        if (isSilence !== (before === CANDIDATES)) cost += COST.change;
        else if (!isSilence && frame) {
          const moved = Math.abs(pitches[first + state]! - pitches[first - CANDIDATES + before]!);
          cost += Math.min(COST.semitone * moved, COST.leap);
        }
        if (cost >= least) continue;
        least = cost;
        from[frame * states + state] = before;
      }
      if (isSilence) next[state] = least + COST.silence;
      else {
        const below = Math.max(pitches[first]! - pitches[first + state]!, 0) / 12;
        const own = aperiodicity[first + state]! + COST.lower * below;
        next[state] = least + (power[frame]! < quiet ? 10 : own);
      }
    }
    [costs, next] = [next, costs];
  }
  const pitch = new Float32Array(power.length);
  const noise = new Float32Array(power.length).fill(1);
  let state = costs.indexOf(Math.min(...costs));
  for (let frame = power.length - 1; frame >= 0; state = from[frame-- * states + state]!) {
    if (state === CANDIDATES) continue;
    pitch[frame] = pitches[frame * CANDIDATES + state]!;
    noise[frame] = aperiodicity[frame * CANDIDATES + state]!;
  }
  return { pitch, noise };
}
