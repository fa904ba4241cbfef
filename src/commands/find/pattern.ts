// What `find` is asked for: typed notes, some bars of a file, or chords.
import { existsSync } from "node:fs";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { splitId } from "../../base/work-id.ts";
import { typedChord } from "../../formats/chords.ts";
import { isNamedAsMusic } from "../../formats/extensions.ts";
import { namedNotes } from "../../formats/note-names.ts";
import { type Selection, select } from "../../match/query.ts";
import { musicalTime } from "../../music/grid.ts";
import { changesIn, chordsIn } from "../../music/harmony/chords.ts";
import { NO_NOTES, type Note, noteRows } from "../../music/notes.ts";
import { isRecording, type Song } from "../../music/song.ts";
import { oneWork } from "../compare.ts";

export interface PatternOptions extends RunOptions, Selection {
  /** The notes must have the pattern's rhythm too, at any speed. */
  readonly rhythm?: boolean;
  /** The pattern is chord symbols, such as "C G Am F", or a file's chords. */
  readonly chords?: boolean;
  /** The pattern is typed notes or chords, even if a file has that name. Set it for text from others. */
  readonly isText?: boolean;
}

interface NotesRead {
  readonly notes: Note[];
  readonly readAs?: "abc" | "names";
  readonly asNames?: number[];
}

export type Pattern = NotesRead | { readonly chords: string[] };

/** Notes or chords. Shorter figures are in nearly all music. */
const LEAST = 3;

export const isPath = (pattern: string, { isText }: PatternOptions): boolean =>
  !isText && (existsSync(pattern) || isNamedAsMusic(splitId(pattern).path));

async function abcNotes(typed: string): Promise<Note[]> {
  const { readAbc } = await import("../../formats/abc/read.ts");
  const text = typed
    .replace(/\s+/g, " ")
    .replace(
      /([a-g][,']*)([#♯♭♮])/gi,
      (_, note, sign) => `${{ "♭": "_", "♮": "=" }[sign as string] ?? "^"}${note}`,
    );
  const [piece] = readAbc(`X:1\nL:1/8\nM:none\nK:C\n${text}\n`);
  const fault = piece?.repairs[0]?.replace(/line \d+, /, "");
  if (fault)
    throw new InputError(
      `the pattern is neither a file nor ABC notes such as "GGG_E2", nor names such as "F G A Bb": ${fault}`,
    );
  const notes = piece?.parts[0] ? noteRows(piece.parts[0].notes) : [];
  if (piece!.parts.length > 1 || notes.some(([onset], i) => onset === notes[i - 1]?.[0]))
    throw new InputError("the pattern must be one note at a time");
  return notes;
}

const ofNames = (pitches: readonly number[]): NotesRead => ({
  notes: pitches.map((pitch, i) => [i, 1, pitch]),
  readAs: "names",
});

/** Plain letters have a second reading, lest a figure be called absent that was only misread. */
export const readingsOf = (pattern: Pattern): Pattern[] =>
  "asNames" in pattern && pattern.asNames ? [pattern, ofNames(pattern.asNames)] : [pattern];

async function typedNotes(text: string, { rhythm }: PatternOptions): Promise<NotesRead> {
  const named = namedNotes(text);
  if (rhythm && named?.isCertain)
    throw new InputError('note names give no rhythm; for that, type ABC, such as "F G A2 _B4"');
  if (named?.isLikely && !rhythm) return ofNames(named.pitches);
  const notes = await abcNotes(text);
  const differs =
    !rhythm &&
    named &&
    new Set(named.pitches.map((pitch, i) => pitch - (notes[i]?.[2] ?? 0))).size > 1;
  return { notes, readAs: "abc", ...(differs && { asNames: named.pitches }) };
}

const typedChords = (text: string) =>
  text
    .split(/[\s,|]+/)
    .filter(Boolean)
    .map((word) => {
      const symbol = typedChord(word);
      if (symbol) return { time: 0, symbol };
      throw new InputError(`"${word}" is no chord symbol such as Am or F#7`);
    });

async function songOf(path: string, options: PatternOptions): Promise<Song> {
  const work = await oneWork(path, { ...options, in: undefined });
  if (isRecording(work.song))
    throw new InputError(`${path} is a recording, and find needs written notes; scan takes it`);
  return select(work, options, options);
}

async function notesOf(pattern: string, options: PatternOptions): Promise<NotesRead> {
  if (!isPath(pattern, options)) return typedNotes(pattern, options);
  const { melody, grid } = await songOf(pattern, options);
  const rows = noteRows(melody.lines.find(({ notes }) => notes.length)?.notes ?? NO_NOTES);
  const at = (time: number) => musicalTime(grid, time) - musicalTime(grid, rows[0]![0]);
  const notes = rows.map(
    ([onset, duration, pitch]): Note => [at(onset), at(onset + duration) - at(onset), pitch],
  );
  return { notes };
}

async function chordsOf(pattern: string, options: PatternOptions): Promise<string[]> {
  const chords = isPath(pattern, options)
    ? chordsIn(await songOf(pattern, options))
    : typedChords(pattern);
  return changesIn(chords).map(({ symbol }) => symbol);
}

export async function readPattern(pattern: string, options: PatternOptions): Promise<Pattern> {
  if (!isPath(pattern, options) && (options.bars || options.time || options.part))
    throw new InputError(
      `--bars, --time and --part choose from a file, and there is no file ${pattern}`,
    );
  const kind = options.chords ? "chords" : "notes";
  const read: Pattern = options.chords
    ? { chords: await chordsOf(pattern, options) }
    : await notesOf(pattern, options);
  const { length } = "chords" in read ? read.chords : read.notes;
  if (length >= LEAST) return read;
  throw new InputError(`the pattern has ${length} of the ${LEAST} ${kind} that a search needs`);
}
