// Material that is free to use, where it or the query is a recording.

import { silenced } from "../../music/recording.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { FreeSpan } from "../ignore.ts";
import type { Query } from "../method.ts";
import { levelOf } from "../score/significance.ts";
import { listening } from "./method.ts";

/** The places where a query uses any of these songs. `free` tells which, by index. */
export function freeByEar(query: Song, songs: readonly Song[]): (FreeSpan & { free: number })[] {
  const ours = listening.prepare(query);
  return songs.flatMap((song, free) => {
    if (!isRecording(query) && !isRecording(song)) return [];
    const scored = listening.score(ours, listening.prepare(song));
    if (levelOf(scored.chance * songs.length) === "chance") return [];
    return listening
      .explain(query, song, { scored })
      .passages.flatMap(
        ({ query: { from, to, fromBar, toBar, fromSeconds, toSeconds, repeats } }) =>
          [{ from, to, fromBar, toBar, fromSeconds, toSeconds }, ...repeats].map((span) => ({
            ...span,
            line: 0,
            free,
          })),
      );
  });
}

/** A recording with nothing to be heard in those spans. */
export function withoutSpans(query: Query, spans: readonly FreeSpan[]): Query {
  const { piece } = query;
  return piece.recording
    ? { ...query, piece: { ...piece, recording: silenced(piece.recording, spans) } }
    : query;
}
