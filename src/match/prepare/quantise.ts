import { EARLY, type Grid, musicalTime } from "../../music/grid.ts";
import type { Notes } from "../../music/notes.ts";

/** A line as the matcher sees it: tidy rhythm, no grace notes, blind to tempo and durations. */
export interface QuantisedLine {
  readonly length: number;
  /** Each note's place in the line. */
  readonly index: number[];
  readonly pitch: number[];
  /** In ticks of musical time. */
  readonly time: number[];
  /** Ticks since the downbeat. */
  readonly place: number[];
  /** 0 on a downbeat or the middle of a long bar, 1 on a beat, 2 halfway between, else 3. */
  readonly accent: number[];
}

export const TICKS = 48;

const nearest = (ticks: number, step: number): number => (Math.round(ticks / step) * step) | 0;

/** Written rhythms stay as they are; played ones move to a sixteenth or, if much nearer, a triplet. */
function snap(ticks: number): number {
  const sixteenth = nearest(ticks, 12);
  const off = Math.abs(ticks - sixteenth);
  if (off < 0.5) return sixteenth;
  if (Math.abs(ticks - nearest(ticks, 6)) < 0.25) return nearest(ticks, 6);
  if (Math.abs(ticks - nearest(ticks, 8)) < 0.25) return nearest(ticks, 8);
  return Math.abs(ticks - nearest(ticks, 16)) + 1.5 < off ? nearest(ticks, 16) : sixteenth;
}

function accentAt(place: number, barTicks: number): number {
  if (place % barTicks === 0 || (barTicks >= 4 * TICKS && 2 * place === barTicks)) return 0;
  if (place % TICKS === 0 || 2 * place === barTicks) return 1;
  return place % (TICKS / 2) === 0 ? 2 : 3;
}

export function quantise(notes: Notes, grid: Grid): QuantisedLine {
  const { downbeats } = grid;
  const index: number[] = [];
  const pitch: number[] = [];
  const time: number[] = [];
  const place: number[] = [];
  const accent: number[] = [];
  const ticksAt = (quarters: number) => musicalTime(grid, quarters) * TICKS;
  let bar = -1;
  let start = 0;
  let barTicks = 4 * TICKS;
  let elapsed = 0;
  for (let i = 0; i < notes.length; i++) {
    const onset = notes.onset[i]!;
    while (bar < 0 || (bar + 1 < downbeats.length && downbeats[bar + 1]! <= onset + EARLY)) {
      if (++bar > 0) elapsed += barTicks;
      start = ticksAt(downbeats[bar]!);
      // Whole ticks a bar, so that a drifting annotation does not bend the rhythm.
      if (bar + 1 < downbeats.length) barTicks = snap(ticksAt(downbeats[bar + 1]!) - start) || 1;
    }
    const ticks = snap(ticksAt(onset) - start);
    let at = index.length;
    // Two notes on one tick are a grace note and its main note.
    if (at > 0 && elapsed + ticks <= time[at - 1]!) at--;
    else time[at] = elapsed + ticks;
    index[at] = i;
    pitch[at] = notes.pitch[i]!;
    place[at] = ((ticks % barTicks) + barTicks) % barTicks;
    accent[at] = accentAt(place[at]!, barTicks);
  }
  return { length: index.length, index, pitch, time, place, accent };
}

const LONGEST_GAP = 20 * TICKS;
const GAP_CLASSES = new Uint8Array(LONGEST_GAP + 1);
for (let ticks = 4; ticks <= LONGEST_GAP; ticks++) {
  GAP_CLASSES[ticks] = Math.round(4 * Math.log2(ticks / TICKS)) + 14;
}

/** A time between onsets on a scale of 0 to 31, in which doubling adds 4. */
export const gapClass = (ticks: number): number => GAP_CLASSES[Math.min(ticks, LONGEST_GAP)]!;

const clamp = (value: number, limit: number): number => Math.max(-limit, Math.min(limit, value));

/** The interval that leads to note `i`, with leaps past an octave folded into it. */
export function leapTo({ pitch }: QuantisedLine, i: number): number {
  const leap = i > 0 ? pitch[i]! - pitch[i - 1]! : 0;
  return Math.abs(leap) > 12 ? leap % 12 || 12 * Math.sign(leap) : leap;
}

/** How the gap before note `i` differs from the gap before that, in gap classes within ±8. */
export function paceTo({ time }: Pick<QuantisedLine, "time">, i: number): number {
  if (i < 2) return 0;
  return clamp(gapClass(time[i]! - time[i - 1]!) - gapClass(time[i - 1]! - time[i - 2]!), 8);
}

export const pitchClass = (semitones: number): number => (semitones + 240) % 12;

/** −1 to 1: how much shorter or longer than its neighbours note `i` is held. */
export function holdOf({ length, time }: QuantisedLine, i: number): number {
  if (i === length - 1) return 1;
  const first = Math.max(0, i - 4);
  const last = Math.min(length - 1, i + 4);
  const usual = gapClass(Math.round((time[last]! - time[first]!) / (last - first)));
  return Math.max(-1, Math.min(1, (gapClass(time[i + 1]! - time[i]!) - usual) / 4));
}
