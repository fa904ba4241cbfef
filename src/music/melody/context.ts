import { countUpTo } from "../../base/arithmetic.ts";
import { EARLY, type Grid } from "../grid.ts";
import type { Quarters } from "../notes.ts";
import { lastOnset, type Piece, secondsPerQuarter } from "../piece.ts";
import type { Voice } from "./voice.ts";

/** What a voice is judged against: the piece's time, and what the whole band plays. */
export interface Context {
  readonly secondsPerQuarter: number;
  /** When each bar ends, the pickup first; the last never does. */
  readonly barEnds: Float64Array;
  /** The first and the last bar in which a pitched note begins. */
  readonly firstBar: number;
  readonly lastBar: number;
  /** For each sixteenth, the pitch classes that two or more voices strike, as bits. */
  readonly doubled: Uint16Array;
  /** For each sixteenth, how many voices strike a note. */
  readonly struck: Uint8Array;
  readonly voices: number;
  /** Means over the voices. */
  readonly velocity: number;
  readonly volume: number;
}

/** General MIDI's channel volume until a file sets it. */
export const DEFAULT_VOLUME = 100;

/** Shorter bars are joined, so that a voice is judged alike in 1/4, 2/4 and 4/4. */
const SHORTEST_BAR: Quarters = 2.6;
/** Bars times voices. Beyond it bars are joined too, lest a sparse, endless file fill the memory. */
const MOST_CELLS = 200_000;

export const sixteenthAt = (time: Quarters): number => (time * 4 + 0.5) | 0;

/** `voices` has an entry for each of the piece's parts, and none for drums. */
export function contextOf(
  piece: Piece,
  { downbeats }: Grid,
  voices: readonly (Voice | undefined)[],
): Context {
  const end = lastOnset(piece);
  const slots = sixteenthAt(end) + 1;
  const sounded = new Uint16Array(slots);
  const doubled = new Uint16Array(slots);
  const struck = new Uint8Array(slots);
  let count = 0;
  let velocity = 0;
  let volume = 0;
  let first = end;
  let last = 0;
  for (let part = 0; part < voices.length; part++) {
    const notes = voices[part]?.notes;
    if (!notes) continue;
    const { length, onset, pitch, velocity: velocities } = notes;
    let sum = 0;
    let previous = -1;
    for (let i = 0; i < length; i++) {
      sum += velocities[i]!;
      const slot = sixteenthAt(onset[i]!);
      if (slot === previous) continue;
      previous = slot;
      const bit = 1 << (pitch[i]! % 12);
      doubled[slot]! |= sounded[slot]! & bit;
      sounded[slot]! |= bit;
      struck[slot]!++;
    }
    count++;
    velocity += sum / length;
    volume += piece.parts[part]!.volume ?? DEFAULT_VOLUME;
    first = Math.min(first, onset[0]!);
    last = Math.max(last, onset[length - 1]!);
  }
  const barEnds = barEndsOf(downbeats, Math.max(SHORTEST_BAR, (end * count) / MOST_CELLS));
  return {
    secondsPerQuarter: secondsPerQuarter(piece),
    barEnds,
    firstBar: countUpTo(barEnds, first),
    lastBar: countUpTo(barEnds, last),
    doubled,
    struck,
    voices: count,
    velocity: velocity / count,
    volume: volume / count,
  };
}

/** A downbeat less than `shortest` after the last one taken is passed over. */
function barEndsOf(downbeats: Float64Array, shortest: Quarters): Float64Array {
  const ends: Quarters[] = [];
  let due = -Infinity;
  for (const downbeat of downbeats) {
    if (downbeat < due) continue;
    ends.push(downbeat - 2 * EARLY);
    due = downbeat + shortest;
  }
  ends.push(Infinity);
  return Float64Array.from(ends);
}
