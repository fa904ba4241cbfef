// Pieces that stand for a model's output: some bars of one texture of a song, perhaps disguised.
import { pick, type Random, randomIndex } from "../../src/base/random.ts";
import { type Note, noteRows, notesFrom } from "../../src/music/notes.ts";
import {
  DEFAULT_QUARTERS_PER_MINUTE,
  noteCount,
  type Part,
  type Piece,
  pitchedParts,
} from "../../src/music/piece.ts";
import type { Song } from "../../src/music/song.ts";

const BARS = 16;
/** A part that plays fewer notes than this in those bars is no piece. */
const LEAST_NOTES = 24;

const partOfLine = ({ piece, melody }: Song, role: string) =>
  melody.lines.filter((line) => line.role === role).map(({ parts }) => piece.parts[parts[0]!]!);

export const TEXTURES = {
  whole: ({ piece }) => [...piece.parts],
  melody: (song) => partOfLine(song, "melody"),
  accompaniment(song) {
    const taken = [...partOfLine(song, "melody"), ...partOfLine(song, "bass")];
    const others = pitchedParts(song.piece).filter((part) => !taken.includes(part));
    return others.sort((a, b) => b.notes.length - a.notes.length).slice(0, 1);
  },
  bass: (song) => partOfLine(song, "bass"),
  drums: ({ piece }) => piece.parts.filter(({ drums }) => drums),
} satisfies Record<string, (song: Song) => Part[]>;
export type Texture = keyof typeof TEXTURES;

function secondsAt({ tempos }: Piece, time: number): number {
  let [seconds, from, pace] = [0, 0, DEFAULT_QUARTERS_PER_MINUTE];
  for (const tempo of tempos.filter((each) => each.time < time)) {
    seconds += (60 * (tempo.time - from)) / pace;
    [from, pace] = [tempo.time, tempo.quartersPerMinute];
  }
  return seconds + (60 * (time - from)) / pace;
}

interface Disguise {
  readonly transposed?: boolean;
  /** Quarters after a downbeat at which the piece begins. */
  readonly late?: number;
  readonly time?: (time: number, piece: Piece) => number;
}

export const DISGUISES: Record<string, Disguise> = {
  verbatim: {},
  transposed: { transposed: true },
  "cut mid-bar": { late: 1.5 },
  rounded: { time: (time) => Math.round(4 * time) / 4 },
  doubled: { time: (time) => 2 * time },
  "in performance time": { time: (time, piece) => 2 * secondsAt(piece, time) },
};

/** Some bars of a texture, from time 0, if the song has such. */
export function outputFrom(
  song: Song,
  texture: Texture,
  disguise: Disguise,
  random: Random,
  bars = BARS,
): Piece | undefined {
  const { downbeats } = song.grid;
  const { late = 0, time = (onset: number) => onset } = disguise;
  for (let attempt = 0; attempt < 5; attempt++) {
    const first = randomIndex(random, Math.max(downbeats.length - bars, 1));
    const [from, to] = [downbeats[first]! + late, downbeats[first + bars] ?? Infinity];
    const semitones = disguise.transposed ? pick([-5, -3, -2, 1, 2, 4], random) : 0;
    const at = (onset: number) => Math.max(time(onset, song.piece) - time(from, song.piece), 0);
    const parts = TEXTURES[texture](song).flatMap((part): Part[] => {
      const rows = noteRows(part.notes)
        .filter(([onset]) => onset >= from - 0.05 && onset < to - 0.05)
        .map(
          ([onset, length, pitch]): Note => [
            at(onset),
            Math.max(at(onset + length) - at(onset), 0.1),
            Math.min(Math.max(pitch + (part.drums ? 0 : semitones), 0), 127),
          ],
        );
      return rows.length
        ? [{ name: "", drums: part.drums, program: part.program, notes: notesFrom(rows) }]
        : [];
    });
    if (noteCount(parts) >= Math.min(LEAST_NOTES, 6 * bars)) return pieceOf(parts);
  }
}

export const pieceOf = (parts: Part[]): Piece => ({
  format: "midi",
  title: "",
  parts,
  meters: [],
  tempos: [],
  syllables: [],
  repairs: [],
});

export function randomNotes(random: Random): Piece {
  const rows = Array.from(
    { length: 8 * BARS },
    (): Note => [randomIndex(random, 16 * BARS) / 4, 0.5, 48 + randomIndex(random, 36)],
  );
  return pieceOf([{ name: "", drums: false, notes: notesFrom(rows) }]);
}
