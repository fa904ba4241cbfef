import { randomIndex, seededRandom } from "../../src/base/random.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { ratePair, verdictOn } from "../../src/match/verdict.ts";
import { analyse } from "../../src/music/song.ts";
import { piece } from "./tunes.ts";

export const song = (parts, overrides = {}) =>
  analyse(
    piece(Array.isArray(parts) || typeof parts === "string" ? { melody: parts } : parts, overrides),
    { barlines: "file" },
  );

export const judge = async (query, source, { always } = {}) =>
  verdictOn(query, source, await ratePair(methodsOf(), query, source), always);

const MAJOR = [0, 2, 4, 5, 7, 9, 11];
const HALF_BARS = [
  [2],
  [1, 1],
  [1.5, 0.5],
  [0.5, 0.5, 1],
  [1, 0.5, 0.5],
  [0.5, 0.5, 0.5, 0.5],
  [0.5, 1, 0.5],
  [0.75, 0.25, 1],
];
const MOVES = [-4, -3, -2, -2, -1, -1, -1, -1, 0, 0, 1, 1, 1, 1, 2, 2, 3, 4];

/** Note rows of a made-up tune in C major and 4/4. */
export function madeUp(seed, bars, start = 0) {
  const random = seededRandom(seed * 7919);
  const rows = [];
  let time = start;
  let degree = 4;
  while (time < start + 4 * bars) {
    for (const length of HALF_BARS[randomIndex(random, HALF_BARS.length)]) {
      degree += MOVES[randomIndex(random, MOVES.length)];
      if (degree < 0 || degree > 11) degree += degree < 0 ? 4 : -4;
      rows.push([time, length, 60 + 12 * Math.floor(degree / 7) + MAJOR[degree % 7]]);
      time += length;
    }
  }
  return rows;
}

export const moved = (rows, { start = 0, semitones = 0, stretch = 1 }) =>
  rows.map(([onset, duration, pitch]) => [
    start + onset * stretch,
    duration * stretch,
    pitch + semitones,
  ]);
