// The report of `find`.

import { groupBy } from "../../../base/group.ts";
import type { FindOptions, Found } from "../../../commands/find/index.ts";
import { isPath } from "../../../commands/find/pattern.ts";
import { musicalTime } from "../../../music/grid.ts";
import { notesFrom } from "../../../music/notes.ts";
import { asPlayed } from "../../../music/played.ts";
import { songOfLine } from "../../../music/song.ts";
import { readingOf } from "../../typed.ts";
import { figureFinding, fileName } from "../../words.ts";
import type { FindReport } from "../model.ts";
import { namedOf, packClip } from "../pack.ts";
import { accountedFor, type ReportOptions } from "./provenance.ts";
import { worksOf } from "./works.ts";

/** So many songs can be seen and heard, each with so many of its versions named. */
const SHOWN = { songs: 200, versions: 5, bars: 16 };

/** The works that have a figure. It takes the options that `find` was given. */
export async function findReport(
  found: Found,
  options: FindOptions & ReportOptions,
): Promise<FindReport> {
  const { pattern, notes, chords } = found;
  const isFile = isPath(pattern, options);
  const songs = [...groupBy(found.hits, ({ song }) => song).values()].slice(0, SHOWN.songs);
  const named = songs.flatMap((hits) => hits.slice(0, SHOWN.versions + 1).map(({ work }) => work));
  const workOf = await worksOf(options.in, named, options);
  const own = notes && { id: pattern, file: pattern, song: songOfLine(notesFrom(notes)) };
  return {
    kind: "find",
    title: `Search for ${isFile ? fileName(pattern) : pattern}`,
    ...accountedFor(figureFinding(found), found, options),
    pattern: own && packClip(own, 1, Infinity),
    reading: readingOf(found)[0],
    chords,
    songs: found.songs,
    hits: songs.map(([first, ...others]) => {
      const { metadata: _, ...hit } = first!;
      const work = workOf(hit.work);
      const { grid, melody } = work.song;
      const line = hit.line === undefined ? undefined : [melody.lines[hit.line]!];
      // Notes across a jump are drawn by themselves, in the order of playing.
      const notes = hit.played && line && asPlayed(line[0]!.notes, hit.played);
      const lastBar = Math.min(Math.max(hit.toBar, hit.fromBar), hit.fromBar + SHOWN.bars);
      return {
        ...hit,
        from: notes ? 0 : musicalTime(grid, hit.from),
        to: notes ? notes.onset[notes.length - 1]! : musicalTime(grid, hit.to),
        clip: notes
          ? { ...packClip({ ...work, song: songOfLine(notes) }, 1, SHOWN.bars), ...namedOf(work) }
          : packClip(work, hit.fromBar, lastBar, line),
        versions: others.length,
        named: others.slice(0, SHOWN.versions).map(({ work }) => namedOf(workOf(work))),
      };
    }),
  };
}
