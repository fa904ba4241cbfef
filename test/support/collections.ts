import { setTimeout as sleep } from "node:timers/promises";
import { randomIndex, scramble, seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { piece } from "./tunes.ts";

const SCALE = [55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74, 76, 77];
const BARS = [
  [1, 1, 1, 1],
  [1.5, 0.5, 1, 1],
  [0.5, 0.5, 1, 2],
  [1, 0.5, 0.5, 1, 0.5, 0.5],
  [2, 0.5, 0.5, 1],
  [1, 0.75, 0.25, 2],
];

/** A made-up tune in 4/4: the same notes for the same number. */
export function tune(number, bars = 16) {
  const random = seededRandom(scramble(number + 1));
  const rows = [];
  for (let time = 0, step = 7; time < 4 * bars; ) {
    for (const length of BARS[randomIndex(random, BARS.length)]) {
      step = Math.min(
        Math.abs(step + randomIndex(random, 7) - 3),
        SCALE.length - 1 - (rows.length % 2),
      );
      rows.push([time, length, SCALE[step]]);
      time += length;
    }
  }
  return rows;
}

export const moved = (rows, { later = 0, semitones = 0, stretch = 1 }) =>
  rows.map(([onset, length, pitch]) => [
    onset * stretch + later,
    length * stretch,
    pitch + semitones,
  ]);

export const bars = (rows, from, to) =>
  rows.filter(([onset]) => onset >= 4 * (from - 1) && onset < 4 * to);

/** A tune whose bars 5 to 10 are those of another, a fourth higher. */
export const borrowing = (own, source) => [
  ...bars(tune(own), 1, 4),
  ...moved(bars(tune(source), 5, 10), { semitones: 5 }),
  ...bars(tune(own), 11, 16),
];

export const midi = (rows, others = {}) => writeMidi(piece({ Melody: rows, ...others }));

/** Files `folder/N.mid` of the tunes `from` up to `to`. */
export const tunes = (folder, from, to) =>
  Object.fromEntries(
    Array.from({ length: to - from }, (_, i) => [
      `${folder}/${from + i}.mid`,
      midi(tune(from + i)),
    ]),
  );

export async function until(condition) {
  while (!condition()) await sleep(2);
}
