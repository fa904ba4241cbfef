// How common a passage is among the works searched: its notes are a short query of their own.

import type { Label } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { Place } from "../match/explain/passage.ts";
import type { Query } from "../match/method.ts";
import { reprise } from "../match/reprise.ts";
import { sketchOf } from "../match/same-song/sketch.ts";
import { lineWhere } from "../music/excerpt.ts";
import type { Song } from "../music/song.ts";
import { ownOf } from "./scope.ts";
import type { Search, StoredWork } from "./search.ts";
import { askShards, type Shard } from "./shards.ts";
import { songNumbers } from "./versions/index.ts";

export interface Shared {
  readonly query: Query;
  /** The work that the query is, or is a part of. */
  readonly own: Label & { readonly song: Song };
  readonly place: Place;
  /** The hit that the passage was found in. */
  readonly hit: StoredWork;
}

/** The count stops at this many works. */
const MOST_HOLDERS = 100;
/** A work holds a passage when it has this share of the evidence that the hit has for it. */
const EVIDENCE_SHARE = 0.75;

const passageAlone = (query: Query, { line, from, to }: Place): Song =>
  lineWhere(query, line, (onset) => onset >= from && onset < to - 1e-6);

/** For each passage, the other songs that hold it. Versions count once, and the query's and the hit's not at all. */
export async function countOthers(
  passages: readonly Shared[],
  shards: readonly Shard[],
  { before }: Pick<Search, "before">,
): Promise<number[]> {
  if (!passages.length) return [];
  const queries = passages.map(({ query, place }) => passageAlone(query, place));
  const leastScores = passages.map(({ hit }, p) => {
    const { score } = reprise.score(
      reprise.prepare(queries[p]!),
      reprise.prepare(unpackSong(hit.record)),
    );
    return EVIDENCE_SHARE * score;
  });
  const own = passages.map(({ own }) => [ownOf(own)]);
  const search = {
    methods: ["melody"],
    queries,
    own,
    leastScores,
    top: MOST_HOLDERS,
    before,
  } as const;
  const { results } = await askShards(shards, search);
  return passages.map(({ own, hit }, p) => {
    const others = results[p]!.matches.map(({ work }) => work).filter(({ id }) => id !== hit.id);
    if (!others.length) return 0;
    const songs = [own.song, ...[hit, ...others].map(({ record }) => unpackSong(record))];
    const [ours, theirs, ...rest] = songNumbers(songs.map(sketchOf));
    return Math.min(
      new Set(rest.filter((song) => song !== ours && song !== theirs)).size,
      MOST_HOLDERS,
    );
  });
}
