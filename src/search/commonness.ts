// Which other works hold a passage: its notes are a short query of their own.

import { groupBy } from "../base/group.ts";
import type { Label } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { PassageInFull } from "../match/beside/in-full.ts";
import { hasMostOf } from "../match/beside/overlap.ts";
import { heldIn, sharedIn } from "../match/beside/stretches.ts";
import type { Place } from "../match/explain/passage.ts";
import type { Query } from "../match/method.ts";
import { reprise } from "../match/reprise.ts";
import { areVersions, type Sketched, sketched } from "../match/same-song/versions.ts";
import type { Verdict } from "../match/verdict.ts";
import { lineWhere } from "../music/excerpt.ts";
import type { Song } from "../music/song.ts";
import { byPath } from "./leaders.ts";
import type { Match } from "./matches.ts";
import type { Search, StoredWork } from "./search.ts";
import { askShards, type Shard } from "./shards.ts";
import { songNumbers } from "./versions/index.ts";

/** A third work that has what two songs share. */
export interface Holder {
  readonly work: string;
  readonly title?: string;
  readonly year: number | null;
  /** It is a version of one of the two songs. */
  readonly versionOf?: "query" | "source";
}

export interface PassageAmongOthers extends PassageInFull {
  /** Other works that match it about as closely: the earliest first, and at most 100. */
  readonly alsoIn?: Holder[];
  /**
   * How many songs those are, with versions counted once and those of the two songs not at all.
   * Without it, the passage was not searched for by itself, and `alsoIn` has only other hits.
   */
  readonly others?: number;
}

export function holderOf(
  { id, metadata }: Label,
  work: Sketched,
  pair: Record<"query" | "source", Sketched>,
): Holder {
  const versionOf = (["source", "query"] as const).find((side) => areVersions(work, pair[side]));
  return { work: id, title: metadata?.title, year: metadata?.year ?? null, versionOf };
}

const UNDATED = 1e5;

/** The earliest first, and the undated last. */
export const byYear = (a: Label, b: Label): number =>
  (a.metadata?.year ?? UNDATED) - (b.metadata?.year ?? UNDATED);

export const passageAlone = (song: Song, { line, from, to }: Place): Song =>
  lineWhere(song, line, (onset) => onset >= from && onset < to - 1e-6);

/** A match of a scan, with its verdict. */
export interface Explained {
  /** Its query's number, and its rank among that query's matches. */
  readonly query: number;
  readonly rank: number;
  readonly match: Match;
  readonly verdict: Verdict;
}

const MOST_HOLDERS = 100;
/** A passage is searched for by itself while its rank, times its hit's, is at most this. */
const SEARCHED_RANKS = 5;
/** A work holds a passage when it has this share of the evidence that the hit has for it. */
const EVIDENCE_SHARE = 0.75;

/** Another hit's notes are at hand, so it must have this share of those that are shared. */
const NOTES_SHARE = 0.7;

function holds({ passages }: Verdict, { query: place, pairs, kind }: PassageInFull): boolean {
  const shared = sharedIn(pairs);
  return passages.some((other) => {
    if (other.ignored || other.kind !== kind || other.query.line !== place.line) return false;
    if (hasMostOf(other.query, place))
      return heldIn(other, shared, "query").size >= NOTES_SHARE * shared.length;
    return !other.wholeTune && other.query.repeats.some((span) => hasMostOf(span, place));
  });
}

/** For each passage, the works in which it has about as much evidence as in its hit. */
async function searchAlone(
  passages: readonly { hit: Explained; place: Place }[],
  shards: readonly Shard[],
  { queries: songs, own, before }: Search,
): Promise<StoredWork[][]> {
  if (!passages.length) return [];
  const queries = passages.map(({ hit, place }) => passageAlone(songs[hit.query]!, place));
  const leastScores = passages.map(({ hit }, p) => {
    const theirs = reprise.prepare(unpackSong(hit.match.work.record));
    return EVIDENCE_SHARE * reprise.score(reprise.prepare(queries[p]!), theirs).score;
  });
  const { results } = await askShards(shards, {
    methods: ["melody"],
    queries,
    own: passages.map(({ hit }) => own?.[hit.query] ?? []),
    leastScores,
    top: MOST_HOLDERS + 1,
    before,
  });
  return results.map(({ matches }) => matches.map(({ work }) => work));
}

/** Gives the leading passages of a scan's hits their `alsoIn` and `others`. */
export async function addOthers(
  matches: readonly Explained[],
  shards: readonly Shard[],
  search: Search,
): Promise<void> {
  const hits = matches.filter(({ verdict }) => verdict.level !== "chance");
  const passages = hits.flatMap((hit) => {
    const { level, passages } = hit.verdict;
    const searched = Math.floor(SEARCHED_RANKS / (hit.rank + 1));
    const isMelodic =
      level !== "same" && hit.match.ratings.some(({ method }) => method === "melody");
    return passages.slice(0, searched || 1).map((passage) => ({
      hit,
      passage,
      place: passage.query,
      isSearched: searched > 0 && isMelodic && !passage.copiedNotes,
    }));
  });
  const asked = passages.filter(({ isSearched }) => isSearched);
  const found = await searchAlone(asked, shards, search);

  const sketches = new Map<Query | StoredWork, Sketched>();
  const sketch = (of: Query | StoredWork) =>
    sketches.get(of) ??
    sketches.set(of, sketched("record" in of ? unpackSong(of.record) : (of.whole ?? of))).get(of)!;
  const hitsOf = groupBy(hits, ({ query }) => query);
  for (const each of passages) {
    const { hit, passage, isSearched } = each;
    const listed = hitsOf.get(hit.query)!;
    const works = (found[asked.indexOf(each)] ?? []).filter(
      ({ id }) => !listed.some(({ match }) => match.work.id === id),
    );
    for (const other of listed)
      if (other !== hit && works.length < MOST_HOLDERS && holds(other.verdict, passage))
        works.push(other.match.work);
    works.sort((a, b) => byYear(a, b) || byPath(a, b)).splice(MOST_HOLDERS);
    if (!works.length) {
      if (isSearched) Object.assign(passage, { alsoIn: [], others: 0 });
      continue;
    }
    const pair = { query: sketch(search.queries[hit.query]!), source: sketch(hit.match.work) };
    const alsoIn = works.map((work) => holderOf(work, sketch(work), pair));
    const apart = works.filter((_, i) => !alsoIn[i]!.versionOf);
    const others = isSearched
      ? new Set(songNumbers(apart.map((work) => sketch(work).sketch))).size
      : undefined;
    Object.assign(passage, { alsoIn, others });
  }
}
