// What a user asks to have matched: a work, perhaps only some bars or one part, less what is free.
import { type FreeSpan, freeSpans, ignoring } from "../match/ignore.ts";
import type { Query } from "../match/method.ts";
import { type BarRange, excerpt } from "../music/excerpt.ts";
import { linesOfPart } from "../music/melody/index.ts";
import type { Song } from "../music/song.ts";
import { naming } from "./disk.ts";
import type { RunOptions } from "./run.ts";
import { loadWorks, type Work } from "./works.ts";

export interface Selection {
  readonly bars?: BarRange;
  /** A part's number from 1, or its name. */
  readonly part?: string;
}

export function select({ id, song }: Work, { bars, part }: Selection, options: RunOptions): Song {
  return naming(id, () => {
    const { piece, grid } = song;
    const melody = part === undefined ? song.melody : linesOfPart(piece, grid, part);
    if (!melody.tuneful) {
      options.onNotice?.(
        `No part of ${id} looks like a tune. If its voice was an audio track, the melody is not being checked.`,
      );
    }
    return bars ? excerpt({ piece, grid, melody }, bars) : { piece, grid, melody };
  });
}

/** A stretch of a query that did not count, and the free work that holds it. */
export interface Ignored extends FreeSpan {
  readonly work: string;
}

/** Each song with whatever it shares with the `free` SOURCEs discounted. */
export async function discount(
  songs: readonly Song[],
  free: readonly string[] | undefined,
  options: RunOptions,
): Promise<{ query: Query; ignored: Ignored[] }[]> {
  const works = free?.length ? await loadWorks(free, options) : [];
  const spansIn = works.length ? freeSpans(works.map(({ song }) => song)) : () => [];
  return songs.map((song) => {
    const ignored = spansIn(song).map(({ free, ...span }) => ({ work: works[free]!.id, ...span }));
    return { query: ignoring(song, ignored), ignored };
  });
}
