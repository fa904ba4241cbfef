// Made-up tunes, as a simple generator writes them: each of a few styles has a handful of rhythms and
// steps, some within a fifth and in even notes, so its tunes agree by chance more than people's do.
import { pick, type Random, randomIndex, shuffled } from "../../src/base/random.ts";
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
  [-1, 1],
  [-1, 0, 1],
  [-1, -1, -1, 1, 1, 1, 0, -2, 2],
];
const EVEN = [[[1, 1]], [[0.5, 0.5, 0.5, 0.5]], [[1, 1], [0.5, 0.5, 0.5, 0.5], [2]]];
/** In degrees of the scale. */
const RANGES = [12, 5, 8, 5, 4, 6, 12, 5, 5, 7, 5];
const SCALE = [0, 2, 4, 5, 7, 9, 11, 12, 14, 16, 17, 19];
const STYLES = 126;
const TUNES = 24;

/** Even notes, some half bars, or a few whole bars. */
function rhythmsOf(style: number, random: Random): number[][] {
  if (style % 3 === 0) return pick(EVEN, random);
  if (style % 3 === 1) return shuffled(HALF_BARS, random).slice(0, 4 + randomIndex(random, 7));
  return Array.from({ length: 3 + randomIndex(random, 6) }, () => [
    ...pick(HALF_BARS, random),
    ...pick(HALF_BARS, random),
  ]);
}

export function randomWalks(template: RealSong, random: Random): RealSong[] {
  return Array.from({ length: STYLES }, (_, style) => {
    const rhythms = rhythmsOf(style, random);
    const range = RANGES[Math.floor(style / 3) % RANGES.length]!;
    const lowest = randomIndex(random, Math.min(SCALE.length - range + 1, 6));
    const scale = SCALE.slice(lowest, lowest + range);
    return Array.from({ length: TUNES }, (_, number): RealSong => {
      const rows: Note[] = [];
      for (
        let time = 0, degree = range >> 1, end = 4 * pick([8, 16, 16, 24, 32, 64], random);
        time < end;
      ) {
        for (const length of pick(rhythms, random)) {
          const step = pick(STEPS[style % STEPS.length]!, random);
          degree = [degree + step, degree - step, degree].find((each) => each in scale)!;
          rows.push([time, length, 57 + scale[degree]!]);
          time += length;
        }
      }
      return madeUp(template, `walk ${style} ${number}`, rows);
    });
  }).flat();
}

/** In bars of four quarter notes. */
export function madeUp(template: RealSong, name: string, rows: readonly Note[]): RealSong {
  const { piece, melody } = withMelody(template, rows);
  const grid = writtenGrid({ ...piece, meters: [], downbeats: undefined });
  return { ...template, piece, melody, grid, name, family: name };
}
