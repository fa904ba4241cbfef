// The entry `reprise/core`: from bytes to a comparison, with nothing of Node, so also for a browser.

import { InputError } from "./base/errors.ts";
import { refuseUnknown } from "./base/options.ts";
import { readPieces as readBytes } from "./formats/index.ts";
import { type Comparison, comparePair, type PairSelection } from "./match/compare.ts";
import type { Method } from "./match/method.ts";
import { type MethodName, methodsOf } from "./match/methods.ts";
import type { Notices } from "./match/query.ts";
import type { Piece } from "./music/piece.ts";
import type { Song } from "./music/song.ts";

export type { Barlines } from "./base/run.ts";
export { writeMidi } from "./formats/midi/write.ts";
export type { PassageInFull as Passage, PlaceInFull as Place } from "./match/beside/in-full.ts";
export type { SharedProgression } from "./match/beside/progressions.ts";
export type { SharedPhrase } from "./match/beside/words.ts";
export type { Explanation, NotePair, Span, WorkSpan } from "./match/explain/passage.ts";
export type { Ignored } from "./match/ignore.ts";
export type {
  ExplainOptions,
  Method,
  Query,
  Similarity,
} from "./match/method.ts";
export type { Level } from "./match/score/significance.ts";
export type { BarRange } from "./music/excerpt.ts";
export type { Grid } from "./music/grid.ts";
export type { Line, Lines } from "./music/line.ts";
export { type Note, type Notes, noteRows, notesFrom, type Quarters } from "./music/notes.ts";
export type { ChordSymbol, Meter, Part, Tempo } from "./music/piece.ts";
export type { Recording } from "./music/recording.ts";
export { type AnalysisOptions, analyse } from "./music/song.ts";
export type { Comparison, Piece, Song };
export { InputError };

export interface CompareSongsOptions extends PairSelection, Notices {
  /** Any method but `siamese`, whose model is on disk. */
  readonly method?: MethodName | Method;
  /** Material that is free to use: it is shown, but counts for nothing. */
  readonly ignore?: readonly Song[];
}

/** Every piece in a file's bytes, whatever its format. An `InputError` names the cause. */
export async function readPieces(bytes: Uint8Array | ArrayBuffer): Promise<Piece[]> {
  if (ArrayBuffer.isView(bytes)) return readBytes(bytes);
  if (bytes instanceof ArrayBuffer) return readBytes(new Uint8Array(bytes));
  throw new InputError("readPieces takes a file's bytes, as a Uint8Array or an ArrayBuffer");
}

const COMPARE_SONGS: Record<keyof CompareSongsOptions, true> = {
  bars: true,
  time: true,
  part: true,
  sourceBars: true,
  sourceTime: true,
  sourcePart: true,
  method: true,
  ignore: true,
  onNotice: true,
};

function named(song: Song, untitled: string) {
  if (!song?.piece) throw new InputError(`${untitled} is not a song: analyse(piece) gives one`);
  return { id: song.piece.title || untitled, song };
}

/**
 * What `compare` gives for the same music, with titles in place of paths.
 *
 * @example
 * const [piece] = await readPieces(bytes);
 * const { level, passages } = await compareSongs(analyse(piece), oldSong);
 */
export async function compareSongs(
  query: Song,
  source: Song,
  options: CompareSongsOptions = {},
): Promise<Comparison> {
  refuseUnknown(options, Object.keys(COMPARE_SONGS));
  const free = (options.ignore ?? []).map((song, i) => named(song, `free work ${i + 1}`));
  return comparePair(
    methodsOf(options.method),
    named(query, "A"),
    named(source, "B"),
    free,
    options,
  );
}
