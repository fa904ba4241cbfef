import { seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { piece } from "../support/tunes.ts";

const SCALE = [55, 57, 59, 60, 62, 64, 65, 67, 69, 71, 72, 74, 76];
const BARS = [
  [1, 1, 1, 1],
  [1.5, 0.5, 1, 1],
  [0.5, 0.5, 1, 2],
  [1, 0.5, 0.5, 0.5, 0.5, 1],
  [2, 1, 0.5, 0.5],
  [0.5, 1, 0.5, 0.75, 0.25, 1],
];

/** Note rows of a made-up tune in 4/4. */
export function madeUp(seed, bars = 8) {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const rows = [];
  for (let time = 0, degree = 6; time < 4 * bars; ) {
    for (const length of pick(BARS)) {
      degree = Math.abs(12 - Math.abs(12 - degree - pick([-3, -2, -1, -1, 1, 1, 2, 4])));
      rows.push([time, length, SCALE[degree]]);
      time += length;
    }
  }
  return rows;
}

export const midiOf = (rows) => writeMidi(piece({ Melody: rows }));

/** `{ "songs/N.mid": bytes }` for made-up songs of 24 bars. */
export const madeUpSongs = (count, folder = "songs", first = 100) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, i) => [`${folder}/${i}.mid`, midiOf(madeUp(first + i, 24))]),
  );
