// How common a passage is among the works searched: its notes are a short query of their own.
import type { Query } from "../../match/method.ts";
import type { Place } from "../../match/passage.ts";
import { reprise } from "../../match/reprise.ts";
import { pickNotes } from "../../music/notes.ts";
import type { Song } from "../../music/song.ts";
import { unpackSong } from "../store/record.ts";
import type { Search, Shelved } from "./search.ts";
import { seedsOf } from "./seeds.ts";
import { type Shard, searchShards } from "./shards.ts";

export interface Shared {
  readonly query: Query;
  readonly file: string;
  readonly place: Place;
  /** The hit that the passage was found in. */
  readonly hit: Shelved;
}

/** The count stops at this many works. */
const MOST_HOLDERS = 100;
const SHORTLIST = 8;
/** A work holds a passage when it has this share of the evidence that the hit has for it. */
const EVIDENCE_SHARE = 0.75;
/** Two melodies are taken for versions of one song when the cosine of their seeds reaches this. */
const VERSION_COSINE = 0.3;

function passageAlone({ piece, grid, melody }: Query, { line, from, to }: Place): Song {
  const whole = melody.lines[line]!;
  const { onset } = whole.notes;
  const notes = pickNotes(
    whole.notes,
    [...onset.keys()].filter((i) => onset[i]! >= from && onset[i]! < to - 1e-6),
  );
  return {
    piece: { ...piece, parts: [] },
    grid,
    melody: { ...melody, lines: [{ ...whole, notes }] },
  };
}

function melodySeeds({ record }: Shelved): Set<number> {
  const { melody, grid } = unpackSong(record);
  return new Set(seedsOf({ grid, melody: { ...melody, lines: melody.lines.slice(0, 1) } }).hashes);
}

/** The passage's own seeds are left out, since every holder has those. */
function areVersions(a: Set<number>, b: Set<number>, passage: Set<number>): boolean {
  let shared = 0;
  for (const seed of a) if (b.has(seed) && !passage.has(seed)) shared++;
  const rest = ({ size }: Set<number>) => Math.max(size - passage.size, 0);
  return shared >= VERSION_COSINE * Math.sqrt(rest(a) * rest(b)) && !rest(a) === !rest(b);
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
  const seedsIn = (work: Shelved) =>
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
