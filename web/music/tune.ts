import { countUpTo } from "../../src/base/arithmetic.ts";
import { EARLY } from "../../src/music/grid.ts";
import { type PackedNotes, type PackedTune, TICKS } from "../../src/report/html/model.ts";

/** Times and lengths are in quarter notes. */
export interface Note {
  readonly time: number;
  readonly length: number;
  readonly pitch: number;
}

export interface Bar {
  readonly number: number;
  readonly from: number;
  readonly to: number;
}

export interface Tune extends Omit<PackedTune, "barlines" | "lines"> {
  readonly barlines: readonly number[];
  readonly lines: readonly (readonly Note[])[];
}

/** Running totals. */
export function sums(steps: readonly number[]): number[] {
  let total = 0;
  return steps.map((step) => {
    total += step;
    return total;
  });
}

const unpackNotes = ({ gaps, lengths, pitches }: PackedNotes): Note[] =>
  sums(gaps).map((start, i) => ({
    time: start / TICKS,
    length: lengths[i]! / TICKS,
    pitch: pitches[i]!,
  }));

const unpacked = new WeakMap<PackedTune, Tune>();

export function unpack(packed: PackedTune): Tune {
  const tune = unpacked.get(packed) ?? {
    ...packed,
    barlines: sums(packed.barlines).map((ticks) => ticks / TICKS),
    lines: packed.lines.map((line) => (line ? unpackNotes(line) : [])),
  };
  unpacked.set(packed, tune);
  return tune;
}

export const lastBar = ({ firstBar, barlines }: Tune): number => firstBar + barlines.length - 2;

export const barNumberAt = (tune: Tune, time: number): number =>
  Math.min(tune.firstBar + Math.max(countUpTo(tune.barlines, time + EARLY) - 1, 0), lastBar(tune));

/** The bars from one number to another, both included. */
export function barsOf(tune: Tune, from = tune.firstBar, to = lastBar(tune)): Bar[] {
  const first = Math.max(from, tune.firstBar);
  return Array.from({ length: Math.min(to, lastBar(tune)) - first + 1 }, (_, i) => {
    const at = first + i - tune.firstBar;
    return { number: first + i, from: tune.barlines[at]!, to: tune.barlines[at + 1]! };
  });
}

/** All bars, less a pickup in which the tune has no note. */
export function soundingBars(tune: Tune): Bar[] {
  const hasPickup = tune.lines.some((line) => line[0] && barNumberAt(tune, line[0].time) === 0);
  return barsOf(tune, hasPickup ? 0 : 1);
}

export const startsIn = (
  { time }: Pick<Note, "time">,
  { from, to }: Omit<Bar, "number">,
): boolean => time + EARLY >= from && time + EARLY < to;

export const extent = (bars: readonly Bar[]) => ({ from: bars[0]!.from, to: bars.at(-1)!.to });
