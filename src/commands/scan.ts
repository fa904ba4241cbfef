import type { Accounted } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import { DEFAULT_TOP, type QueueOptions } from "../base/run.ts";
import type { Metadata } from "../catalogue/collection.ts";
import { discount, type Ignored } from "../match/ignore.ts";
import {
  checkAccepted,
  describeMethods,
  mediumOf,
  methodsOf,
  threadsFor,
} from "../match/methods.ts";
import { isNarrowed, type Selection, select, selectionIn } from "../match/query.ts";
import { LEVELS, levelOf } from "../match/score/significance.ts";
import type { Verdict } from "../match/verdict.ts";
import { countOthers } from "../search/commonness.ts";
import { explainMatch, type Match } from "../search/matches.ts";
import type { Search } from "../search/search.ts";
import { type Shard, searchShards, withShards } from "../search/shards.ts";
import { Account } from "../sources/account.ts";
import { loadWorks, type Work } from "../sources/works.ts";
import { runJobs } from "../threads/pool.ts";
import { freeWorks, type MatchOptions, matchSettings, noteIfPeakless } from "./compare.ts";
import { chosenMethod } from "./method.ts";

export interface ScanOptions extends MatchOptions, QueueOptions {
  /** The SOURCEs to search. */
  readonly in: readonly string[];
  /** The most hits for a query. Default: 10. */
  readonly top?: number;
  /** Keep hits at the level of chance too. */
  readonly all?: boolean;
  /** Align against every work, even where an index would be quicker. */
  readonly exhaustive?: boolean;
  /** Prior art: search only works that a catalogue dates before this year, and list the earliest first. */
  readonly before?: number;
}

export interface Hit extends Verdict {
  readonly work: string;
  readonly metadata?: Metadata;
  /**
   * `others` counts the other works that hold the passage, versions of one song once. It is
   * given for the leading passages of hits that are `strong` or `possible`, between written works.
   */
  readonly passages: (Verdict["passages"][number] & { readonly others?: number })[];
}

export interface QueryHits {
  readonly query: string;
  /** The best first; with `before`, the earliest. */
  readonly hits: Hit[];
  /** The best works at the level of chance, up to five. They are no findings. */
  readonly nearest: Hit[];
  /** What was searched for of the query, where that was not all of it. */
  readonly selected?: Selection;
  /** How many works were searched. The result clears nothing beyond them. */
  readonly searched: number;
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** False when no part of the query looks like a tune. */
  readonly tuneful: boolean;
}

/** `unchecked` has this query, if need be, and the inputs that have no result of their own. */
export interface Scan extends QueryHits, Accounted {}

/** A search for prior art picks the earliest among this many matches. */
const PRIOR_ART_MATCHES = 1000;
/** Passages get their `others` while their rank, times their hit's, is at most this. */
const COUNTED_RANKS = 5;

const MOST_NEAREST = 5;

const byYear = (a: Match, b: Match) => a.work.metadata!.year! - b.work.metadata!.year!;
const rankOf = ({ expect }: Match) => LEVELS.indexOf(levelOf(expect));

/** An early match at a lower level does not push out a later one at a higher. */
const earliest = (matches: Match[], top: number): Match[] =>
  matches
    .toSorted((a, b) => rankOf(b) - rankOf(a) || byYear(a, b))
    .slice(0, top)
    .sort(byYear);

/** The matches to be shown: those beyond chance, and then the best of the rest. */
function chosen(matches: Match[], { top, all, before }: Search): Match[] {
  const beyond = matches.filter(rankOf);
  const hits = before === undefined ? beyond.slice(0, top) : earliest(beyond, top);
  const room = Math.max(all ? top - hits.length : 0, MOST_NEAREST);
  return [...hits, ...matches.filter((match) => !rankOf(match)).slice(0, room)];
}

async function findHits(
  shards: Shard[],
  search: Search,
  works: readonly Work[],
  options: ScanOptions,
) {
  const { queries, methods, top, all, before } = search;
  const most = Math.max(top + MOST_NEAREST, before === undefined ? 0 : PRIOR_ART_MATCHES);
  const { results, undated } = await searchShards(shards, { ...search, top: most });
  if (undated && results.every(({ searched }) => !searched)) {
    throw new InputError(
      `no work is dated before ${before}, and ${undated} have no year; index --metadata gives them one`,
    );
  }
  if (undated) options.onNotice?.(`Works without a year were not searched: ${undated}.`);

  const found = results.flatMap(({ matches }, query) =>
    chosen(matches, search).map((match, rank) => ({ match, query, rank })),
  );
  const verdicts = await runJobs(
    explainMatch,
    undefined,
    found.map(({ match, query }) => ({ ...match, query: queries[query]! })),
    { ...options, stage: "Finding passages", threads: threadsFor(methods, options) },
  );
  const shared = found.flatMap(({ query, match: { work, ratings }, rank }, h) => {
    const { level, passages } = verdicts[h]!;
    if (
      !ratings.some(({ method }) => method === "melody") ||
      level === "chance" ||
      level === "same"
    )
      return [];
    return passages
      .slice(0, Math.floor(COUNTED_RANKS / (rank + 1)))
      .filter(({ kind, copiedNotes }) => kind === "melody" && !copiedNotes)
      .map((passage) => ({
        query: queries[query]!,
        own: works[query]!,
        place: passage.query,
        hit: work,
        passage,
      }));
  });
  for (const [p, others] of (await countOthers(shared, shards, search)).entries()) {
    Object.assign(shared[p]!.passage, { others });
  }

  const listed = results.map((): Hit[] => []);
  for (const [
    h,
    {
      query,
      match: { work },
    },
  ] of found.entries()) {
    listed[query]!.push({ work: work.id, metadata: work.metadata, ...verdicts[h]! });
  }
  return listed.map((each, query) => {
    const beyond = each.filter(({ level }) => level !== "chance");
    const within = each.filter(({ level }) => level === "chance");
    return {
      hits: [...beyond, ...(all ? within : [])].slice(0, top),
      nearest: within.slice(0, MOST_NEAREST),
      searched: results[query]!.searched,
    };
  });
}

/** Searches for what each query may have borrowed from. */
export async function scan(sources: readonly string[], given: ScanOptions): Promise<Scan[]> {
  const account = new Account(given);
  const { options } = account;
  const { top = DEFAULT_TOP, all, exhaustive, before } = options;
  const methods = methodsOf(await chosenMethod(options));
  const works = await loadWorks(sources, {
    ...account.side("query"),
    recordings: true,
    drumsAlone: true,
    hashed: true,
  });
  for (const work of works) noteIfPeakless(work, account.side("query"));
  const songs = works.map((work) => select(work, options, options));
  for (const song of songs) await checkAccepted(methods, song);
  const asked = await discount(songs, await freeWorks(options));
  const queries = asked.map(({ query }) => query);
  const own = works.map(({ id, file }) => [{ id, file }]);
  const search = { methods, queries, own, top, all, exhaustive, before };
  const scans = await withShards(options.in, { ...account.side("source"), methods }, (shards) =>
    findHits(shards, search, works, options),
  );
  const { ignore, model } = options;
  const { unchecked, provenance } = await account.close(
    { top, all, exhaustive, before },
    { in: options.in, ignore, model },
  );
  const ids = new Set(works.map(({ id }) => id));
  return Promise.all(
    scans.map(async (found, q) => {
      const { id, sha256 } = works[q]!;
      const described = await describeMethods(methods, mediumOf(queries[q]!), "written");
      return {
        query: id,
        ...found,
        ...(isNarrowed(options) && { selected: selectionIn(options) }),
        ...described,
        ignored: asked[q]!.ignored,
        tuneful: queries[q]!.melody.tuneful,
        unchecked: unchecked.filter(
          ({ work, side }) => side !== "query" || work === id || !ids.has(work),
        ),
        provenance: {
          ...provenance,
          settings: { ...matchSettings(described, options), ...provenance.settings },
          inputs: [{ role: "query", name: id, sha256: sha256! }, ...provenance.inputs],
        },
      };
    }),
  );
}
