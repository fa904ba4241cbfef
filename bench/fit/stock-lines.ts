// Made-up exercises and accompaniments: one figure taken up and down a scale, or through some chords.
// Anyone may write the same one.
import { pick, type Random, randomIndex, shuffled } from "../../src/base/random.ts";
import type { Note } from "../../src/music/notes.ts";
import { rowsOf } from "../accuracy/melodies.ts";
import type { RealSong } from "../support/world.ts";
import { madeUp } from "./random-walks.ts";

const SCALES = [
  [0, 2, 4, 5, 7, 9, 11],
  [0, 2, 4, 5, 7, 9, 11],
  [0, 2, 3, 5, 7, 8, 10],
  [0, 2, 4, 7, 9],
  [0, 3, 5, 6, 7, 10],
  [0, 4, 7],
  [0, 3, 7, 10],
  [...Array(12).keys()],
];
/** Semitones above a chord's root. */
const CHORD_TONES = [0, 0, 4, 4, 7, 7, 9, 10, 12];
const ROOTS = [[0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 0], [0, 5, 0, 7], [0, 7, 9, 5], [0, 9, 2, 7], [0]];
const RHYTHMS = [[1], [0.5], [0.5], [0.25], [2 / 3, 1 / 3], [0.75, 0.25], [1.5, 1.5, 1], [2]];
const FIGURES = 70;
/** Each figure is written so many times, at different lengths and pitches. */
const WRITINGS = 12;

function scaleRun(random: Random): number[] {
  const scale = pick(SCALES, random);
  const up = Array.from(
    { length: pick([5, scale.length + 1, 2 * scale.length + 1], random) },
    (_, i) => scale[i % scale.length]! + 12 * Math.floor(i / scale.length),
  );
  return [...up, ...(random() < 0.5 ? up : up.slice(1, -1)).toReversed()];
}

function throughChords(random: Random): number[] {
  const figure = Array.from({ length: pick([1, 2, 4, 4, 8, 8], random) }, (_, i) =>
    i ? pick(CHORD_TONES, random) : 0,
  );
  const bar = figure.length < 4 ? [...figure, ...figure, ...figure, ...figure] : figure;
  return pick(ROOTS, random).flatMap((root) => bar.map((tone) => root + tone));
}

export function stockLines(template: RealSong, random: Random): RealSong[] {
  return Array.from({ length: FIGURES }, (_, figure) => {
    const pitches = (figure % 3 ? throughChords : scaleRun)(random);
    const rhythm = pick(RHYTHMS, random);
    return Array.from({ length: WRITINGS }, (_, writing) => {
      const [lowest, end] = [36 + randomIndex(random, 28), 4 * pick([2, 4, 8, 12, 24], random)];
      const rows: Note[] = [];
      for (let i = 0, time = 0; time < end - 1e-6; time += rhythm[i++ % rhythm.length]!)
        rows.push([time, rhythm[i % rhythm.length]!, lowest + pitches[i % pitches.length]!]);
      return madeUp(template, `figure ${figure} ${writing}`, rows);
    });
  }).flat();
}

/** Each of those lines as an interlude between two excerpts, which no other of them has. */
export function betweenTunes(
  lines: readonly RealSong[],
  excerpts: readonly RealSong[],
  random: Random,
): RealSong[] {
  const unused = shuffled(
    [...new Map(excerpts.map((each) => [each.family, each])).values()],
    random,
  );
  return lines.slice(0, unused.length >> 1).map((line) => {
    const rows: Note[] = [];
    for (const section of [unused.pop()!, line, unused.pop()!].map(rowsOf)) {
      const start = 4 * (Math.ceil((rows.at(-1)?.[0] ?? 0) / 4 + 0.01) - (section[0]![0] >> 2));
      for (const [onset, length, pitch] of section) rows.push([start + onset, length, pitch]);
    }
    return madeUp(line, line.name, rows);
  });
}
