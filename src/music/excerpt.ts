import { InputError } from "../base/errors.ts";
import { barAt, type Grid } from "./grid.ts";
import { NO_NOTES, type Notes, notesWhere, type Quarters } from "./notes.ts";
import type { Song } from "./song.ts";

/** From one bar to another, both included. */
export type BarRange = readonly [from: number, to: number];

/** The range in text such as "9-16" or "9", if it holds one. */
export function parseBars(text: string): BarRange | undefined {
  const [, from, to = from] = text.match(/^(\d+)(?:[-–](\d+))?$/) ?? [];
  return Number(from) <= Number(to) ? [Number(from), Number(to)] : undefined;
}

const within = (notes: Notes, grid: Grid, [from, to]: BarRange): Notes =>
  notesWhere(notes, (onset) => barAt(grid, onset) >= from && barAt(grid, onset) <= to);

/** Only the notes that begin in some bars. Times, bar numbers and the order of lines stay. */
export function excerpt({ piece, grid, melody }: Song, bars: BarRange): Song {
  const [from, to] = bars;
  if (!(Number.isInteger(from) && Number.isInteger(to) && from >= 0 && from <= to)) {
    throw new InputError(`bars ${from}-${to} are not a range of bars`);
  }
  const cut = <T extends { notes: Notes }>(whole: T): T => ({
    ...whole,
    notes: within(whole.notes, grid, bars),
  });
  const lines = melody.lines.map(cut);
  if (!lines.some(({ notes }) => notes.length)) {
    const total = grid.downbeats.length;
    throw new InputError(
      from > total
        ? `it has only ${total} bars, so there is no bar ${from}`
        : `it has no tune in bars ${from}-${to}`,
    );
  }
  return { piece: { ...piece, parts: piece.parts.map(cut) }, grid, melody: { ...melody, lines } };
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
