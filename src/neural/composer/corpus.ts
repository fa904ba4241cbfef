// The songs that a composer learns from, their split, and their excerpts as tokens.

import { createHash } from "node:crypto";
import { basename, dirname, parse } from "node:path";
import { countUpTo } from "../../base/arithmetic.ts";
import { InputError } from "../../base/errors.ts";
import type { RunOptions } from "../../base/run.ts";
import { splitId } from "../../base/work-id.ts";
import { withoutExactCopies } from "../../match/same-song/exact.ts";
import { pitchedParts } from "../../music/piece.ts";
import { barsOf } from "../../originality/bars.ts";
import { clustersOf } from "../../originality/repeats.ts";
import type { Work } from "../../sources/load.ts";
import { mapWorks } from "../../sources/works.ts";
import { readSides, type Sides } from "../split.ts";
import { type Arrangement, arrange, barCount, notesBefore, notesIn } from "./arrangement.ts";
import type { Shape } from "./shape.ts";
import { END, encode, START, STEPS_PER_BAR, TOKENS_PER_NOTE } from "./tokens.ts";

export interface CorpusSong extends Arrangement {
  readonly id: string;
  /** r of each bar: how often the song plays it. 0 for an empty bar. */
  readonly repeats: Int32Array;
}

export type Split = Sides<CorpusSong>;

/** An excerpt begins at a downbeat, which in 4/4 is a stride of four beats. */
export interface Excerpt {
  readonly song: CorpusSong;
  /** An index into the song's barlines. */
  readonly bar: number;
}

type Window = Pick<Shape, "bars" | "context">;

/** The task that reads a work for the composer. */
export const arrangeWork =
  () =>
  ({ id, song }: Work): CorpusSong => {
    const arrangement = arrange(song);
    const bars = barsOf(pitchedParts(song.piece), song.grid);
    const repeats = new Int32Array(barCount(arrangement));
    for (const [i, r] of clustersOf(bars).repeats.entries()) {
      repeats[bars.numbers[i]! - arrangement.firstBar] = r;
    }
    return { ...arrangement, id, repeats };
  };

/** A work's file name without its ending, and with its number if the file holds several. */
export function stemOf(id: string): string {
  const { path, number } = splitId(id);
  return parse(path).name + (number ? `_${number}` : "");
}

export function fingerprint(songs: readonly Arrangement[]): string {
  const hash = createHash("sha256");
  for (const { notes, barlines } of songs) hash.update(notes).update(barlines);
  return hash.digest("hex");
}

/** Of every ten songs the fifth validates and the tenth tests. With under five, the last validates. */
export function splitSongs<T>(songs: readonly T[]): Sides<T> {
  const split: Sides<T> = { training: [], validation: [], test: [] };
  const validating = Math.min(5, songs.length);
  songs.forEach((song, i) => {
    const place = (i + 1) % 10;
    split[place === 0 ? "test" : place === validating ? "validation" : "training"].push(song);
  });
  return split;
}

/** A second copy of a song is left out. */
async function readSongs(sources: readonly string[], options: RunOptions): Promise<CorpusSong[]> {
  const all = await mapWorks(sources, arrangeWork, undefined, options);
  // POP909 keeps the drafts of 001/001.mid in 001/versions/.
  const isDraft = ({ id }: CorpusSong) =>
    basename(dirname(id)) === "versions" && /^\d+-v\d+\./.test(basename(id));
  const songs = withoutExactCopies(
    all.filter((song) => !isDraft(song)),
    (song) => fingerprint([song]),
  );
  if (songs.length < all.length) {
    options.onNotice?.(`Copies and drafts of other songs left out: ${all.length - songs.length}.`);
  }
  return songs;
}

export function loadCorpus(sources: readonly string[], given: RunOptions): Promise<Split> {
  const options = { pipes: new Map(), ...given };
  function deal(songs: CorpusSong[]): Split {
    if (songs.length > 1) return splitSongs(songs);
    throw new InputError("training needs at least two different songs, one of them for validation");
  }
  return readSides(sources, { read: (some) => readSongs(some, options), deal }, options);
}

/** The excerpts that lie within a song and have notes. A song shorter than one gives one. */
export function excerptsOf(song: CorpusSong, { bars }: Window): Excerpt[] {
  const span = bars * STEPS_PER_BAR;
  const { barlines } = song;
  const all = Array.from({ length: barCount(song) }, (_, bar) => ({ song, bar })).filter(
    ({ bar }) => notesBefore(song, barlines[bar]! + span) > notesBefore(song, barlines[bar]!),
  );
  return all.filter(({ bar }, i) => i === 0 || barlines[bar]! + span <= barlines.at(-1)!);
}

/**
 * From the start token to the end token, or to the last whole note that fits the context.
 * `bars` gives each token's bar; the end token's is the last note's.
 */
export function tokenise({ song, bar }: Excerpt, window: Window, semitones = 0) {
  const origin = song.barlines[bar]!;
  const all = notesIn(song, origin, origin + window.bars * STEPS_PER_BAR);
  const notes = all.slice(0, Math.floor((window.context - 2) / TOKENS_PER_NOTE));
  const moved = notes.map((note) => ({ ...note, pitch: note.pitch + semitones }));
  const whole = notes.length === all.length;
  const tokens = [START, ...encode(moved, origin), ...(whole ? [END] : [])];
  const barOfNote = notes.map(({ time }) => countUpTo(song.barlines, time) - 1);
  const bars = tokens.map((_, i) => {
    const note = Math.floor((i - 1) / TOKENS_PER_NOTE);
    return barOfNote[Math.min(Math.max(note, 0), notes.length - 1)]!;
  });
  return { tokens, bars, notes, whole };
}

export const inGroups = <T>(items: readonly T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, i) =>
    items.slice(i * size, (i + 1) * size),
  );
