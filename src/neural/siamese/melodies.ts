import type { Work } from "../../sources/load.ts";

/** The task that reduces a work to its melody and its bars. */
export const melodyOfWork =
  () =>
  ({ id, song }: Work) => ({ id, notes: song.melody.lines[0]!.notes, grid: song.grid });
