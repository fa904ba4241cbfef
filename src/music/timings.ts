// A song's pitched notes, as a tokeniser might count their times.
import { musicalTime } from "./grid.ts";
import { type Sequence, sequenceOf } from "./layers.ts";
import { pitchedParts } from "./piece.ts";
import type { Song } from "./song.ts";

export interface Timing extends Sequence {
  readonly downbeats: Float32Array;
}

/** In quarters: what a file's ticks, or a decimal's digits, put an onset off its step. */
export const SLACK = 0.004;
/** The steps a quarter that most tokenisers round to. */
export const USUAL_STEPS = 4;

export const isOn = (steps: number, time: number): boolean =>
  Math.abs(time - Math.round(time * steps) / steps) < SLACK;

/** From the start of the file and, where the music's own beats lie off that grid, from those too. */
export function timingsOf(
  { piece, grid }: Song,
  asWritten = sequenceOf(pitchedParts(piece)),
): Timing[] {
  const { time, pitch } = asWritten;
  const timings = [{ time, pitch, downbeats: Float32Array.from(grid.downbeats) }];
  if (!grid.pulse && grid.downbeats.every((time) => isOn(USUAL_STEPS, time))) return timings;
  const first = musicalTime(grid, grid.downbeats[0]!);
  const lead = Math.ceil(first - musicalTime(grid, 0)) - first;
  const inBeats = (time: number) => musicalTime(grid, time) + lead;
  const downbeats = Float32Array.from(grid.downbeats, inBeats);
  return [...timings, { time: time.map(inBeats), pitch, downbeats }];
}

/** Rounding joins notes into chords, and so puts them in another order. Nothing, where none would move. */
const roundingOf = ({ time, pitch }: Sequence, steps: number): Sequence[] =>
  time.every((onset) => isOn(steps, onset))
    ? []
    : [sequenceOf([{ notes: { length: time.length, onset: time, pitch } }], steps)];

/** Each order that a song's notes are likely to come back in, from a tokeniser of so many steps. */
export const ordersOf = (timings: readonly Sequence[], steps = USUAL_STEPS): Sequence[] => [
  timings[0]!,
  ...timings.flatMap((timing) => roundingOf(timing, steps)),
];
