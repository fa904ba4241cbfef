import { InputError } from "../base/errors.ts";
import { refuseUnknown } from "../base/options.ts";
import type { Barlines } from "../base/run.ts";
import { findGrid } from "./barlines/index.ts";
import { type Grid, writtenGrid } from "./grid.ts";
import type { Lines } from "./line.ts";
import { findLines } from "./melody/index.ts";
import type { Notes } from "./notes.ts";
import { NO_NOTES } from "./notes.ts";
import { type Piece, pitchedParts, plainPiece } from "./piece.ts";
import { type Recording, TEXTURES } from "./recording.ts";

/** A piece with its bars and its lines. */
export interface Song {
  readonly piece: Piece;
  readonly grid: Grid;
  readonly melody: Lines;
}

export interface AnalysisOptions {
  readonly barlines?: Barlines;
  /** The text of a `beat_midi.txt` that lies beside the file. */
  readonly beatAnnotation?: string;
}

/** The lines are found on first use, since a search of bars does not need them. */
export function analyse(piece: Piece, options: AnalysisOptions = {}): Song {
  refuseUnknown(options, ["barlines", "beatAnnotation"]);
  if (piece.recording) return heardSong(piece, piece.recording);
  if (!pitchedParts(piece).length) {
    throw new InputError(
      piece.parts.length ? "it has drums, but no pitched notes" : "it has no notes",
    );
  }
  return withGrid(piece, findGrid(piece, options.barlines ?? "auto", options.beatAnnotation));
}

export const isRecording = ({ grid }: Pick<Song, "grid">): boolean => grid.barless === true;

function heardSong(piece: Piece, { texture }: Recording): Song {
  const notes = piece.parts[0]?.notes ?? NO_NOTES;
  const lines = [{ notes, role: "melody", parts: [...piece.parts.keys()] }] as const;
  return {
    piece,
    grid: { downbeats: Float64Array.of(0), origin: "file", barless: true },
    melody: { lines, reason: TEXTURES[texture], tuneful: notes.length > 0 },
  };
}

/** A piece of drums alone, in its written bars; nothing for any other. */
export const drumTrack = (piece: Piece): Song | undefined =>
  piece.parts.length && !pitchedParts(piece).length
    ? withGrid(piece, writtenGrid(piece))
    : undefined;

/** Chord symbols without a note, in their written bars; nothing for any other piece. */
export const chordChart = (piece: Piece): Song | undefined =>
  piece.chords?.length && !pitchedParts(piece).length
    ? withGrid(piece, writtenGrid(piece))
    : undefined;

/** Annotated bars are kept, since the annotation is no longer at hand. */
export const analyseAgain = ({ piece, grid }: Song, barlines: Barlines): Song =>
  barlines === "auto" && grid.origin === "annotation"
    ? withGrid(piece, grid)
    : analyse(piece, { barlines });

function withGrid(piece: Piece, grid: Grid): Song {
  let melody: Lines | undefined;
  return {
    piece,
    grid,
    get melody() {
      melody ??= findLines(piece, grid);
      return melody;
    },
  };
}

/** One line as a song of its own, with bars from time 0. */
export function songOfLine(notes: Notes, quartersPerBar?: number): Song {
  const piece = plainPiece([{ name: "", notes, drums: false }], quartersPerBar);
  const melody = {
    lines: [{ notes, role: "melody" as const, parts: [0] }],
    reason: "",
    tuneful: true,
  };
  return { piece, grid: writtenGrid(piece), melody };
}

/** For work on notes and bars alone, which need not wait for the melody to be found. */
export const withoutLines = ({ piece, grid }: Song): Song => ({
  piece,
  grid,
  melody: { lines: [], reason: "", tuneful: false },
});

export const withLines = (song: Song): Song =>
  song.melody.lines.length ? song : { ...song, melody: findLines(song.piece, song.grid) };
