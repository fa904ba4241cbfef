// Material that is free to use, such as a traditional tune, a licensed loop or a prompt.
import { countUpTo } from "../base/arithmetic.ts";
import { silenced } from "../music/recording.ts";
import type { Song } from "../music/song.ts";
import { spanAlone } from "./beside/repeats.ts";
import type { WorkSpan } from "./explain/passage.ts";
import type { Query } from "./method.ts";
import { accepts, loadMethod, mediumOf, methodsOf } from "./methods.ts";
import type { NamedSong } from "./query.ts";
import { levelOf } from "./score/significance.ts";

/** A stretch of a query's line that did not count, and the free work that holds it. */
export interface Ignored extends WorkSpan {
  readonly work: string;
  readonly line: number;
}

/** A prompt may be too short to beat chance. It counts when the query quotes all of its tune. */
const SHORT_NOTES = 24;
const QUOTED_SHARE = 0.9;

/** For each song, the places where it uses any of the free works. */
async function freeSpans(songs: readonly Song[], free: readonly NamedSong[]): Promise<Ignored[][]> {
  const found = songs.map((): Ignored[] => []);
  for (const id of methodsOf().toReversed()) {
    const prepared = new Map<Song, unknown>();
    for (const [q, query] of songs.entries()) {
      for (const { id: work, song } of free) {
        if (!accepts(id, mediumOf(query), mediumOf(song))) continue;
        const method = await loadMethod(id);
        for (const each of [query, song])
          if (!prepared.has(each)) prepared.set(each, await method.prepare(each));
        const scored = method.score(prepared.get(query), prepared.get(song));
        const isFound = levelOf(scored.chance * free.length) !== "chance";
        const notes = song.melody.lines[0]?.notes.length ?? 0;
        if (!isFound && (id !== "melody" || notes > SHORT_NOTES)) continue;
        const { passages } = await method.explain(query, song, { always: true, scored });
        for (const { query: place, equalPitches, equalRhythms } of passages) {
          if (!isFound && Math.min(equalPitches, equalRhythms) < QUOTED_SHARE * notes) continue;
          const { line } = place;
          const isKnown = ({ from, to }: WorkSpan) =>
            found[q]!.some((span) => span.line === line && span.from <= from && span.to >= to);
          for (const span of [place, ...place.repeats])
            if (!isKnown(span)) found[q]!.push({ work, ...spanAlone(span), line });
        }
      }
    }
  }
  return found;
}

/** The query with the notes or the sound of those spans counting for nothing. */
export function ignoring(
  query: Query,
  spans: readonly Pick<Ignored, "line" | "from" | "to">[],
): Query {
  if (!spans.length) return query;
  const { piece, grid, melody, onlyPart, whole } = query;
  const free = spans.map(({ line, from, to }) => {
    const part = line - melody.lines.length;
    return { from, to, parts: melody.lines[line]?.parts ?? (piece.parts[part] && [part]) };
  });
  const ignored = melody.lines.map(({ notes: { onset }, parts }, line) => {
    const notes = new Set<number>();
    for (const [k, { from, to, parts: own }] of free.entries()) {
      const isOfLine = spans[k]!.line < melody.lines.length;
      if (isOfLine ? spans[k]!.line !== line : own && !own.includes(parts[0]!)) continue;
      for (let i = Math.max(countUpTo(onset, from) - 1, 0); onset[i]! < to - 1e-6; i++)
        notes.add(i);
    }
    return notes;
  });
  const heard = piece.recording && { ...piece, recording: silenced(piece.recording, spans) };
  return { piece: heard ?? piece, grid, melody, onlyPart, whole, ignored, free };
}

/** Each song with whatever it shares with the free works discounted. */
export async function discount(
  songs: readonly Query[],
  free: readonly NamedSong[],
): Promise<{ query: Query; ignored: Ignored[] }[]> {
  const spans = await freeSpans(songs, free);
  return spans.map((ignored, q) => ({ query: ignoring(songs[q]!, ignored), ignored }));
}
