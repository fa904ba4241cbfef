// The copied passages of an audit: those of each piece's `strong` matches in the one search.
import type { RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { type PassageInFull, shareOf } from "../../match/beside/in-full.ts";
import type { WorkSpan } from "../../match/explain/passage.ts";
import type { Query } from "../../match/method.ts";
import type { Copied } from "../../match/notes/method.ts";
import { areVersions, sketched } from "../../match/same-song/versions.ts";
import { reaches, STRONG, THROUGHOUT } from "../../match/score/significance.ts";
import { type Rating, verdictOn } from "../../match/verdict.ts";
import { barAt } from "../../music/grid.ts";
import { lastOnset, noteCount, pitchedParts } from "../../music/piece.ts";
import { secondsAt } from "../../music/seconds.ts";
import { type Match, matchesIn } from "../../search/matches.ts";
import { holdersOf } from "../../search/methods/notes.ts";
import type { Search, Searched } from "../../search/search.ts";
import type { Sampled } from "../../search/strategy.ts";
import { runJobs } from "../../threads/pool.ts";

interface CopyPlace extends WorkSpan {
  /** A part's name or its number from 1, or "all parts" or "all drums". */
  readonly part: string;
}

export interface CopiedPassage {
  readonly work: string;
  readonly source: string;
  /** "notes": the source's own notes. "melody": a line, perhaps varied. "sound": its recording. */
  readonly kind: "notes" | PassageInFull["kind"];
  /** These three are the pair's, as in a scan of the training set. */
  readonly level: "same" | "strong";
  readonly expect: number;
  readonly expectIsBound?: true;
  /** Where it lies in the piece, and in its source. */
  readonly place: CopyPlace;
  readonly sourcePlace: CopyPlace;
  /** How many notes agree. */
  readonly notes: number;
  /** The piece minus the source. */
  readonly semitones: number;
  /** For a source's weightiest "notes": how many training works share about as much, up to 100. */
  readonly holders?: number;
  /** The two hold the very same notes or sound. */
  readonly identical?: true;
}

/** A generated piece that copies, with its weightiest passage. */
export interface CopiedPiece extends CopiedPassage {
  /** How much of the piece is copied, from 0 to 1. */
  readonly share: number;
  /** All of them, from any source, in the order of the piece. */
  readonly passages: CopiedPassage[];
}

export interface MelodicMatch {
  readonly work: string;
  readonly source: string;
  readonly score: number;
  readonly expect: number;
}

export interface Examined {
  readonly copy?: CopiedPiece;
  readonly melodic?: MelodicMatch;
  /** The training work of which the piece is a version. */
  readonly versionOf?: string;
}

/** Notes lead, since those that lie within a melody's passage would otherwise be dropped. */
export const verdictOnCopy = (query: Query, source: Query, ratings: readonly Rating[]) =>
  verdictOn(query, source, ratings.toReversed(), true);

function melodicAmong(work: string, matches: readonly Match[]): MelodicMatch | undefined {
  for (const { work: source, ratings } of matches) {
    const rating = ratings.find(
      ({ method, expect }) => (method === "melody" || method === "heard") && expect <= STRONG,
    );
    if (rating)
      return { work, source: source.id, score: rating.scored.score, expect: rating.expect };
  }
}

const placeOf = (place: CopyPlace): CopyPlace => {
  const { from, to, fromBar, toBar, fromSeconds, toSeconds, part } = place;
  return { from, to, fromBar, toBar, fromSeconds, toSeconds, part };
};

/** A source's own notes are the plainer evidence, unless a varied melody is much longer. */
const weightOf = ({ kind, copiedNotes, equalPitches }: PassageInFull) =>
  kind === "sound" ? Number.MAX_VALUE : copiedNotes ? 1.25 * copiedNotes : equalPitches;

export const kindOf = ({ kind, copiedNotes }: PassageInFull): CopiedPassage["kind"] =>
  copiedNotes ? "notes" : kind;

const isOfAll = ({ kind, query }: PassageInFull) => kind === "sound" || query.part === "all parts";

/** Whether most of a passage lies where others do. */
function liesIn({ query: { from, to } }: PassageInFull, others: readonly PassageInFull[]): boolean {
  const shared = others.map(({ query }) => Math.min(to, query.to) - Math.max(from, query.from));
  return shared.reduce((sum, length) => sum + Math.max(length, 0), 0) >= (to - from) / 2;
}

/** The share of a piece's notes that are copied as they stand. */
function shareOfNotes({ piece }: Query, passages: readonly PassageInFull[]): number {
  const copied = passages.reduce((sum, { copiedNotes = 0 }) => sum + copiedNotes, 0);
  return Math.min(copied / (noteCount(pitchedParts(piece)) || noteCount(piece.parts)), 1) || 0;
}

/** From a song's first note to its last. */
function wholeOf({ piece, grid }: Query): CopyPlace {
  const { recording, parts } = piece;
  const from = recording ? 0 : Math.min(...parts.map(({ notes }) => notes.onset[0] ?? Infinity));
  const to = recording?.seconds ?? lastOnset(piece);
  const [fromBar, toBar] = recording ? [null, null] : [barAt(grid, from), barAt(grid, to)];
  const [fromSeconds, toSeconds] = [from, to].map((time) => secondsAt(piece, time));
  return { from, to, fromBar, toBar, fromSeconds, toSeconds, part: "all parts" };
}

/** A piece that is a training work is a copy, even where it holds too little to align. */
function identicalCopy(work: string, query: Query, { work: stored, expect }: Match): CopiedPiece {
  const passage = {
    work,
    source: stored.id,
    kind: query.piece.recording ? "sound" : "notes",
    level: "same",
    expect,
    place: wholeOf(query),
    sourcePlace: wholeOf(unpackSong(stored.record)),
    notes: noteCount(query.piece.parts),
    semitones: 0,
    identical: true,
  } as const;
  return { ...passage, share: 1, passages: [passage] };
}

interface Suspect {
  readonly id: string;
  readonly query: Query;
  readonly matches: readonly Match[];
  /** What the search for notes saw. */
  readonly sample: readonly Sampled[];
}

/** The task that lists a piece's passages. What several works hold is the best match's. */
export const examinePiece =
  () =>
  async ({ id: work, query, matches, sample }: Suspect): Promise<Examined> => {
    const [best] = matches as [Match];
    const melodic = melodicAmong(work, matches);
    if (best.identical)
      return { copy: identicalCopy(work, query, best), melodic, versionOf: best.work.id };
    const listed = new Map<PassageInFull, CopiedPassage>();
    const found: PassageInFull[] = [];
    let versionOf: string | undefined;
    for (const { work: stored, ratings } of matches) {
      if (shareOfNotes(query, [...listed.keys()]) >= THROUGHOUT) break;
      const song = unpackSong(stored.record);
      const { level, expect, expectIsBound, passages } = await verdictOnCopy(query, song, ratings);
      if (!reaches(level, "strong")) continue;
      if (level === "same" || areVersions(sketched(query), sketched(song))) versionOf ??= stored.id;
      const ofNotes = ratings.find(({ method }) => method === "notes")?.scored as Copied;
      // Once the source is known, a further passage need only be beyond chance for that one pair.
      const telling = passages.filter(({ chance }, i) => !i || chance <= STRONG);
      for (const passage of telling.sort((a, b) => weightOf(b) - weightOf(a))) {
        found.push(passage);
        const rivals = [...listed].filter(
          ([other, { source }]) =>
            source === stored.id ||
            other.query.line === passage.query.line ||
            [other, passage].some(isOfAll),
        );
        const others = rivals.map(([other]) => other);
        if (liesIn(passage, others)) continue;
        const { copiedNotes, equalPitches, semitones } = passage;
        listed.set(passage, {
          work,
          source: stored.id,
          kind: kindOf(passage),
          level: level === "same" ? level : "strong",
          expect,
          expectIsBound,
          place: placeOf(passage.query),
          sourcePlace: placeOf(passage.source),
          notes: copiedNotes ?? equalPitches,
          semitones,
          holders:
            passage === passages.find((each) => each.copiedNotes)
              ? holdersOf(ofNotes, sample)
              : undefined,
        });
      }
    }
    const [leading] = listed.values();
    if (!leading) return {};
    const withTune = found.filter((each) => each.query.role === "melody" || isOfAll(each));
    const share = Math.max(
      shareOf(query, withTune, "query"),
      shareOfNotes(query, [...listed.keys()]),
    );
    const passages = [...listed.values()].sort((a, b) => a.place.from - b.place.from);
    return {
      copy: { ...leading, share, passages },
      melodic,
      versionOf,
    };
  };

/** What the search found for each of its pieces. */
export async function examine(
  pieces: readonly { id: string; query: Query }[],
  search: Search,
  searched: Searched,
  options: RunOptions,
): Promise<Examined[]> {
  const suspects = (await matchesIn(search, searched)).flatMap((matches, q) => {
    const sample = searched.results[q]!.samples[search.methods.indexOf("notes")] ?? [];
    return matches.length ? { q, id: pieces[q]!.id, query: pieces[q]!.query, matches, sample } : [];
  });
  const results = await runJobs(examinePiece, undefined, suspects, {
    ...options,
    stage: "Finding passages",
  });
  const examined = pieces.map((): Examined => ({}));
  for (const [job, { q }] of suspects.entries()) examined[q] = results[job]!;
  return examined;
}

/** None, in a recording. */
export const barsIn = ({ place: { fromBar, toBar } }: CopiedPassage): number =>
  fromBar === null ? 0 : toBar! - fromBar + 1;

export const longestIn = ({ passages }: CopiedPiece) => Math.max(...passages.map(barsIn));
