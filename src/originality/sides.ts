// What an audit keeps of each song: its bars, and those of its melody alone.
import type { Barlines } from "../music/barlines/index.ts";
import { declaredMeter } from "../music/barlines/trust.ts";
import { barAt, type Grid, writtenGrid } from "../music/grid.ts";
import type { Notes } from "../music/notes.ts";
import { pitchedParts } from "../music/piece.ts";
import type { Song } from "../music/song.ts";
import { type Bars, barsOf, countOf, setAt, setsFrom, shapeOf, someBars } from "./bars.ts";
import { DistinctBars } from "./distinct.ts";
import { clustersOf } from "./repeats.ts";
import { gridAfter, roundedGrid, roundedNotes, type Tokeniser } from "./tokenised.ts";

export interface Cutting {
  readonly withMelody: boolean;
  readonly tokeniser?: Tokeniser;
  readonly barlines?: Barlines;
}

export interface Views<T> {
  readonly merged: T;
  readonly melody?: T;
}

type Voices = readonly { notes: Notes }[];

function eachView<T>(song: Song, { withMelody }: Cutting, cut: (voices: Voices) => T): Views<T> {
  const merged = cut(pitchedParts(song.piece));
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

/**
 * With a tokeniser, a song is cut in each way that its copy could have been: rounded from the start
 * of the file, rounded from each downbeat, and barred afresh as the generated pieces were.
 */
export function trainingBars(song: Song, cutting: Cutting): Views<TrainingBars> {
  const { tokeniser, barlines } = cutting;
  const afresh = tokeniser && barlines !== "file" ? gridAfter(song, tokeniser) : undefined;
  return eachView(song, cutting, (voices) => {
    if (!tokeniser) return together([barsOf(voices, song.grid)]);
    const { steps } = tokeniser;
    const onGrid = rounded(voices, steps);
    const cuts = [barsOf(onGrid, roundedGrid(song.grid, steps)), barsOf(voices, song.grid, steps)];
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
  const shapes = new Float64Array(countOf(bars)).map((_, i) => shapeOf(bars, i));
  return { ...bars, repeats, shapes, own: countOf(first!) };
}
