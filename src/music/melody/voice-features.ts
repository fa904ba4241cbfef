/**
 * What makes a voice a tune. Each note shows one value of every trait, and each value has a fitted
 * weight; the voice as a whole has measures, each with a fitted curve.
 */
import { scramble } from "../../base/random.ts";
import { type Context, sixteenthAt } from "./context.ts";
import type { Voice } from "./voice.ts";

/** Where each trait's values begin among the weights. */
const INTERVAL = 0; // 0 to 12 semitones, or more
const PACE = INTERVAL + 14; // time to the next note, in half octaves from 1/16 s
const FILL = PACE + 14; // how much of that time the note sounds
const STACK = FILL + 6; // notes struck together
const REGISTER = STACK + 4; // major thirds from C2
const FIGURE = REGISTER + 14; // repeated, step or leap, after the same three; even rhythm or not
const SWING = FIGURE + 18; // back on the pitch of two notes ago
const ECHO = SWING + 2; // what the voice played a bar ago: nothing, another pitch, the same
const DOUBLED = ECHO + 3; // another voice strikes this pitch class
const COMPANY = DOUBLED + 2; // the share of the other voices that strike with it
export const TRAIT_VALUES = COMPANY + 4;

/** A singer breathes in a gap this long, in seconds. */
const BREATH = 0.3;
const FIGURE_SLOTS = 4096;
/** For each hashed four-note figure, the last voice that met it. */
const figureSeen = new Uint32Array(FIGURE_SLOTS);
const rhythmSeen = new Uint32Array(FIGURE_SLOTS);
const pitchCounts = new Uint32Array(128);
let surveys = 0;

/** A bar's row: its notes, how many move by step, and their summed weights, pitches, velocities. */
export const [NOTES, STEPS, SCORES, PITCHES, VELOCITIES, BAR_COLUMNS] = [0, 1, 2, 3, 4, 5];

export interface VoiceFeatures {
  /** A row for each bar. */
  readonly bars: Float32Array;
  /** The mean over the notes of their traits' weights. */
  readonly noteScore: number;
  readonly meanPitch: number;
  readonly meanVelocity: number;
  /** In semitones, as a standard deviation. */
  readonly pitchSpread: number;
  /** In bits. */
  readonly pitchEntropy: number;
  /** Shares of the notes that are reached by step, and that last as long as the one before. */
  readonly stepShare: number;
  readonly evenShare: number;
  readonly activeBars: number;
  readonly breaths: number;
  /** Shares of the four-note figures, and of their rhythms alone, that are heard for the first time. */
  readonly newFigures: number;
  readonly newRhythms: number;
}

/** Walks a voice once. The fit passes `tally`, which counts the notes that show each trait value. */
export function voiceFeatures(
  { notes, stack }: Voice,
  { secondsPerQuarter, barEnds, doubled, struck, voices }: Context,
  weights: Float64Array,
  tally?: Float64Array,
): VoiceFeatures {
  const { length, onset, duration, pitch, velocity } = notes;
  const bars = new Float32Array(BAR_COLUMNS * barEnds.length);
  const mark = ++surveys;
  const companyScale = 3 / Math.max(voices - 1, 1);
  pitchCounts.fill(0);
  let bar = 0;
  let barLength = 4;
  let barAgo = 0;
  let total = 0;
  let steps = 0;
  let evens = 0;
  let loudness = 0;
  let activeBars = 0;
  let breaths = 0;
  let newFigures = 0;
  let newRhythms = 0;
  let lastGap = 0;
  let lastMove = 0;
  let figure = 0;
  let rhythm = 0;
  for (let i = 0; i < length; i++) {
    const time = onset[i]!;
    const key = pitch[i]!;
    while (barEnds[bar]! <= time) {
      if (bar) barLength = barEnds[bar]! - barEnds[bar - 1]!;
      bar++;
    }
    const gap = i + 1 < length ? onset[i + 1]! - time : duration[i]! + 2;
    const step = i ? key - pitch[i - 1]! : 2;
    const size = Math.abs(step);
    const move = size === 0 ? 0 : size <= 2 ? 1 : 2;
    const even = Math.abs(gap - lastGap) < 0.15 * gap ? 1 : 0;
    const fill = duration[i]! / gap;
    const slot = sixteenthAt(time);
    const ticks = Math.min(gap * secondsPerQuarter * 16, 100);
    while (onset[barAgo]! < time - barLength - 0.1) barAgo++;
    const echoed = barAgo < i && onset[barAgo]! < time - barLength + 0.1;

    const a = INTERVAL + Math.min(size, 13);
    const b = PACE + 31 - Math.clz32((ticks * ticks) | 1);
    const c =
      FILL +
      (fill < 0.3 ? 0 : fill < 0.6 ? 1 : fill < 0.85 ? 2 : fill < 1.1 ? 3 : fill < 1.6 ? 4 : 5);
    const d = STACK + Math.min(stack[i]!, 4) - 1;
    const e = REGISTER + Math.min(Math.max(key - 36, 0) >> 2, 13);
    const f = FIGURE + (lastMove * 3 + move) * 2 + even;
    const g = SWING + (i > 1 && size && key === pitch[i - 2] ? 1 : 0);
    const h = ECHO + (echoed ? (pitch[barAgo] === key ? 2 : 1) : 0);
    const j = DOUBLED + ((doubled[slot]! >> (key % 12)) & 1);
    const k = COMPANY + Math.min((Math.max(struck[slot]! - 1, 0) * companyScale + 0.7) | 0, 3);
    const ofNote = weights[a]! + weights[b]! + weights[c]! + weights[d]! + weights[e]!;
    const score = ofNote + weights[f]! + weights[g]! + weights[h]! + weights[j]! + weights[k]!;
    if (tally) for (const value of [a, b, c, d, e, f, g, h, j, k]) tally[value]!++;

    if (bars[bar * BAR_COLUMNS + NOTES]!++ === 0) activeBars++;
    bars[bar * BAR_COLUMNS + SCORES]! += score;
    bars[bar * BAR_COLUMNS + PITCHES]! += key;
    bars[bar * BAR_COLUMNS + VELOCITIES]! += velocity[i]!;
    bars[bar * BAR_COLUMNS + STEPS]! += move & 1;
    steps += move & 1;
    evens += even;
    total += score;
    loudness += velocity[i]!;
    pitchCounts[key]!++;
    if ((gap - duration[i]!) * secondsPerQuarter > BREATH && gap > 1) breaths++;
    figure = (figure << 8) | (step & 255);
    rhythm = (rhythm << 8) | Math.min(sixteenthAt(gap), 16);
    const figureSlot = scramble(figure ^ Math.imul(rhythm, 0x9e3779b1)) & (FIGURE_SLOTS - 1);
    const rhythmSlot = scramble(rhythm) & (FIGURE_SLOTS - 1);
    if (figureSeen[figureSlot] !== mark) newFigures++;
    if (rhythmSeen[rhythmSlot] !== mark) newRhythms++;
    figureSeen[figureSlot] = mark;
    rhythmSeen[rhythmSlot] = mark;
    lastGap = gap;
    lastMove = move;
  }

  let meanPitch = 0;
  let meanSquare = 0;
  let pitchEntropy = 0;
  for (let key = 0; key < 128; key++) {
    if (!pitchCounts[key]) continue;
    const share = pitchCounts[key]! / length;
    meanPitch += share * key;
    meanSquare += share * key * key;
    pitchEntropy -= share * Math.log2(share);
  }
  return {
    bars,
    noteScore: total / length,
    meanPitch,
    meanVelocity: loudness / length,
    pitchSpread: Math.sqrt(Math.max(meanSquare - meanPitch ** 2, 0)),
    pitchEntropy,
    stepShare: steps / length,
    evenShare: evens / length,
    activeBars,
    breaths,
    newFigures: newFigures / length,
    newRhythms: newRhythms / length,
  };
}
