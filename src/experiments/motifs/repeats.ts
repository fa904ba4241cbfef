// How often a work plays each of its bars, and the phrase in each.
import { findPhrases } from "../../match/explain/phrases.ts";
import { barAt } from "../../music/grid.ts";
import { pitchedParts } from "../../music/piece.ts";
import { barsOf } from "../../originality/bars.ts";
import { type PhraseRepeats, phraseRepeatsOf } from "../../originality/phrases.ts";
import { clustersOf } from "../../originality/repeats.ts";
import type { Work } from "../../sources/load.ts";

export interface WorkRepeats {
  readonly id: string;
  /** r of each bar that has notes, by its number. */
  readonly bars: ReadonlyMap<number, number>;
  readonly phrases: PhraseRepeats;
}

/** The task that counts them. */
export const repeatsOfWork =
  () =>
  ({ id, song: { piece, grid, melody } }: Work): WorkRepeats => {
    const bars = barsOf(pitchedParts(piece), grid);
    const { repeats } = clustersOf(bars);
    const [line] = melody.lines;
    return {
      id,
      bars: new Map(Array.from(bars.numbers, (bar, i) => [bar, repeats[i]!])),
      phrases: phraseRepeatsOf(
        Array.from(line?.notes.onset ?? [], (onset) => barAt(grid, onset)),
        line ? findPhrases(line, grid) : [],
      ),
    };
  };
