// How common a passage is among the works searched: its notes are a short query of their own.

import { unpackSong } from "../catalogue/record.ts";
import { seedsOf } from "../catalogue/seeds.ts";
import type { Place } from "../match/explain/passage.ts";
import type { Query } from "../match/method.ts";
import { reprise } from "../match/reprise.ts";
import { areVersions } from "../match/same-song/shared-seeds.ts";
import { lineWhere } from "../music/excerpt.ts";
import { isRecording, type Song } from "../music/song.ts";
import type { Work } from "../sources/load.ts";
import type { Search, StoredWork } from "./search.ts";
import { type Shard, searchShards } from "./shards.ts";

export interface Shared {
  readonly query: Query;
  /** The work that the query is, or is a part of. */
  readonly own: Work;
  readonly place: Place;
  /** The hit that the passage was found in. */
  readonly hit: StoredWork;
}

/** The count stops at this many works. */
const MOST_HOLDERS = 100;
const SHORTLIST = 8;
/** A work holds a passage when it has this share of the evidence that the hit has for it. */
const EVIDENCE_SHARE = 0.75;
const passageAlone = (query: Query, { line, from, to }: Place): Song =>
  lineWhere(query, line, (onset) => onset >= from && onset < to - 1e-6);

const seeds = new WeakMap<Song, Set<number>>();

function melodySeeds(song: Song): Set<number> {
  const { melody, grid } = song;
  const lines = melody.lines.slice(0, 1);
  if (!seeds.has(song))
    seeds.set(song, new Set(seedsOf({ grid, melody: { ...melody, lines } }).hashes));
  return seeds.get(song)!;
}

/** Tells whether two songs that both hold a passage of the query are versions of one song. */
export function versionsHolding(query: Query, place: Place): (a: Song, b: Song) => boolean {
  if (isRecording(query)) return () => false;
  const passage = new Set(seedsOf(passageAlone(query, place)).hashes);
  return (a, b) =>
    !isRecording(a) && !isRecording(b) && areVersions(melodySeeds(a), melodySeeds(b), passage);
}

/** For each passage, the other songs that hold it. Versions count once, and the query's and the hit's not at all. */
export async function countOthers(
  passages: readonly Shared[],
  shards: readonly Shard[],
  { before }: Pick<Search, "before">,
): Promise<number[]> {
  if (!passages.length) return [];
  const queries = passages.map(({ query, place }) => passageAlone(query, place));
  const own = passages.map(({ own: { id, file } }) => [{ id, file }]);
  const { results } = await searchShards(shards, {
    queries,
    own,
    top: MOST_HOLDERS,
    shortlist: SHORTLIST,
    before,
  });
  const known = new Map<string, Song>();
  const songOf = ({ id, record }: StoredWork) =>
    known.get(id) ?? known.set(id, unpackSong(record)).get(id)!;
  return passages.map(({ query, place, own, hit }, p) => {
    const { matches } = results[p]!;
    const { score } =
      matches.find(({ work }) => work.id === hit.id) ??
      reprise.score(reprise.prepare(queries[p]!), reprise.prepare(songOf(hit)));
    const areOneSong = versionsHolding(query, place);
    const songs = [own.song, songOf(hit)];
    for (const { work } of matches.filter((match) => match.score >= EVIDENCE_SHARE * score)) {
      if (!songs.some((song) => song === songOf(work) || areOneSong(songOf(work), song)))
        songs.push(songOf(work));
    }
    return songs.length - 2;
  });
}
