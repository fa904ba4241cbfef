/** Tunes merged with an accompaniment, in the many ways that a piano part can hold both. */

import { countUpTo } from "../../src/base/arithmetic.ts";
import { pick, type Random, randomIndex } from "../../src/base/random.ts";
import { type Note, notesFrom } from "../../src/music/notes.ts";
import type { Piece } from "../../src/music/piece.ts";
import { fullRows } from "../support/melody.ts";

export interface Layers {
  readonly tune: readonly Note[];
  readonly backing: readonly Note[];
}

export function pop909Layers({ parts }: Piece, backing = /BRIDGE|PIANO/): Layers {
  const rows = (pattern: RegExp) =>
    parts.filter(({ name }) => pattern.test(name)).flatMap(({ notes }) => fullRows(notes));
  return { tune: rows(/MELODY/), backing: rows(backing) };
}

export const mapLayers = (
  { tune, backing }: Layers,
  change: (note: Note, inTune: boolean) => Note,
): Layers => ({
  tune: tune.map((note) => change(note, true)),
  backing: backing.map((note) => change(note, false)),
});

export const flattened = (layers: Layers): Layers =>
  mapLayers(layers, ([onset, duration, pitch]) => [onset, duration, pitch, 80]);

/** As another player might have played it: each layer with its own touch, and some notes missed. */
export function replayed({ tune, backing }: Layers, random: Random): Layers {
  const spread = (width: number) => width * (random() - 0.5);
  const loudness = 0.75 + 0.25 * random();
  const replay = (notes: readonly Note[], missed: number) => {
    const [lift, hold] = [spread(10), 1 + spread(0.3)];
    return notes
      .filter(() => random() > missed)
      .map(
        ([onset, duration, pitch, velocity]): Note => [
          onset,
          duration * (hold + spread(0.15)),
          pitch,
          Math.max(Math.round(velocity! * loudness + lift + spread(6)), 1),
        ],
      );
  };
  return { tune: replay(tune, 0.01), backing: replay(backing, 0.12 * random()) };
}

/** As a sequencer has it: flat, uneven without meaning, or with the tune somewhat louder. */
export function revoiced(layers: Layers, random: Random): Layers {
  const lift = pick([0, 0, 0, 0, 6, 15, -4], random);
  const noise = pick([0, 0, 12, 30], random);
  return mapLayers(layers, ([onset, duration, pitch], inTune) => {
    const velocity = 80 + (inTune ? lift : 0) + Math.round((random() - 0.5) * noise);
    return [onset, duration, pitch, velocity];
  });
}

/** As a score has it: on a grid of sixteenths, each note lasting until the next of its layer. */
export function engraved({ tune, backing }: Layers): Layers {
  const phase = tune[0]![0] % 0.25;
  const legato = (notes: readonly Note[], longest: number) => {
    const snapped = notes.map(([onset]) => Math.round((onset - phase) * 4) / 4 + 1);
    const times = snapped.toSorted((a, b) => a - b);
    return notes.map(([, duration, pitch, velocity], i): Note => {
      const gap = (times[countUpTo(times, snapped[i]!)] ?? Infinity) - snapped[i]!;
      return [snapped[i]!, gap - duration > longest ? Math.ceil(duration) : gap, pitch, velocity];
    });
  };
  return { tune: legato(tune, 0.75), backing: legato(backing, 1) };
}

/** As a solo arrangement has it: the tune on top, and no long stretch without it. */
export function tuneOnTop({ tune, backing }: Layers, lift: number): Layers {
  const onsets = tune.map(([onset]) => onset);
  const under = ([onset, , pitch]: Note) => {
    const latest = tune[Math.max(countUpTo(onsets, onset + 0.1) - 1, 0)]!;
    return pitch < latest[2] + lift && Math.abs(onset - latest[0]) < 6;
  };
  return {
    tune: tune.map(([onset, duration, pitch, velocity]) => [
      onset,
      duration,
      pitch + lift,
      velocity,
    ]),
    backing: backing.filter(under),
  };
}

/** Adds a third, a sixth or an octave under some or all of the tune's notes. */
export function harmonised({ tune, backing }: Layers, random: Random): Layers {
  const share = pick([0.3, 0.6, 1], random);
  const below = pick([[12], [3, 4], [8, 9], [3, 4, 5, 8, 9]], random);
  const harmony = tune
    .filter(() => random() < share)
    .map(
      ([onset, length, pitch, velocity]): Note => [
        onset,
        length,
        pitch - pick(below, random),
        velocity,
      ],
    );
  return { tune, backing: [...backing, ...harmony] };
}

/** Steps of a figure, as chord tones from the bass up: root, root, third, fifth, root. */
const FIGURES: readonly (readonly number[][])[] = [
  [[1], [3], [2], [3]],
  [[0], [1, 2, 3]],
  [[0], [2, 3, 4], [2, 3, 4]],
  [[0], [1], [2], [3], [4], [3], [2], [1]],
  [[1], [3], [4], [3]],
  [[1, 2, 3]],
  [
    [0, 1],
    [2, 3, 4],
    [2, 3, 4],
    [2, 3, 4],
  ],
  [[0], [3], [1], [3]],
];

/** A stock left hand (Alberti, oom-pah, waltz, broken or block chords) on the best-fitting triads. */
export function accompanied(tune: readonly Note[], random: Random): Layers {
  const { onset, pitch } = notesFrom(tune);
  const figure = pick(FIGURES, random);
  const step = figure.length === 1 ? pick([1, 2, 4], random) : pick([0.25, 0.5, 0.5, 1], random);
  const span = step * figure.length * Math.ceil(2 / (step * figure.length));
  const floor = pitch.toSorted()[Math.floor(pitch.length / 10)]! - 16 - randomIndex(random, 8);
  const sounding = step * pick([1, 1, 0.9, 0.5], random);
  const backing: Note[] = [];
  for (let time = Math.floor(onset[0]!); time <= onset.at(-1)!; time += span) {
    const heard = pitch.subarray(countUpTo(onset, time - 0.1), countUpTo(onset, time + span - 0.1));
    const triads = Array.from({ length: 24 }, (_, i) => {
      const root = floor + (i >> 1);
      const tones = [root - 12, root, root + 3 + (i & 1), root + 7, root + 12];
      const fit = heard.filter((key) => tones.some((tone) => (key - tone) % 12 === 0)).length;
      return { tones, fit: fit + random() / 2 };
    });
    const { tones } = triads.reduce((a, b) => (b.fit > a.fit ? b : a));
    for (let i = 0; i * step < span; i++) {
      for (const tone of figure[i % figure.length]!) {
        backing.push([time + i * step, sounding, tones[tone]!, 80]);
      }
    }
  }
  return { tune, backing };
}
