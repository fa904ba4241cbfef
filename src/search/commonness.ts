// How common a passage is among the works searched: its notes are a short query of their own.

import { unpackSong } from "../catalogue/record.ts";
import { seedsOf } from "../catalogue/seeds.ts";
import type { Place } from "../match/explain/passage.ts";
import type { Query } from "../match/method.ts";
import { reprise } from "../match/reprise.ts";
import { areVersions } from "../match/same-song/shared-seeds.ts";
import { lineWhere } from "../music/excerpt.ts";
import type { Song } from "../music/song.ts";
import type { Search, StoredWork } from "./search.ts";
import { type Shard, searchShards } from "./shards.ts";

export interface Shared {
  readonly query: Query;
  readonly file: string;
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

function melodySeeds({ record }: StoredWork): Set<number> {
  const { melody, grid } = unpackSong(record);
  return new Set(seedsOf({ grid, melody: { ...melody, lines: melody.lines.slice(0, 1) } }).hashes);
}

/** For each passage, the other songs that hold it: versions count once, and the hit's not at all. */
export async function countOthers(
  passages: readonly Shared[],
  shards: readonly Shard[],
  { before }: Pick<Search, "before">,
): Promise<number[]> {
  if (!passages.length) return [];
  const queries = passages.map(({ query, place }) => passageAlone(query, place));
  const files = passages.map(({ file }) => file);
  const search = { queries, files, top: MOST_HOLDERS, all: true, shortlist: SHORTLIST, before };
  const { results } = await searchShards(shards, search);
  const known = new Map<string, Set<number>>();
  const seedsIn = (work: StoredWork) =>
    known.get(work.id) ?? known.set(work.id, melodySeeds(work)).get(work.id)!;
  return passages.map(({ hit }, p) => {
    const { matches } = results[p]!;
    const { chance } =
      matches.find(({ work }) => work.id === hit.id) ??
      reprise.score(reprise.prepare(queries[p]!), reprise.prepare(unpackSong(hit.record)));
    const own = new Set(seedsOf(queries[p]!).hashes);
    const songs = [hit];
    for (const { work } of matches.filter((match) => match.chance <= chance ** EVIDENCE_SHARE)) {
      if (
        !songs.some((song) => song.id === work.id || areVersions(seedsIn(work), seedsIn(song), own))
      )
        songs.push(work);
    }
    return songs.length - 1;
  });
}
