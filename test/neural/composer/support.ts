import { randomIndex, seededRandom } from "../../../src/base/random.ts";
import { writeMidi } from "../../../src/formats/midi/write.ts";
import { pieceOf } from "../../../src/neural/composer/score.ts";
import { parametersOf } from "../../../src/neural/composer/shape.ts";
import { initialWeights } from "../../../src/neural/layers.ts";
import { tempFolder } from "../../support/folders.ts";

/** Untrained weights, with the normalisations' moved off 1 and 0 so that a slip in them shows. */
export const someWeights = (shape, seed = 1) =>
  initialWeights(
    parametersOf(shape).map((parameter) => ({ spread: 0.3, ...parameter })),
    seededRandom(seed),
  );

export const inTokenOrder = (a, b) => a.time - b.time || a.track - b.track || a.pitch - b.pitch;

const SCALE = [0, 2, 4, 5, 7, 9, 11];
const degree = (step) => 48 + 12 * Math.floor(step / 7) + SCALE[step % 7];

/** A made-up bar: six melody notes over a bass note and a triad. */
function madeUpBar(random) {
  const root = randomIndex(random, 5);
  const times = [0, 6, 12, 18, 24, 30, 36, 42];
  for (const _ of [1, 2]) times.splice(1 + randomIndex(random, times.length - 1), 1);
  return [
    ...times.map((time) => ({
      time,
      track: 0,
      pitch: degree(9 + randomIndex(random, 9)),
      duration: 6,
    })),
    { time: 0, track: 2, pitch: degree(root) - 12, duration: 24 },
    ...[0, 2, 4].map((step) => ({ time: 24, track: 2, pitch: degree(root + step), duration: 24 })),
  ].sort(inTokenOrder);
}

/** The bars of a made-up song, in which the first comes back five more times. */
export function madeUpBars(seed, count = 16) {
  const random = seededRandom(seed);
  const motif = madeUpBar(random);
  return Array.from({ length: count }, (_, i) => (i % 3 ? madeUpBar(random) : motif));
}

export const madeUpPiece = (seed, count = 16) => pieceOf(madeUpBars(seed, count), `Song ${seed}`);

/** A folder of made-up songs, 01.mid onwards, whose seeds are their numbers. */
export const songFolder = (count) =>
  tempFolder(
    Object.fromEntries(
      Array.from({ length: count }, (_, i) => [
        `${String(i + 1).padStart(2, "0")}.mid`,
        writeMidi(madeUpPiece(i + 1)),
      ]),
    ),
  );
