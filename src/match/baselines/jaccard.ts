import { barAt } from "../../music/grid.ts";
import { pitchedParts } from "../../music/piece.ts";
import { barsOf, countOf, holdersOf, sizeOf, someBars } from "../../originality/bars.ts";
import { baseline } from "./intervals.ts";

/** The mean, over the query's bars, of the best J with any bar of the source, in the same key. */
export const jaccard = baseline(
  "jaccard",
  ({ piece, grid, melody, ignored = [] }) => {
    const free = new Set(
      ignored.flatMap((notes, line) =>
        [...notes].map((i) => barAt(grid, melody.lines[line]!.notes.onset[i]!)),
      ),
    );
    const all = barsOf(pitchedParts(piece), grid);
    const bars = someBars(all, (i) => !free.has(all.numbers[i]!));
    return { size: countOf(bars), bars, holders: holdersOf(bars) };
  },
  (query, source) => {
    const shared = new Int32Array(source.size);
    let sum = 0;
    for (let bar = 0; bar < query.size; bar++) {
      let best = 0;
      for (let n = query.bars.starts[bar]!; n < query.bars.starts[bar + 1]!; n++) {
        for (const other of source.holders.get(query.bars.notes[n]!) ?? []) {
          const count = ++shared[other]!;
          best = Math.max(
            best,
            count / (sizeOf(query.bars, bar) + sizeOf(source.bars, other) - count),
          );
        }
      }
      sum += best;
      if (best) shared.fill(0);
    }
    return sum / query.size;
  },
);
