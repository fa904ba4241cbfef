// What an audit keeps of each song: its bars, and those of its melody alone.

import type { Barlines } from "../base/run.ts";
import { findGrid } from "../music/barlines/index.ts";
import { declaredMeter } from "../music/barlines/trust.ts";
import { barAt, type Grid, writtenGrid } from "../music/grid.ts";
import type { Notes } from "../music/notes.ts";
import { pitchedParts } from "../music/piece.ts";
import type { Song } from "../music/song.ts";
import { type Bars, barsOf, countOf, setAt, setsFrom, shapeOf, sizeOf, someBars } from "./bars.ts";
import { LEAST_NOTES } from "./copies.ts";
import { DistinctBars } from "./distinct.ts";
import { clustersOf } from "./repeats.ts";
import { gridAfter, roundedGrid, roundedNotes, type Tokeniser } from "./tokenised.ts";

export interface Cutting {
  readonly withMelody: boolean;
  /** The bars are those of the drums, for pieces that have nothing else. */
  readonly drums?: boolean;
  readonly tokeniser?: Tokeniser;
  readonly barlines?: Barlines;
  /** The shapes of the scored bars that have no annotation, by where their barlines come from. */
  readonly unannotated?: Readonly<Record<"file" | "notes", ReadonlySet<number>>>;
}

export interface Views<T> {
  readonly merged: T;
  readonly melody?: T;
}

type Voices = readonly { notes: Notes }[];

function eachView<T>(
  song: Song,
  { withMelody, drums = false }: Cutting,
  cut: (voices: Voices) => T,
): Views<T> {
  const merged = cut(song.piece.parts.filter((part) => part.drums === drums));
  return withMelody ? { merged, melody: cut(song.melody.lines.slice(0, 1)) } : { merged };
}

const rounded = (voices: Voices, steps: number) =>
  voices.map(({ notes }) => ({ notes: roundedNotes(notes, steps) }));

/** The bars to be scored: those after the prompt. */
export function scoredBars(
  song: Song,
  cutting: Cutting,
  promptBars: number,
  grid = song.grid,
): Views<Bars> {
  const steps = cutting.tokeniser?.steps;
  return eachView(song, cutting, (voices) => {
    const bars = steps
      ? barsOf(rounded(voices, steps), roundedGrid(grid, steps))
      : barsOf(voices, grid);
    return promptBars ? someBars(bars, (i) => bars.numbers[i]! > promptBars) : bars;
  });
}

/** The same under the file's own barlines; nothing where those only count beats, as 1/4 does. */
export function writtenBars(
  song: Song,
  cutting: Cutting,
  promptBars: number,
): Views<Bars> | undefined {
  const { piece } = song;
  if (piece.meters.length && !declaredMeter(piece)) return undefined;
  return scoredBars(song, cutting, promptBars, writtenGrid(piece));
}

export interface TrainingBars extends Bars {
  /** r of each bar. */
  readonly repeats: Int32Array;
  /** See `shapeOf`. */
  readonly shapes: Float64Array;
  /** The first so many are the song's bars; the rest are the same music, rounded or barred another way. */
  readonly own: number;
}

export const shapesOf = (bars: Bars): Float64Array =>
  new Float64Array(countOf(bars)).map((_, i) => shapeOf(bars, i));

/** So many distinct bars in common show that a scored piece holds a copy of a song. */
const COPY_BARS = 4;

/** A song's bars as they are found without its annotation, if a scored piece has them just so. */
function gridOfCopy({ piece, grid }: Song, scored: Cutting["unannotated"]): Grid | undefined {
  if (grid.origin !== "annotation" || !(scored?.file.size || scored?.notes.size)) return undefined;
  // Finding bars is dear, and needless while every scored piece has kept its file's.
  const found = findGrid(piece, scored.notes.size ? "auto" : "file");
  const parts = pitchedParts(piece);
  const bars = barsOf(parts, found);
  const shared = new Set(
    shapesOf(bars).filter(
      (shape, i) =>
        sizeOf(bars, i) >= LEAST_NOTES && (scored.file.has(shape) || scored.notes.has(shape)),
    ),
  );
  if (shared.size) for (const shape of shapesOf(barsOf(parts, grid))) shared.delete(shape);
  return shared.size >= COPY_BARS ? found : undefined;
}

/**
 * With a tokeniser, a song is cut in each way that its copy could have been: rounded from the start
 * of the file, rounded from each downbeat, and barred afresh as the generated pieces were.
 */
export function trainingBars(song: Song, cutting: Cutting): Views<TrainingBars> {
  const { tokeniser, barlines, unannotated } = cutting;
  const afresh =
    barlines !== "file" &&
    pitchedParts(song.piece).length > 0 &&
    (tokeniser ? gridAfter(song, tokeniser) : gridOfCopy(song, unannotated));
  return eachView(song, cutting, (voices) => {
    const steps = tokeniser?.steps;
    const onGrid = steps ? rounded(voices, steps) : voices;
    const cuts = steps
      ? [barsOf(onGrid, roundedGrid(song.grid, steps)), barsOf(voices, song.grid, steps)]
      : [barsOf(voices, song.grid)];
    return together(
      afresh ? [...cuts, renumbered(barsOf(onGrid, afresh), afresh, song.grid)] : cuts,
    );
  });
}

/** Bars under the numbers that the song's own grid gives their middles. */
function renumbered(bars: Bars, { downbeats }: Grid, own: Grid): Bars {
  const middle = (bar: number) =>
    ((downbeats[bar - 1] ?? 0) + (downbeats[bar] ?? downbeats[bar - 1]!)) / 2;
  return { ...bars, numbers: bars.numbers.map((bar) => barAt(own, middle(bar))) };
}

function together([first, ...others]: Bars[]): TrainingBars {
  let bars = first!;
  let { repeats } = clustersOf(bars);
  if (others.length) {
    const distinct = new DistinctBars();
    const all = [bars, ...others].flatMap((cut, k) => {
      const known = distinct.count;
      const ofCut = k ? clustersOf(cut).repeats : repeats;
      return [...cut.numbers.entries()]
        .filter(([i]) => distinct.add(cut, i) >= known)
        .map(([i, number]) => ({ notes: setAt(cut, i), number, repeats: ofCut[i]! }));
    });
    bars = {
      ...setsFrom(all.map(({ notes }) => notes)),
      numbers: Int32Array.from(all, ({ number }) => number),
    };
    repeats = Int32Array.from(all, (each) => each.repeats);
  }
  return { ...bars, repeats, shapes: shapesOf(bars), own: countOf(first!) };
}
