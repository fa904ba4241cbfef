import type { Accounted } from "../base/account.ts";
import { InputError } from "../base/errors.ts";
import { DEFAULT_TOP, type QueueOptions } from "../base/run.ts";
import { identityOf } from "../base/work-id.ts";
import type { Metadata } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import { withoutMark } from "../catalogue/variants.ts";
import { discount, type Ignored } from "../match/ignore.ts";
import {
  checkAccepted,
  describeMethods,
  mediumOf,
  methodsOf,
  threadsFor,
} from "../match/methods.ts";
import { isNarrowed, type Selection, select, selectionIn } from "../match/query.ts";
import { LEVELS, type Level, levelOf } from "../match/score/significance.ts";
import type { Verdict } from "../match/verdict.ts";
import { contentOf } from "../music/content.ts";
import { addOthers, type PassageAmongOthers } from "../search/commonness.ts";
import { coverageOf } from "../search/coverage.ts";
import { explainMatch, type Match } from "../search/matches.ts";
import { type Own, ownOf } from "../search/scope.ts";
import type { Search } from "../search/search.ts";
import { type Shard, searchShards, withShards } from "../search/shards.ts";
import { Account } from "../sources/account.ts";
import { loadWorks } from "../sources/works.ts";
import { runJobs } from "../threads/pool.ts";
import { freeWorks, type MatchOptions, matchSettings, noteIfPeakless } from "./compare.ts";
import type { Decided, readDecisions } from "./decisions.ts";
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
  /** CSVs that scans wrote, with the column `decision` filled in. A later one overrules an earlier. */
  readonly decisions?: readonly string[];
}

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
export interface Scan extends QueryHits, Accounted {
  /** The highest of the hits that are not cleared. Null where it could be compared with nothing. */
  readonly level: Level | null;
  readonly content?: string;
  /** The works that were read whole and have no tune, which are not among those searched. */
  readonly tuneless: number;
}

/** A search for prior art picks the earliest among this many matches. */
const PRIOR_ART_MATCHES = 1000;
const MOST_NEAREST = 5;

const byYear = (a: Match, b: Match) => a.work.metadata!.year! - b.work.metadata!.year!;
const rankOf = ({ expect }: Match) => LEVELS.indexOf(levelOf(expect));

/** An early match at a lower level does not push out a later one at a higher. */
const earliest = (matches: Judged[], top: number): Judged[] =>
  matches.toSorted((a, b) => rankOf(b) - rankOf(a) || byYear(a, b)).slice(0, top);

type Decide = ReturnType<typeof readDecisions>;
type Judged = Match & { readonly told: Pick<Hit, "content" | "earlierFile" | keyof Decided> };

const isCleared = ({ told }: Judged) => told.decision === "cleared";

/** The matches to be shown: those beyond chance, and then the best of the rest. Cleared ones take no room. */
function chosen(matches: Judged[], { top, all, before }: Search): Judged[] {
  const beyond = matches.filter(rankOf);
  const open = beyond.filter((match) => !isCleared(match));
  const kept = new Set(before === undefined ? open.slice(0, top) : earliest(open, top));
  const hits = beyond.filter((match) => kept.has(match) || isCleared(match));
  if (before !== undefined) hits.sort(byYear);
  const room = Math.max(all ? top - kept.size : 0, MOST_NEAREST);
  return [...hits, ...matches.filter((match) => !rankOf(match)).slice(0, room)];
}

/** It looks further for as long as cleared works may hide others. */
async function matchesFor(shards: Shard[], search: Search, decide: Decide) {
  const { top, before, own } = search;
  const told = (query: Own, { work }: Match): Judged["told"] => {
    const content = contentOf(unpackSong(work.record));
    const path = {
      file: withoutMark(work.file),
      id: withoutMark(work.file) + work.id.slice(work.file.length),
    };
    const isEarlier = identityOf(path) === identityOf(query);
    return {
      content,
      ...(isEarlier && { earlierFile: true }),
      ...decide(query, { id: work.id, content }),
    };
  };
  for (
    let most = Math.max(top + MOST_NEAREST, before === undefined ? 0 : PRIOR_ART_MATCHES);
    ;
    most *= 4
  ) {
    const { results, undated } = await searchShards(shards, { ...search, top: most });
    const judged = results.map(({ matches, ...result }, q) => ({
      ...result,
      matches: matches.map((match): Judged => ({ ...match, told: told(own![q]![0]!, match) })),
    }));
    const hides = ({ matches }: (typeof judged)[number]) =>
      matches.filter((match) => rankOf(match) && isCleared(match)).length > most - top &&
      matches.filter(rankOf).length >= most;
    if (!judged.some(hides)) return { results: judged, undated };
  }
}

async function findHits(shards: Shard[], search: Search, decide: Decide, options: ScanOptions) {
  const { queries, methods, top, all, before } = search;
  const { results, undated } = await matchesFor(shards, search, decide);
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
  await addOthers(
    found.map((each, h) => ({ ...each, verdict: verdicts[h]! })),
    shards,
    search,
  );

  const listed = results.map((): Hit[] => []);
  for (const [
    h,
    {
      query,
      match: { work, told },
    },
  ] of found.entries()) {
    listed[query]!.push({ work: work.id, metadata: work.metadata, ...verdicts[h]!, ...told });
  }
  return listed.map((each, query) => {
    const beyond = each.filter(({ level }) => level !== "chance");
    const within = each.filter(({ level }) => level === "chance");
    const open = beyond.filter(({ decision }) => decision !== "cleared");
    const coverage = coverageOf(queries[query]!, methods, results[query]!.kinds);
    const isCompared = beyond.length > 0 || !coverage.gap || coverage.gap.partial;
    const highest = LEVELS.findLast((level) => open.some((hit) => hit.level === level));
    return {
      level: isCompared ? (highest ?? "chance") : null,
      hits: [...beyond, ...(all ? within.slice(0, top - open.length) : [])],
      nearest: within.slice(0, MOST_NEAREST),
      ...coverage,
      ...(isCompared && coverage.gap && { gap: { ...coverage.gap, partial: true as const } }),
    };
  });
}

/** Searches for what each query may have borrowed from. */
export async function scan(sources: readonly string[], given: ScanOptions): Promise<Scan[]> {
  const account = new Account(given);
  const { options } = account;
  const { top = DEFAULT_TOP, all, exhaustive, before, decisions } = options;
  const methods = methodsOf(await chosenMethod(options));
  const decide: Decide = decisions?.length
    ? (await import("./decisions.ts")).readDecisions(decisions, options)
    : () => ({});
  const works = await loadWorks(sources, {
    ...account.side("query"),
    recordings: true,
    drumsAlone: true,
    hashed: true,
  });
  for (const work of works) noteIfPeakless(work, account.side("query"));
  const songs = works.map((work) => select(work, options, options));
  // A batch goes on where the method takes any of its queries.
  await Promise.any(songs.map((song) => checkAccepted(methods, song))).catch(({ errors }) => {
    throw errors[0];
  });
  const asked = await discount(songs, await freeWorks(options));
  const queries = asked.map(({ query }) => query);
  const own = works.map((work) => [ownOf(work)]);
  const search = { methods, queries, own, top, all, exhaustive, before };
  const scans = await withShards(options.in, { ...account.side("source"), methods }, (shards) =>
    findHits(shards, search, decide, options),
  );
  for (const [q, { gap }] of scans.entries())
    if (gap) account.add("query", { work: works[q]!.id, ...gap });
  const { ignore, model } = options;
  const { unchecked, provenance } = await account.close(
    { top, all, exhaustive, before },
    { in: options.in, ignore, model, decisions },
  );
  const ids = new Set(works.map(({ id }) => id));
  return Promise.all(
    scans.map(async ({ gap: _, ...found }, q) => {
      const { id, sha256 } = works[q]!;
      const described = await describeMethods(methods, mediumOf(queries[q]!), "written");
      return {
        query: id,
        ...found,
        tuneless: found.tuneless + account.tuneless("source"),
        content: own[q]![0]!.content,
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
