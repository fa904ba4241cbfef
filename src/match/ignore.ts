// Material that is free to use, such as a traditional tune or a prompt.
import { countUpTo } from "../base/arithmetic.ts";
import type { Song } from "../music/song.ts";
import type { WorkSpan } from "./explain/passage.ts";
import type { Query } from "./method.ts";
import { reprise } from "./reprise.ts";
import { levelOf } from "./score/significance.ts";

/** A stretch of a query's line that a free work holds too. */
export interface FreeSpan extends WorkSpan {
  readonly line: number;
}

/** A prompt may be too short to beat chance. It counts when the query quotes all of its tune. */
const SHORT_NOTES = 24;
const QUOTED_SHARE = 0.9;

/** A search for the places where a query uses any of these songs. `free` tells which, by index. */
export function freeSpans(
  songs: readonly Song[],
): (query: Song) => (FreeSpan & { free: number })[] {
  const prepared = songs.map((song) => reprise.prepare(song));
  return (query) => {
    const encodedLines = reprise.prepare(query);
    return songs.flatMap((song, free) => {
      const notes = song.melody.lines[0]!.notes.length;
      const found =
        levelOf(reprise.score(encodedLines, prepared[free]!).chance * songs.length) !== "chance";
      if (!found && notes > SHORT_NOTES) return [];
      return reprise
        .explain(query, song, { always: true })
        .passages.filter(
          ({ equalPitches, equalRhythms }) =>
            found || Math.min(equalPitches, equalRhythms) >= QUOTED_SHARE * notes,
        )
        .flatMap(({ query: { line, from, to, fromBar, toBar, repeats } }) =>
          [{ from, to, fromBar, toBar }, ...repeats].map((span) => ({ ...span, line, free })),
        );
    });
  };
}

/** The query with the notes of those spans marked as counting for nothing. */
export function ignoring(query: Song, spans: readonly FreeSpan[]): Query {
  if (!spans.length) return query;
  const { piece, grid, melody } = query;
  const ignored = melody.lines.map(() => new Set<number>());
  for (const { line, from, to } of spans) {
    const { onset } = melody.lines[line]!.notes;
    for (let i = Math.max(countUpTo(onset, from) - 1, 0); onset[i]! < to - 1e-6; i++)
      ignored[line]!.add(i);
  }
  return { piece, grid, melody, ignored };
}
