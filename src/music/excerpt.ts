import { InputError } from "../base/errors.ts";
import { EARLY } from "./grid.ts";
import { NO_NOTES, type Notes, notesWhere, type Quarters } from "./notes.ts";
import { lastOnset } from "./piece.ts";
import { clock, secondsAt, type TimeRange, timeAt } from "./seconds.ts";
import type { Song } from "./song.ts";

/** From one bar to another, both included. */
export type BarRange = readonly [from: number, to: number];

/** The range in text such as "9-16" or "9", if it holds one. */
export function parseBars(text: string): BarRange | undefined {
  const [, from, to = from] = text.match(/^(\d+)(?:[-–](\d+))?$/) ?? [];
  return Number(from) <= Number(to) ? [Number(from), Number(to)] : undefined;
}

/** Only the notes, chords and words that begin in a stretch. Times, bar numbers and the order of lines stay. */
export function between({ piece, grid, melody }: Song, from: Quarters, to: Quarters): Song {
  const holds = (time: Quarters) => time + EARLY >= from && time + EARLY < to;
  const cut = <T extends { notes: Notes }>(whole: T): T => ({
    ...whole,
    notes: notesWhere(whole.notes, holds),
  });
  const inForce = piece.chords?.findLast(({ time }) => time <= from + EARLY);
  const chords = piece.chords?.filter((chord) => chord === inForce || holds(chord.time));
  const lyrics = piece.lyrics?.map((verse) => verse.filter(({ time }) => holds(time)));
  return {
    piece: { ...piece, parts: piece.parts.map(cut), chords, lyrics },
    grid,
    melody: { ...melody, lines: melody.lines.map(cut) },
  };
}

/** A chord chart has no lines, and needs a chord instead. */
const isEmpty = ({ melody: { lines }, piece }: Song) =>
  lines.length ? !lines.some(({ notes }) => notes.length) : !piece.chords?.length;

export function excerpt(song: Song, [from, to]: BarRange): Song {
  if (!(Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from <= to)) {
    throw new InputError(`bars ${from}-${to} are not a range of bars`);
  }
  const { downbeats } = song.grid;
  if (from > downbeats.length)
    throw new InputError(`it has only ${downbeats.length} bars, so there is no bar ${from}`);
  const some = between(song, downbeats[from - 1] ?? -Infinity, downbeats[to] ?? Infinity);
  if (isEmpty(some)) throw new InputError(`it has no tune in bars ${from}-${to}`);
  return some;
}

export function excerptInSeconds(song: Song, [from, to]: TimeRange): Song {
  const { piece } = song;
  const some = between(song, timeAt(piece, from), timeAt(piece, to));
  const sounds = piece.recording?.peaks?.times.some((time) => time >= from && time < to);
  if (sounds || !isEmpty(some)) return some;
  const last = piece.recording?.seconds ?? secondsAt(piece, lastOnset(piece));
  throw new InputError(
    from > last
      ? `it ends at ${clock(last)}, before ${clock(from)}`
      : `it has no tune from ${clock(from)} to ${clock(to)}`,
  );
}

/** One of a song's lines as its only one, with just those of its notes that pass a test. */
export function lineWhere(
  { piece, grid, melody }: Song,
  number: number,
  keep: (onset: Quarters, note: number) => boolean,
): Song {
  const line = melody.lines[number]!;
  const lines = [{ ...line, notes: notesWhere(line.notes, keep) }];
  const parts = piece.parts.map((part) => ({ ...part, notes: NO_NOTES }));
  return { piece: { ...piece, parts }, grid, melody: { ...melody, lines } };
}
