// From a search's matches to each query's hits: which are listed, and what was decided of them.
import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { pieceNumber } from "../base/work-id.ts";
import type { Metadata } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import { withoutMark } from "../catalogue/variants.ts";
import { threadsFor } from "../match/methods.ts";
import { LEVELS, levelOf } from "../match/score/significance.ts";
import type { Verdict } from "../match/verdict.ts";
import { contentOf } from "../music/content.ts";
import { addOthers, type PassageAmongOthers } from "../search/commonness.ts";
import { coverageOf } from "../search/coverage.ts";
import { explainMatch, type Match } from "../search/matches.ts";
import type { Own } from "../search/scope.ts";
import type { Search } from "../search/search.ts";
import { type Shard, searchShards } from "../search/shards.ts";
import { runJobs } from "../threads/pool.ts";
import type { Decide, Decided } from "./decisions.ts";

export interface Hit extends Verdict, Decided {
  readonly work: string;
  /** A hash of its notes or sound, by which a decision knows it. */
  readonly content?: string;
  /** It is other music that a catalogue holds under the query's own path. */
  readonly earlierFile?: true;
  readonly metadata?: Metadata;
  /** The leading ones say which other works have them. */
  readonly passages: PassageAmongOthers[];
}

/** A search for prior art picks the earliest among this many matches. */
const PRIOR_ART_MATCHES = 1000;
const MOST_NEAREST = 5;
const LARGE_BATCH = 20;

/** A report shows the nearest works only where there is no hit, and in a large batch only the very nearest. */
export const nearestShown = (hasHit: boolean, queries: number): number =>
  hasHit ? 0 : queries > LARGE_BATCH ? 1 : MOST_NEAREST;

interface Listing extends Search {
  /** See `ScanOptions`. */
  readonly brief?: boolean;
}

const byYear = (a: Match, b: Match) => a.work.metadata!.year! - b.work.metadata!.year!;
const rankOf = ({ expect }: Match) => LEVELS.indexOf(levelOf(expect));

/** All that a hit has besides its verdict. */
function labelOf({ work: { id, file, metadata, record } }: Match, query: Own, decide?: Decide) {
  const content = contentOf(unpackSong(record));
  const isEarlier =
    withoutMark(file) === query.file && pieceNumber({ id, file }) === pieceNumber(query);
  return {
    work: id,
    metadata,
    content,
    ...(isEarlier && { earlierFile: true as const }),
    ...decide?.(query, { id, content }),
  };
}

/** The matches to be shown: those beyond chance, and then the best of the rest. Cleared ones take no room. */
function chosen(matches: Match[], cleared: ReadonlySet<Match>, listing: Listing) {
  const { top, all, before, brief, queries } = listing;
  const open = matches.filter((match) => rankOf(match) && !cleared.has(match));
  // An early match at a lower level does not push out a later one at a higher.
  if (before !== undefined) open.sort((a, b) => rankOf(b) - rankOf(a) || byYear(a, b));
  const kept = new Set(open.slice(0, top));
  const hits = matches.filter((match) => kept.has(match) || cleared.has(match));
  if (before !== undefined) hits.sort(byYear);
  const nearest = brief ? nearestShown(hits.length > 0, queries.length) : MOST_NEAREST;
  const room = Math.max(all ? top - kept.size : 0, nearest);
  return [...hits, ...matches.filter((match) => !rankOf(match)).slice(0, room)];
}

/** It looks further for as long as cleared works may hide others. */
async function chosenMatches(shards: Shard[], search: Listing, decide?: Decide) {
  const { top, before, own } = search;
  const first = Math.max(top + MOST_NEAREST, before === undefined ? 0 : PRIOR_ART_MATCHES);
  for (let most = first; ; most *= 4) {
    const { results, undated } = await searchShards(shards, { ...search, top: most });
    const judged = results.map(({ matches, ...result }, q) => {
      const beyond = matches.filter(rankOf);
      const isCleared = (match: Match) =>
        decide && labelOf(match, own![q]![0]!, decide).decision === "cleared";
      const cleared = new Set(beyond.filter(isCleared));
      const mayHide = beyond.length >= most && beyond.length - cleared.size < top;
      return { ...result, mayHide, matches: chosen(matches, cleared, search) };
    });
    if (!judged.some(({ mayHide }) => mayHide)) return { results: judged, undated };
  }
}

/** The search gives each query's own work. */
export async function findHits(
  shards: Shard[],
  search: Listing,
  options: RunOptions,
  decide?: Decide,
) {
  const { queries, methods, own, top, all, before } = search;
  const { results, undated } = await chosenMatches(shards, search, decide);
  if (undated && results.every(({ searched }) => !searched)) {
    throw new InputError(
      `no work is dated before ${before}, and ${undated} have no year; index --metadata gives them one`,
    );
  }
  if (undated) options.onNotice?.(`Works without a year were not searched: ${undated}.`);

  const found = results.flatMap(({ matches }, query) =>
    matches.map((match, rank) => ({ match, query, rank })),
  );
  const verdicts = await runJobs(
    explainMatch,
    undefined,
    found.map(({ match, query }) => ({ ...match, query: queries[query]! })),
    { ...options, stage: "Finding passages", threads: threadsFor(methods, options) },
  );
  await addOthers(
    found.map((each, h) => ({ ...each, verdict: verdicts[h]! })),
    shards,
    search,
  );

  const listed = results.map((): Hit[] => []);
  for (const [h, { query, match }] of found.entries())
    listed[query]!.push({ ...labelOf(match, own![query]![0]!, decide), ...verdicts[h]! });
  return listed.map((each, query) => {
    const beyond = each.filter(({ level }) => level !== "chance");
    const within = each.filter(({ level }) => level === "chance");
    const open = beyond.filter(({ decision }) => decision !== "cleared");
    const { gap, ...counts } = coverageOf(queries[query]!, methods, results[query]!.kinds);
    // An identical work is found even where no method could compare the two.
    const isCompared = beyond.length > 0 || !gap || gap.partial;
    const highest = LEVELS.findLast((level) => open.some((hit) => hit.level === level));
    return {
      level: isCompared ? (highest ?? "chance") : null,
      hits: [...beyond, ...(all ? within.slice(0, top - open.length) : [])],
      nearest: within.slice(0, MOST_NEAREST),
      ...counts,
      ...(before !== undefined && { undated }),
      gap: gap && isCompared ? { ...gap, partial: true as const } : gap,
    };
  });
}
