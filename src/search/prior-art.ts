// Prior art: the works that hold what two songs share. Each passage, and each of its phrases, is a
// query of the one search, and the works that it finds are aligned to see which notes they have.

import { groupBy } from "../base/group.ts";
import { identityOf } from "../base/work-id.ts";
import type { Label } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { PassageInFull } from "../match/beside/in-full.ts";
import { spanAlone } from "../match/beside/repeats.ts";
import {
  heldIn,
  type PairSide,
  phrasesOf,
  sharedIn,
  spanOfPairs,
} from "../match/beside/stretches.ts";
import type { NotePair, Place, WorkSpan } from "../match/explain/passage.ts";
import type { Query } from "../match/method.ts";
import { methodsOf } from "../match/methods.ts";
import { select } from "../match/query.ts";
import {
  LEAST_PITCHES,
  type Level,
  levelOf,
  reaches,
  STRONG,
} from "../match/score/significance.ts";
import { overall, ratePair, verdictOn } from "../match/verdict.ts";
import { between } from "../music/excerpt.ts";
import { layerAt, partsIn } from "../music/layers.ts";
import { NO_NOTES } from "../music/notes.ts";
import { isRecording, type Song } from "../music/song.ts";
import { passageAlone } from "./commonness.ts";
import { coverageOf } from "./coverage.ts";
import type { Match } from "./matches.ts";
import type { Own } from "./scope.ts";
import type { StoredWork } from "./search.ts";
import { type Shard, searchShards } from "./shards.ts";

/** A shared passage, or a phrase of one. */
export interface SharedSpans extends Record<PairSide, WorkSpan> {
  /** Its passage's place among the comparison's, from 0. */
  readonly passage: number;
  readonly isPhrase: boolean;
  /** The pairs that agree in pitch. A passage of sound has none. */
  readonly shared: readonly NotePair[];
}

/** What a third work has of a stretch. */
export interface Holding {
  readonly work: StoredWork;
  /** The song that was searched with is its query. */
  readonly alignment: PassageInFull;
  readonly held: ReadonlySet<NotePair>;
  /** Where those notes lie in the work. */
  readonly place: WorkSpan;
}

/** Only songs that are the same throughout have more phrases. The rest are sought with their passages. */
const MOST_PHRASES = 48;
/** A work holds a stretch when it has this share of its shared notes. */
const HELD_SHARE = 0.8;
/** Among many more notes of its own, a work has almost any few. */
const MOST_UNALIGNED = 0.5;
/** So many matches of a stretch are aligned, the best first, until so many in a row do not hold it. */
const ALIGNED = { most: 60, misses: 12 };
/** So many of the works that are most like each whole song are aligned with every stretch. */
const MOST_RELATIVES = 10;

export function stretchesOf(
  passages: readonly PassageInFull[],
  songs: Record<PairSide, Song>,
  side: PairSide,
): SharedSpans[] {
  let room = MOST_PHRASES;
  return passages.flatMap(({ query, source, pairs, ignored }, passage) => {
    if (ignored) return [];
    const stretch = (isPhrase: boolean, own: readonly NotePair[]): SharedSpans => ({
      passage,
      isPhrase,
      query: isPhrase ? spanOfPairs(songs.query, own, "query") : spanAlone(query),
      source: isPhrase ? spanOfPairs(songs.source, own, "source") : spanAlone(source),
      shared: sharedIn(own),
    });
    // A few seconds of sound, or a few notes of an accompaniment, are never beyond chance.
    const isLine = songs[side].melody.lines[{ query, source }[side].line];
    const cut = isLine && !isRecording(songs[side]) ? phrasesOf(pairs, side) : [];
    const phrases = cut.length > 1 ? cut.slice(0, room) : [];
    room -= phrases.length;
    return [stretch(false, pairs), ...phrases.map((phrase) => stretch(true, phrase))];
  });
}

function queryFor(song: Song, place: Place): Query {
  const { from, to, line } = place;
  if (isRecording(song)) {
    const { whole: _, ...some } = select({ id: "A", song }, { time: [from, to] }, {});
    return some;
  }
  if (song.melody.lines[line]) return passageAlone(song, place);
  const { piece, grid, melody } = between(song, from, to);
  const own = partsIn({ piece, grid, melody }, layerAt(song, line));
  const parts = piece.parts.map((part) =>
    own.includes(part) ? part : { ...part, notes: NO_NOTES },
  );
  const lines = melody.lines.map((each) => ({ ...each, notes: NO_NOTES }));
  return { piece: { ...piece, parts }, grid, melody: { ...melody, lines } };
}

export interface PriorArtQuestion {
  readonly passages: readonly PassageInFull[];
  readonly stretches: readonly SharedSpans[];
  readonly songs: Record<PairSide, Song>;
  /** The song whose notes are searched for. */
  readonly side: PairSide;
  /** The two works themselves. */
  readonly pair: Record<PairSide, Own>;
  readonly before?: number;
}

export interface PriorArtAnswer {
  readonly searched: number;
  readonly undated: number;
  /** The source as the collection has it, if it does. */
  readonly source?: Label;
  /** By stretch. */
  readonly holdings: Holding[][];
  /** The stretches that have more holders than were listed. */
  readonly common: Set<SharedSpans>;
}

interface Aligned {
  readonly work: StoredWork;
  readonly song: Song;
  /** With the passage that each was found for, and the level that it had in its search. */
  readonly alignments: { alignment: PassageInFull; passage: number; level: Level }[];
}

function holdingOf(
  { work, song, alignments }: Aligned,
  { shared, isPhrase, passage }: SharedSpans,
  side: PairSide,
): Holding | undefined {
  let best: Holding | undefined;
  for (const { alignment, level, passage: foundFor } of alignments) {
    if (foundFor !== passage) continue;
    const held = heldIn(alignment, shared, side);
    const hasMost =
      held.size >= Math.max(HELD_SHARE * shared.length, LEAST_PITCHES) &&
      alignment.unaligned <= MOST_UNALIGNED * alignment.notes;
    // A part of a passage counts too, where chance does not explain it.
    const hasPart = !isPhrase && reaches(level, "strong") && (held.size > 0 || !shared.length);
    if (!(hasMost || hasPart) || (best && best.held.size >= held.size)) continue;
    const place = held.size
      ? spanOfPairs(song, [...held.values()], "source")
      : spanAlone(alignment.source);
    best = { work, alignment, held: new Set(held.keys()), place };
  }
  return best;
}

/** The likely versions of the two songs, which must not be lost among the holders of a common phrase. */
async function relativesOf(
  shards: readonly Shard[],
  { songs, side, pair, before, stretches }: PriorArtQuestion,
) {
  const methods = methodsOf();
  const { results, undated } = await searchShards(shards, {
    methods,
    queries: [songs.query, songs.source],
    // The source meets itself, to learn its year.
    own: [[pair.query, pair.source], [pair.query]],
    top: MOST_RELATIVES,
    mostExpect: STRONG,
    before,
  });
  const works = results.flatMap(({ matches }) => matches.map(({ work }) => work));
  const isSource = (work: Label) => identityOf(work) === identityOf(pair.source);
  const { kinds } = results[0]!;
  return {
    // Only a recording can have a sound.
    searched: stretches.some(({ shared }) => shared.length)
      ? coverageOf(songs[side], methods, kinds).searched
      : kinds.recording + kinds.tuneless,
    undated,
    source: works.find(isSource),
    relatives: [...new Map(works.map((work) => [work.id, work])).values()].filter(
      (work) => !isSource(work),
    ),
  };
}

export async function searchPriorArt(
  shards: readonly Shard[],
  question: PriorArtQuestion,
): Promise<PriorArtAnswer> {
  const { passages, stretches, songs, side, pair, before } = question;
  const song = songs[side];
  const aligned = new Map<string, Aligned>();
  const common = new Set<SharedSpans>();
  if (!stretches.length) return { searched: 0, undated: 0, holdings: [], common };
  const { relatives, ...answer } = await relativesOf(shards, question);
  const placeOf = (stretch: SharedSpans) => ({
    ...passages[stretch.passage]![side],
    ...stretch[side],
  });

  /** Whether the work holds the stretch. */
  async function align(
    stretch: SharedSpans,
    query: Query,
    { work, ratings, expect }: Pick<Match, "work" | "ratings" | "expect">,
  ) {
    const key = `${identityOf(work)} ${work.id}`;
    const known = aligned.get(key) ?? { work, song: unpackSong(work.record), alignments: [] };
    aligned.set(key, known);
    if (stretch.isPhrase && holdingOf(known, stretch, side)) return true;
    const level = levelOf(expect);
    // Some notes of almost any tune can be heard in a recording.
    if (level === "chance" && (isRecording(song) || isRecording(known.song))) return false;
    const { line, role, part } = placeOf(stretch);
    const isSound = passages[stretch.passage]!.kind === "sound";
    for (const found of (await verdictOn(query, known.song, ratings, true)).passages) {
      if (isSound !== (found.kind === "sound")) continue;
      const alignment = { ...found, query: { ...found.query, line, role, part } };
      known.alignments.push({ alignment, passage: stretch.passage, level });
    }
    return !!holdingOf(known, stretch, side);
  }

  async function seek(some: readonly SharedSpans[], isLine: boolean, year?: number): Promise<void> {
    const queries = some.map((stretch) => queryFor(song, placeOf(stretch)));
    const methods = methodsOf().filter((method) => (method === "notes") !== isLine);
    const own = queries.map(() => [pair.query, pair.source]);
    const search = { methods, queries, own, top: ALIGNED.most, all: true, before: year };
    const { results } = await searchShards(shards, search);
    for (const [q, stretch] of some.entries()) {
      const matches = results[q]!.matches.slice(0, ALIGNED.most);
      for (const work of year === before ? relatives : []) {
        const ratings = await ratePair(methods, queries[q]!, unpackSong(work.record));
        await align(stretch, queries[q]!, { work, ratings, ...overall(ratings) });
      }
      let [misses, earliest] = [0, Infinity];
      for (const match of matches) {
        misses = (await align(stretch, queries[q]!, match)) ? 0 : misses + 1;
        if (!misses) earliest = Math.min(earliest, match.work.metadata?.year ?? Infinity);
        if (misses === ALIGNED.misses) break;
      }
      if (misses === ALIGNED.misses || results[q]!.searched <= matches.length) continue;
      if (matches.length < ALIGNED.most) continue;
      // The list was cut, and the earliest holder may be beyond it.
      common.add(stretch);
      const earlier = Math.min(earliest, year ?? Number.MAX_SAFE_INTEGER);
      if (earlier !== year) await seek([stretch], isLine, earlier);
    }
  }

  for (const [isLine, some] of groupBy(
    stretches,
    (each) => !!song.melody.lines[placeOf(each).line],
  ))
    await seek(some, isLine, before);
  const holdings = stretches.map((stretch) =>
    [...aligned.values()].flatMap((each) => holdingOf(each, stretch, side) ?? []),
  );
  return { ...answer, holdings, common };
}
