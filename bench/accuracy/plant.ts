// Synthetic borrowings: bars of one melody, disguised, in the place of bars of another.

import { type Random, randomIndex, shuffled } from "../../src/base/random.ts";
import { barAt } from "../../src/music/grid.ts";
import type { Note } from "../../src/music/notes.ts";
import { type Labelled, rowsOf, withMelody } from "./melodies.ts";

export interface Disguise {
  readonly bars: number;
  /** The share of notes that are varied: half of them in pitch, the rest dropped, split or moved. */
  readonly varied: number;
  /** The chance that note values are doubled. */
  readonly slowed: number;
  /** Lower the third, sixth and seventh of a major tune. */
  readonly minor?: boolean;
}

export interface Planted {
  readonly song: Labelled;
  /** The borrowed notes, as `song` has them. */
  readonly notes: readonly Note[];
  /** The first and last bar that hold borrowed notes, in `song`. */
  readonly bars: readonly [number, number];
  readonly sourceBars: readonly [number, number];
}

/** A passage must have this many notes a bar, so that it is a tune and not a rest. */
const LEAST_NOTES_A_BAR = 2.5;

/** Some whole bars of a melody, from time 0, or nothing if it has no such stretch. */
function someBars(song: Labelled, bars: number, random: Random) {
  const { downbeats } = song.grid;
  const rows = rowsOf(song);
  const starts = shuffled(
    [...downbeats.keys()].slice(0, Math.max(0, downbeats.length - bars)),
    random,
  );
  for (const start of starts) {
    const inside = rows.filter(
      ([onset]) => barAt(song.grid, onset) > start && barAt(song.grid, onset) <= start + bars,
    );
    if (inside.length < LEAST_NOTES_A_BAR * bars) continue;
    const origin = downbeats[start]!;
    return {
      inside,
      notes: inside.map(([onset, duration, pitch]): Note => [onset - origin, duration, pitch]),
      length: downbeats[start + bars]! - origin,
    };
  }
}

/** Some bars of a melody as a song of their own. */
export function clip(song: Labelled, bars: number, random: Random): Labelled {
  const passage = someBars(song, bars, random);
  return passage ? withMelody(song, passage.inside) : song;
}

/** The first bars of a melody, and at least eight notes. */
export const openingOf = (song: Labelled, bars: number): Labelled => {
  const rows = rowsOf(song);
  const last = barAt(song.grid, rows[0]![0]) + bars - 1;
  return withMelody(
    song,
    rows.filter(([onset], i) => i < 8 || barAt(song.grid, onset) <= last),
  );
};

export function vary(notes: Note[], share: number, random: Random): Note[] {
  const chosen = new Set(
    shuffled([...notes.keys()], random).slice(0, Math.round(share * notes.length)),
  );
  const aside = () => [-4, -3, -2, -2, -1, -1, 1, 1, 2, 2, 3, 4][randomIndex(random, 12)]!;
  return notes.flatMap(([onset, duration, pitch], i): Note[] => {
    if (!chosen.has(i)) return [[onset, duration, pitch]];
    const half = Math.min((notes[i + 1]?.[0] ?? onset + duration) - onset, 1) / 2;
    const kind = random();
    if (kind < 0.5) return [[onset, duration, pitch + aside()]];
    if (kind < 0.7) return [];
    if (kind < 0.8) return [[onset + half, half, pitch]];
    return [
      [onset, half, pitch],
      [onset + half, half, pitch + (kind < 0.85 ? 0 : aside())],
    ];
  });
}

function toMinor(notes: Note[]): Note[] {
  const fit = (tonic: number) =>
    notes.filter(([, , pitch]) => (0xab5 >> ((pitch + 12 - tonic) % 12)) & 1).length;
  const tonic = [...Array(12).keys()].reduce((best, each) => (fit(each) > fit(best) ? each : best));
  return notes.map(([onset, duration, pitch]) => [
    onset,
    duration,
    pitch - ((0xa10 >> ((pitch + 12 - tonic) % 12)) & 1),
  ]);
}

export function plant(
  source: Labelled,
  host: Labelled,
  disguise: Disguise,
  random: Random,
): Planted | undefined {
  const passage = someBars(source, disguise.bars, random);
  if (!passage) return undefined;
  const stretch = random() < disguise.slowed ? 2 : 1;
  const semitones = [-6, -5, -4, -3, -2, -1, 1, 2, 3, 4, 5][randomIndex(random, 11)]!;
  const length = passage.length * stretch;
  const rows = rowsOf(host);
  const { downbeats } = host.grid;
  const places = [...downbeats].filter(
    (time) => time >= rows[0]![0] - 4 && time + length <= rows.at(-1)![0],
  );
  const at = places[randomIndex(random, places.length)];
  if (at === undefined) return undefined;
  const borrowed = vary(
    disguise.minor ? toMinor(passage.notes) : passage.notes,
    disguise.varied,
    random,
  ).map(
    ([onset, duration, pitch]): Note => [
      at + onset * stretch,
      duration * stretch,
      pitch + semitones,
    ],
  );
  const kept = rows.filter(([onset]) => onset < at - 0.1 || onset >= at + length - 0.01);
  const ends = (song: Labelled, notes: Note[]) =>
    [barAt(song.grid, notes[0]![0]), barAt(song.grid, notes.at(-1)![0])] as const;
  return {
    song: withMelody(host, [...kept, ...borrowed]),
    notes: borrowed,
    bars: ends(host, borrowed),
    sourceBars: ends(source, passage.inside),
  };
}

/** A tune sung to other words: notes split or joined, pushed ahead of the beat, and phrase ends changed. */
export function resung(notes: Note[], share: number, random: Random): Note[] {
  const scale = [...new Set(notes.map(([, , pitch]) => pitch))].sort((a, b) => a - b);
  const step = (pitch: number, by: number) => scale[scale.indexOf(pitch) + by] ?? pitch;
  const aside = (pitch: number) =>
    step(pitch, [-2, -1, -1, -1, 1, 1, 1, 2][randomIndex(random, 8)]!);
  const sung: Note[] = [];
  let freeUntil = -Infinity;
  for (const [i, [onset, duration, pitch]] of notes.entries()) {
    const room = (notes[i + 1]?.[0] ?? onset + duration) - onset;
    const before = onset - (sung.at(-1)?.[0] ?? -Infinity);
    if (random() < share / 8) freeUntil = onset + 1 + randomIndex(random, 4);
    const kind = random() / share;
    const heard =
      onset < freeUntil ? aside(aside(pitch)) : kind >= 0.75 && kind < 1 ? aside(pitch) : pitch;
    if (kind < 0.2 && room < 2 && i) continue;
    const moved =
      kind >= 0.2 && kind < 0.45
        ? before > 0.5 && random() < 0.6
          ? -0.5
          : room > 0.5
            ? 0.5
            : 0
        : 0;
    if (onset + moved > (sung.at(-1)?.[0] ?? -Infinity))
      sung.push([onset + moved, duration, heard]);
    if (kind >= 0.45 && kind < 0.75 && room >= 0.5) {
      sung.push([onset + Math.min(room / 2, 1), room / 2, random() < 0.6 ? heard : aside(pitch)]);
    }
  }
  return sung;
}
