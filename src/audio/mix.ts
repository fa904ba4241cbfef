// A mix: its tuning, the strength of each semitone, and the line that stands out.
import { LOWEST_PITCH, MAP_PITCHES } from "../music/recording.ts";
import { CONTOUR_BINS } from "./basic-pitch.ts";
import type { Held } from "./notes.ts";

/** Basic Pitch gives about this much, of 255, to a pitch that is not there. */
const ABSENT = 28;
/** The bin in the middle of the lowest semitone's three. */
const CENTRE = 1;

/** The mean of all pitches' fractions of a semitone, on a circle; and how closely they keep to it. */
function tuningOf(contours: Uint8Array) {
  const sums = [0, 0, 0];
  for (let i = 0; i < contours.length; i++) sums[i % 3]! += Math.max(contours[i]! - ABSENT, 0) ** 2;
  const [flat, middle, sharp] = sums as [number, number, number];
  const [x, y] = [middle - (sharp + flat) / 2, Math.sqrt(0.75) * (sharp - flat)];
  return {
    tuning: Math.atan2(y, x) / (2 * Math.PI),
    inTune: Math.hypot(x, y) / (flat + middle + sharp + 1),
  };
}

/** `contours` has `CONTOUR_BINS` strengths for each frame, to 255. */
export function mapOf(contours: Uint8Array) {
  const { tuning, inTune } = tuningOf(contours);
  const frames = contours.length / CONTOUR_BINS;
  const map = new Uint8Array(frames * MAP_PITCHES);
  // A singer's pitch between two semitones counts for both.
  const near = [-3, -2, -1, 0, 1, 2, 3]
    .map((offset) => ({ offset, weight: Math.exp(-(((offset / 3 - tuning) / 0.5) ** 2)) }))
    .filter(({ weight }) => weight > 0.05);
  for (let frame = 0; frame < frames; frame++) {
    for (let pitch = 0; pitch < MAP_PITCHES; pitch++) {
      let sum = 0;
      for (const { offset, weight } of near) {
        const bin = 3 * pitch + CENTRE + offset;
        if (bin < 0 || bin >= CONTOUR_BINS) continue;
        sum += weight * Math.max(contours[frame * CONTOUR_BINS + bin]! - ABSENT, 0) ** 2;
      }
      map[frame * MAP_PITCHES + pitch] = Math.min(Math.round(Math.sqrt(sum)), 255);
    }
  }
  return { tuning, inTune, map };
}

/** A melody seldom lies below or above these pitches. */
const REGISTER = { low: 52, high: 86 };
/** What a frame's silence is worth, as a share of a strong pitch; and the cost of a note, and of each semitone of its leap. */
const LINE = { silence: 0.3, note: 1.6, semitone: 0.22, resume: 1.2 };

/** The strongest line that moves as a melody does. Each pitch has a silence after it, which remembers it. */
export function lineIn(map: Uint8Array): Held[] {
  const frames = map.length / MAP_PITCHES;
  const states = 2 * MAP_PITCHES;
  const register = Array.from({ length: MAP_PITCHES }, (_, row) => {
    const pitch = LOWEST_PITCH + row;
    return (
      1 / (1 + Math.exp((REGISTER.low - pitch) / 3)) / (1 + Math.exp((pitch - REGISTER.high) / 4))
    );
  });
  const strongest = Float32Array.from({ length: frames }, (_, frame) =>
    register.reduce(
      (most, weight, row) => Math.max(most, weight * map[frame * MAP_PITCHES + row]!),
      0,
    ),
  );
  const strong = Math.max(strongest.sort()[Math.floor(0.8 * frames)] ?? 0, 20);
  const from = new Uint8Array(frames * states);
  let [scores, next] = [new Float32Array(states), new Float32Array(states)];
  const [reach, origin] = [new Float32Array(MAP_PITCHES), new Uint8Array(MAP_PITCHES)];
  const spread = (row: number, neighbour: number) => {
    if (reach[neighbour]! - LINE.semitone <= reach[row]!) return;
    reach[row] = reach[neighbour]! - LINE.semitone;
    origin[row] = origin[neighbour]!;
  };
  for (let frame = 0; frame < frames; frame++) {
    for (let row = 0; row < MAP_PITCHES; row++) {
      const [moved, resumed] = [scores[row]! - LINE.note, scores[MAP_PITCHES + row]! - LINE.resume];
      reach[row] = Math.max(moved, resumed);
      origin[row] = moved >= resumed ? row : MAP_PITCHES + row;
    }
    for (let row = 1; row < MAP_PITCHES; row++) spread(row, row - 1);
    for (let row = MAP_PITCHES - 2; row >= 0; row--) spread(row, row + 1);
    for (let row = 0, rest = MAP_PITCHES; row < MAP_PITCHES; row++, rest++) {
      const strength = (register[row]! * map[frame * MAP_PITCHES + row]!) / strong;
      next[row] = Math.max(scores[row]!, reach[row]!) + Math.log((strength + 0.06) / LINE.silence);
      from[frame * states + row] = scores[row]! >= reach[row]! ? row : origin[row]!;
      next[rest] = Math.max(scores[rest]!, scores[row]!);
      from[frame * states + rest] = scores[rest]! >= scores[row]! ? rest : row;
    }
    [scores, next] = [next, scores];
  }
  const held: Held[] = [];
  let state = scores.indexOf(Math.max(...scores));
  for (let frame = frames - 1, to = frames; frame >= 0; frame--) {
    const before = from[frame * states + state]!;
    if (before === state && frame) continue;
    if (state < MAP_PITCHES && to - frame > 1)
      held.push({ from: frame, to, pitch: LOWEST_PITCH + state });
    [state, to] = [before, frame];
  }
  return held.reverse();
}

/** The line's pitch as it sounds, in cents: the centre of the strengths near each of its notes. */
export function curveOf(line: readonly Held[], contours: Uint8Array, tuning: number): Uint16Array {
  const cents = new Uint16Array(contours.length / CONTOUR_BINS);
  for (const { from, to, pitch } of line) {
    const middle = 3 * (pitch - LOWEST_PITCH + tuning) + CENTRE;
    const [low, high] = [
      Math.max(Math.round(middle) - 2, 0),
      Math.min(Math.round(middle) + 2, CONTOUR_BINS - 1),
    ];
    for (let frame = from; frame < to; frame++) {
      let [sum, moment] = [1, middle];
      for (let bin = low; bin <= high; bin++) {
        const weight = Math.max(contours[frame * CONTOUR_BINS + bin]! - ABSENT, 0) ** 2;
        sum += weight;
        moment += weight * bin;
      }
      cents[frame] = Math.round(100 * (LOWEST_PITCH + (moment / sum - CENTRE) / 3));
    }
  }
  return cents;
}
