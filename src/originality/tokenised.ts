// A model's output has been through a tokeniser, which rounds onsets to a grid from the start of
// the file and often drops the meter. Its training songs must go the same way to be recognised.
import { findGrid } from "../music/barlines/index.ts";
import type { Grid } from "../music/grid.ts";
import type { Notes } from "../music/notes.ts";
import { type Piece, pitchedParts } from "../music/piece.ts";
import type { Song } from "../music/song.ts";

/** Steps a quarter, coarsest first. The measure's own twelfths need no such care. */
const GRIDS = [4, 8, 16];
/** Fewer notes than this could lie on a grid by accident. */
const LEAST_NOTES = 24;
/** In steps: a file's ticks may not divide evenly. */
const TOLERANCE = 0.02;

/** What one generated piece shows of a tokeniser. */
export interface Traces {
  readonly notes: number;
  /** The coarsest of the grids that holds all its onsets; Infinity if none does. */
  readonly steps: number;
  readonly meter: "none" | "4/4" | "other";
}

export interface Tokeniser {
  readonly steps: number;
  /** What became of meters: dropped, all written as 4/4, or kept. */
  readonly meter: Traces["meter"];
}

export function tracesOf(piece: Piece): Traces {
  const parts = pitchedParts(piece);
  const holds = (steps: number) =>
    parts.every(({ notes }) =>
      notes.onset.every((time) => Math.abs(time * steps - Math.round(time * steps)) < TOLERANCE),
    );
  const common = piece.meters.every(({ beats, unit }) => beats === 4 && unit === 4);
  return {
    notes: parts.reduce((sum, { notes }) => sum + notes.length, 0),
    steps: (piece.format === "midi" && GRIDS.find(holds)) || Infinity,
    meter: !piece.meters.length ? "none" : common ? "4/4" : "other",
  };
}

/** The tokeniser that a whole set shows, if any. `steps` overrides its grid. */
export function tokeniserOf(all: readonly Traces[], steps?: number): Tokeniser | undefined {
  const found = steps ?? all.reduce((finest, each) => Math.max(finest, each.steps), 0);
  const notes = all.reduce((sum, each) => sum + each.notes, 0);
  if (steps === undefined && (found === Infinity || notes < LEAST_NOTES)) return undefined;
  const meter = (["other", "4/4"] as const).find((kind) => all.some((each) => each.meter === kind));
  return { steps: found, meter: meter ?? "none" };
}

const round = (time: number, steps: number) => Math.round(time * steps) / steps;

export function roundedNotes(notes: Notes, steps: number): Notes {
  return {
    ...notes,
    onset: notes.onset.map((time) => round(time, steps)),
    duration: notes.duration.map((length) => Math.max(round(length, steps), 1 / steps)),
  };
}

/** A song's own bars, on the tokeniser's grid. */
export const roundedGrid = (grid: Grid, steps: number): Grid => ({
  ...grid,
  downbeats: grid.downbeats.map((time) => round(time, steps)),
});

/** The bars that a song would be given, had it come back from the tokeniser as a MIDI file. */
export function gridAfter({ piece }: Song, { steps, meter }: Tokeniser): Grid {
  const meters = { none: [], "4/4": [{ time: 0, beats: 4, unit: 4 }], other: piece.meters }[meter];
  const parts = piece.parts.map((part) => ({ ...part, notes: roundedNotes(part.notes, steps) }));
  return findGrid({ ...piece, format: "midi", parts, meters, downbeats: undefined }, "auto");
}
