// Excerpts of pop songs and lead sheets. How well they fit a recording shows how well any unrelated
// tune will. bench/fit/recordings-decoys.ts writes the table.
import { type Note, notesFrom } from "../../music/notes.ts";
import { Tune } from "../prepare/tune.ts";
import table from "./decoys.table.json" with { type: "json" };

/** Times in the table are in this part of a second. */
export const DECOY_TICKS = 50;

let tunes: Tune[] | undefined;

/** Each note of the table has its ticks since the one before, its own ticks, and its pitch. */
export function decoys(): readonly Tune[] {
  tunes ??= table.map((notes) => {
    let time = 0;
    const rows = notes.map(([gap, length, pitch]): Note => {
      time += gap!;
      return [time, length!, pitch!];
    });
    return new Tune(notesFrom(rows), [{ time: 0, quartersPerMinute: 60 * DECOY_TICKS }]);
  });
  return tunes;
}
