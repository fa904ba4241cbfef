import { barAt } from "../../music/grid.ts";
import type { Quarters } from "../../music/notes.ts";
import { secondsAt } from "../../music/seconds.ts";
import type { Song } from "../../music/song.ts";

/** A point in a song that has written bars. */
export interface Moment {
  readonly time: Quarters;
  readonly bar: number;
  readonly seconds: number;
}

export const momentOf = ({ piece, grid }: Song, time: Quarters): Moment => ({
  time,
  bar: barAt(grid, time),
  seconds: secondsAt(piece, time),
});
