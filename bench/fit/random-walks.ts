// Made-up tunes, as a simple generator writes them: each of a few styles has a handful of rhythms and
// steps, so its tunes agree by chance more than people's do.
import { pick, type Random, shuffled } from "../../src/base/random.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import type { Note } from "../../src/music/notes.ts";
import { withMelody } from "../accuracy/melodies.ts";
import type { RealSong } from "../support/world.ts";

const HALF_BARS = [
  [2],
  [1, 1],
  [1, 1],
  [1.5, 0.5],
  [0.5, 1.5],
  [1, 0.5, 0.5],
  [0.5, 0.5, 1],
  [0.5, 1, 0.5],
  [0.5, 0.5, 0.5, 0.5],
  [0.75, 0.25, 1],
  [1, 0.75, 0.25],
  [0.5, 0.25, 0.25, 1],
];
const STEPS = [
  [-2, -1, -1, 0, 1, 1, 2],
  [-3, -2, -1, 0, 1, 2, 3],
  [-4, -2, -1, -1, -1, 1, 1, 1, 2, 3],
  [-2, -1, 1, 2],
];
const SCALE = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19];
const STYLES = 6;
const TUNES = 150;

export function randomWalks(template: RealSong, random: Random): RealSong[] {
  return Array.from({ length: STYLES }, (_, style) => {
    const rhythms = shuffled(HALF_BARS, random).slice(0, 5 + style);
    return Array.from({ length: TUNES }, (_, number): RealSong => {
      const rows: Note[] = [];
      for (let time = 0, degree = 5, end = 4 * pick([8, 16, 16, 24, 32], random); time < end; ) {
        for (const length of pick(rhythms, random)) {
          const step = pick(STEPS[style % STEPS.length]!, random);
          degree += SCALE[degree + step] === undefined ? -step : step;
          rows.push([time, length, 57 + SCALE[degree]!]);
          time += length;
        }
      }
      const { piece, melody } = withMelody(template, rows);
      const name = `made up ${style} ${number}`;
      const grid = writtenGrid({ ...piece, meters: [], downbeats: undefined });
      return { ...template, piece, melody, grid, name, family: name };
    });
  }).flat();
}
