import type { Accounted } from "../base/account.ts";
import { DEFAULT_TOP, type QueueOptions } from "../base/run.ts";
import { discount, type Ignored } from "../match/ignore.ts";
import { checkAccepted, describeMethods, mediumOf, methodsOf } from "../match/methods.ts";
import { isNarrowed, type Selection, select, selectionIn } from "../match/query.ts";
import type { Level } from "../match/score/significance.ts";
import { ownOf } from "../search/scope.ts";
import { withShards } from "../search/shards.ts";
import { Account } from "../sources/account.ts";
import { loadWorks } from "../sources/works.ts";
import { freeWorks, type MatchOptions, matchSettings, noteIfPeakless } from "./compare.ts";
import { chosenMethod } from "./method.ts";
import { findHits, type Hit } from "./scan-hits.ts";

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
  /** Give only those of the `nearest` that a report shows, which is quicker for a batch. */
  readonly brief?: boolean;
}

export type { Hit };

/** `unchecked` has this query, if need be, and the inputs that have no result of their own. */
export interface Scan extends Accounted {
  readonly query: string;
  /** A hash of its notes or sound, by which a decision knows it. */
  readonly content?: string;
  /** The highest of the hits that are not cleared. Null where it could be compared with nothing. */
  readonly level: Level | null;
  /** The best first; with `before`, the earliest. */
  readonly hits: Hit[];
  /** The best works at the level of chance, up to five. They are no findings. */
  readonly nearest: Hit[];
  /** What was searched for of the query, where that was not all of it. */
  readonly selected?: Selection;
  /** How many works were searched. The result clears nothing beyond them. */
  readonly searched: number;
  /** The works that were read whole and have no tune, which are not among those searched. */
  readonly tuneless: number;
  /** With `before`: the works that were not searched because they have no year. */
  readonly undated?: number;
  /** No melody was compared: it is a recording without a tune, or the method is `sound`. */
  readonly bySoundAlone?: true;
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** False when no part of the query looks like a tune. */
  readonly tuneful: boolean;
}

/** Searches for what each query may have borrowed from. */
export async function scan(sources: readonly string[], given: ScanOptions): Promise<Scan[]> {
  const account = new Account(given);
  const { options } = account;
  const { top = DEFAULT_TOP, all, exhaustive, before, decisions, brief } = options;
  const methods = methodsOf(await chosenMethod(options));
  const decide = decisions?.length
    ? await (await import("./decisions.ts")).readDecisions(decisions, options)
    : undefined;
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
  const search = { methods, queries, own, top, all, exhaustive, before, brief };
  const scans = await withShards(options.in, { ...account.side("source"), methods }, (shards) =>
    findHits(shards, search, options, decide),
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
