// POP909's songs with its authors' chords, beat by beat.
import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { beatsOf, featuresOf } from "../../src/music/harmony/beats.ts";
import { clockOf } from "../../src/music/seconds.ts";
import { loadSong } from "./data.ts";

const NATURALS = "C.D.EF.G.A.B";
/** In place of a chord's number: one that is neither major nor minor, and none. */
export const [OTHER, NONE] = [-1, -2];

function numberOf(label: string): number {
  const [, letter, sign, quality] = label.match(/^([A-G])([#b]?):(.*)/) ?? [];
  if (!letter) return NONE;
  const root = (NATURALS.indexOf(letter) + 12 + (sign === "#" ? 1 : sign ? -1 : 0)) % 12;
  return /^min/.test(quality!) ? 12 + root : /^(maj|7)/.test(quality!) ? root : OTHER;
}

export async function labelledBeats(data: string, path: string, barlines?: "withoutAnnotation") {
  const song = await loadSong(path, barlines && { beatAnnotation: undefined });
  const rows = readFileSync(join(data, "pop909-chords", `${basename(path, ".mid")}.txt`), "utf8")
    .trim()
    .split("\n")
    .map((line) => line.trim().split(/\s+/));
  const clock = clockOf(song.piece.tempos);
  const beats = beatsOf(song, 0, Infinity);
  const labels = beats.map(({ from, to }) => {
    const middle = clock((from + to) / 2);
    return numberOf(rows.find(([start, end]) => +start! <= middle && middle < +end!)?.[2] ?? "N");
  });
  const seconds = beats.map(({ from, to }) => clock(to) - clock(from));
  return { beats, features: featuresOf(song, beats), labels, seconds };
}

export type LabelledBeats = Awaited<ReturnType<typeof labelledBeats>>;

/** The share of the time, among beats whose label is above `above`, for which the path has the label. */
export function timeRight(
  songs: readonly LabelledBeats[],
  pathOf: (song: LabelledBeats) => number[],
  above = OTHER,
): number {
  let [right, all] = [0, 0];
  for (const song of songs) {
    for (const [b, chord] of pathOf(song).entries()) {
      if (song.labels[b]! > above) all += song.seconds[b]!;
      if (song.labels[b] === chord) right += song.seconds[b]!;
    }
  }
  return right / all;
}
