import { countUpTo } from "../base/arithmetic.ts";
import type { Quarters } from "./notes.ts";
import { barLength, lastOnset, type Meter, type Piece } from "./piece.ts";

/** Where a piece's bars begin. */
export interface Grid {
  /** Ascending and never empty. The first begins bar 1; notes before it are the pickup, bar 0. */
  readonly downbeats: Float64Array;
  readonly origin: "file" | "annotation" | "notes";
  /**
   * The file time of each successive musical quarter note, at least two. Present only where the
   * file's own quarters are not the music's, as in a performance recorded without a click.
   */
  readonly pulse?: Float64Array;
  /** It is a recording's: its one downbeat begins no bar, and must never be shown as one. */
  readonly barless?: true;
}

export const NO_BARS: Grid = { downbeats: Float64Array.of(0), origin: "file" };

export interface Span {
  readonly from: Quarters;
  readonly to: Quarters;
  readonly fromBar: number;
  readonly toBar: number;
}

/** A note this early, half a twelfth of a quarter, belongs to the coming bar. */
export const EARLY: Quarters = 1 / 24;

/** The number of the bar that holds an onset. */
export const barAt = (grid: Grid, time: Quarters): number =>
  countUpTo(grid.downbeats, time + EARLY);

/** File time as musical quarters: the same number, unless the grid has its own pulse. */
export function musicalTime({ pulse }: Grid, time: Quarters): Quarters {
  if (!pulse) return time;
  const beat = Math.min(Math.max(countUpTo(pulse, time) - 1, 0), pulse.length - 2);
  return beat + (time - pulse[beat]!) / (pulse[beat + 1]! - pulse[beat]!);
}

/** MIDI spells a pickup as one short bar with a meter of its own. */
function beginsWithPickup([first, second]: readonly Meter[]): boolean {
  return (
    !!first && !!second?.time && second.time < Math.min(barLength(first) + EARLY, barLength(second))
  );
}

/** The bars as the file gives them: a score's barlines, or MIDI meters (4/4 when it has none). */
export function writtenGrid(piece: Piece): Grid {
  if (piece.downbeats?.length) {
    return { downbeats: Float64Array.from(piece.downbeats), origin: "file" };
  }
  const meters =
    piece.meters[0]?.time === 0 ? piece.meters : [{ time: 0, beats: 4, unit: 4 }, ...piece.meters];
  const end = lastOnset(piece) + EARLY;
  const downbeats: Quarters[] = [];
  meters.forEach((meter, i) => {
    const until = Math.min((meters[i + 1]?.time ?? Infinity) - EARLY, end);
    for (let time = meter.time; time <= until; time += barLength(meter)) downbeats.push(time);
  });
  if (beginsWithPickup(meters)) downbeats.shift();
  return { downbeats: Float64Array.from(downbeats.length ? downbeats : [0]), origin: "file" };
}
