// Unrelated songs for a query. The few that score high are too rare to meet at random, so seeds find them.

import { SeedIndex } from "../../src/catalogue/seed-index.ts";
import { rankBySeeds } from "../../src/catalogue/seed-ranking.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { SegmentBuilder } from "../../src/catalogue/segment.ts";
import type { EncodedLine } from "../../src/match/prepare/encode.ts";
import { reprise } from "../../src/match/reprise.ts";
import type { Song } from "../../src/music/song.ts";
import type { RealSong } from "../support/world.ts";

/** A folk tune without a family's label may be a relative of any other. */
export const hasKnownRelatives = ({ set, isLabelled }: RealSong): boolean =>
  set !== "folk" || isLabelled;

export function seedIndexOf(songs: readonly Song[]): SeedIndex {
  const builder = new SegmentBuilder(0);
  for (const song of songs) builder.add(seedsOf(song));
  return new SeedIndex([builder.build()]);
}

export function nearestBySeeds<T extends Song>(
  songs: readonly T[],
): (query: Song, count: number) => T[] {
  const index = seedIndexOf(songs);
  return (query, count) => {
    const rankings = rankBySeeds(index, seedsOf(query), Math.ceil(count));
    const works = rankings.flatMap((ranked) => ranked.slice(0, Math.ceil(0.6 * count)));
    return [...new Set(works.map(({ work }) => songs[work]!))];
  };
}

const kept = new Map<Song, EncodedLine[]>();

export function prepared(song: Song, { keep = true } = {}): EncodedLine[] {
  const lines = kept.get(song) ?? reprise.prepare(song);
  if (keep) kept.set(song, lines);
  return lines;
}
