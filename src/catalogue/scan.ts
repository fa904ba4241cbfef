import type { Similarity } from "../match/method.ts";
import { levelOf } from "../match/significance.ts";
import { type Verdict, verdictOn } from "../match/verdict.ts";
import type { MatchOptions } from "./compare.ts";
import type { Metadata } from "./load.ts";
import { loadMethod } from "./methods.ts";
import { discount, type Ignored, select } from "./query.ts";
import { scoreWork } from "./score.ts";
import { loadWorks, streamWorks } from "./works.ts";

export interface ScanOptions extends MatchOptions {
  /** The SOURCEs to search. */
  readonly in: readonly string[];
  /** The most hits for a query. Default: 10. */
  readonly top?: number;
  /** Keep hits at the level of chance too. */
  readonly all?: boolean;
  /** Align against every work, even where an index would be quicker. */
  readonly exhaustive?: boolean;
}

export interface Hit extends Verdict {
  readonly work: string;
  readonly metadata?: Metadata;
  /** `others` counts the other works that hold the passage, versions of one song once. */
  readonly passages: (Verdict["passages"][number] & { readonly others?: number })[];
}

export interface Scan {
  readonly query: string;
  /** The best first. */
  readonly hits: Hit[];
  /** How many works were searched. The result clears nothing beyond them. */
  readonly searched: number;
  readonly method: string;
  /** The music that `expect` rests on. */
  readonly background: string;
  readonly ignored: Ignored[];
  /** False when no part of the query looks like a tune. */
  readonly tuneful: boolean;
}

export const DEFAULT_TOP = 10;

/** Searches for what each query may have borrowed from. */
export async function scan(sources: readonly string[], options: ScanOptions): Promise<Scan[]> {
  const { top = DEFAULT_TOP, all = false } = options;
  const method = await loadMethod(options.method);
  const works = await loadWorks(sources, options);
  const asked = await discount(
    works.map((work) => select(work, options, options)),
    options.ignore,
    options,
  );
  const tallies = works.map(() => ({ searched: 0, best: [] as (Similarity & { id: string })[] }));
  await streamWorks(
    options.in,
    scoreWork,
    { method: options.method, queries: asked.map(({ query }) => query) },
    ({ id, file, similarities }) => {
      for (const [q, tally] of tallies.entries()) {
        if (file === works[q]!.file) continue;
        tally.searched++;
        const at = tally.best.findLastIndex(({ score }) => score >= similarities[q]!.score) + 1;
        tally.best.splice(at, 0, { ...similarities[q]!, id });
        if (tally.best.length > top) tally.best.pop();
      }
    },
    {
      ...options,
      stage: "Searching",
      threads: typeof options.method === "object" ? 1 : options.threads,
    },
  );

  const scans: Scan[] = [];
  for (const [q, { searched, best }] of tallies.entries()) {
    const { query, ignored } = asked[q]!;
    const hits: Hit[] = [];
    for (const found of best.filter(
      ({ chance }) => all || levelOf(chance * searched) !== "chance",
    )) {
      const { song, metadata } = (await loadWorks([found.id], { barlines: options.barlines }))[0]!;
      hits.push({
        work: found.id,
        metadata,
        ...(await verdictOn(method, query, song, found, searched, { always: true })),
      });
    }
    const { name, background } = method;
    scans.push({
      query: works[q]!.id,
      hits,
      searched,
      method: name,
      background,
      ignored,
      tuneful: query.melody.tuneful,
    });
  }
  return scans;
}
