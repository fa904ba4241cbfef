// The copied passages of an audit: each piece's best `strong` match in the one search.
import type { RunOptions } from "../../base/run.ts";
import type { WorkSpan } from "../../match/explain/passage.ts";
import type { Query } from "../../match/method.ts";
import type { Copied } from "../../match/notes/method.ts";
import { reaches, STRONG } from "../../match/score/significance.ts";
import type { Verdict } from "../../match/verdict.ts";
import { between } from "../../music/excerpt.ts";
import type { Song } from "../../music/song.ts";
import { explainMatch, type Match, matchesIn } from "../../search/matches.ts";
import { holdersOf } from "../../search/methods/notes.ts";
import type { Search, Searched } from "../../search/search.ts";
import { runJobs } from "../../threads/pool.ts";

interface CopyPlace extends WorkSpan {
  /** A part's name or its number from 1, or "all parts" or "all drums". */
  readonly part: string;
}

/** A generated piece that holds a copied passage. */
export interface CopiedPiece {
  readonly work: string;
  readonly source: string;
  /** "notes": the source's own notes. "melody": a `strong` match of a line, perhaps varied. "sound": its recorded sound. */
  readonly kind: "notes" | Verdict["passages"][number]["kind"];
  /** The pair's, as in a scan of the training set. */
  readonly level: "same" | "strong";
  readonly expect: number;
  /** How much of the piece is the source's, from 0 to 1. */
  readonly share: number;
  /** Where it lies in the piece, and in its source. */
  readonly place: CopyPlace;
  readonly sourcePlace: CopyPlace;
  /** How many notes agree. */
  readonly notes: number;
  /** The piece minus the source. */
  readonly semitones: number;
  /** For "notes": how many training works share about as much with the piece, up to 100. */
  readonly holders?: number;
}

export interface MelodicMatch {
  readonly work: string;
  readonly source: string;
  readonly score: number;
  readonly expect: number;
}

export const afterPrompt = (song: Song, promptBars: number): Song => {
  const { piece, grid, melody } = song;
  return promptBars
    ? between(song, grid.downbeats[promptBars] ?? Infinity, Infinity)
    : { piece, grid, melody };
};

export interface Examined {
  readonly copy?: CopiedPiece;
  readonly melodic?: MelodicMatch;
  /** Of the copy. */
  readonly verdict?: Verdict;
}

function melodicAmong(work: string, matches: readonly Match[]): MelodicMatch | undefined {
  for (const { work: source, ratings } of matches) {
    const rating = ratings.find(
      ({ method, expect }) => method !== "notes" && method !== "sound" && expect <= STRONG,
    );
    if (rating)
      return { work, source: source.id, score: rating.scored.score, expect: rating.expect };
  }
}

const placeOf = (place: CopyPlace): CopyPlace => {
  const { from, to, fromBar, toBar, fromSeconds, toSeconds, part } = place;
  return { from, to, fromBar, toBar, fromSeconds, toSeconds, part };
};

/** What the search found for each of its pieces. */
export async function examine(
  pieces: readonly { id: string; query: Query }[],
  search: Search,
  searched: Searched,
  options: RunOptions,
): Promise<Examined[]> {
  const all = await matchesIn(search, searched);
  // A source's own notes are the plainer evidence, so they lead here.
  const jobs = all.flatMap(([best], q) =>
    best ? { ...best, q, query: search.queries[q]!, ratings: best.ratings.toReversed() } : [],
  );
  const verdicts = await runJobs(explainMatch, undefined, jobs, {
    ...options,
    stage: "Finding passages",
  });
  const examined = pieces.map((): Examined => ({}));
  for (const [
    job,
    {
      q,
      ratings,
      work: { id },
    },
  ] of jobs.entries()) {
    const [{ id: work }, verdict] = [pieces[q]!, verdicts[job]!];
    const { level, expect, passages } = verdict;
    const [passage] = passages;
    if (!passage || !reaches(level, "strong")) continue;
    const { query, source, copiedNotes, equalPitches, semitones } = passage;
    const kind = copiedNotes ? "notes" : passage.kind;
    const ofNotes = ratings.find(({ method }) => method === kind && kind === "notes")?.scored as
      | Copied
      | undefined;
    const sample = searched.results[q]!.samples[search.methods.indexOf("notes")];
    const copy: CopiedPiece = {
      work,
      source: id,
      kind,
      level: level === "same" ? level : "strong",
      expect,
      share: ofNotes?.copy?.share ?? verdict.share.query,
      place: placeOf(query),
      sourcePlace: placeOf(source),
      notes: copiedNotes ?? equalPitches,
      semitones,
      holders: ofNotes && holdersOf(ofNotes, sample!),
    };
    examined[q] = { copy, verdict, melodic: melodicAmong(work, all[q]!) };
  }
  return examined;
}
