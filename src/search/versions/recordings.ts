// Which recordings are copies of each other, or of each other's excerpts. Each is a query of the one search.
import type { RunOptions } from "../../base/run.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { SAME_SHARE, STRONG } from "../../match/score/significance.ts";
import { coverOf } from "../../match/sound/explain.ts";
import { sameSound } from "../../match/sound/method.ts";
import { runJobs } from "../../threads/pool.ts";
import { CollectionBuilder, type IndexedWork } from "../in-memory.ts";
import type { Match, Unexplained } from "../matches.ts";
import { searchCollection } from "../search.ts";
import { searchShards } from "../shards.ts";

/** So many queries are unpacked at a time. Each is linked to so many works, and to the rest through those. */
const [AT_ONCE, MOST_LINKS] = [200, 8];

/** The task that tells whether either recording lies nearly whole in the other. */
export const isExcerpt =
  () =>
  async ({
    query,
    work,
    ratings,
    identical,
  }: Unexplained & Pick<Match, "identical">): Promise<boolean> => {
    if (identical) return true;
    const source = unpackSong(work.record);
    const { passages } = sameSound.explain(query, source, { scored: ratings[0]!.scored });
    const cover = coverOf(sameSound.prepare(query), sameSound.prepare(source), passages);
    return Math.max(...cover) >= SAME_SHARE;
  };

/** The pairs, by their indexes, of which one is all or a part of the other. A mere sample links nothing. */
export async function copiesAmong(
  recordings: readonly IndexedWork[],
  options: RunOptions,
): Promise<[number, number][]> {
  const labels = recordings.map((_, work) => ({ id: `${work}`, file: `${work}` }));
  const builder = new CollectionBuilder();
  for (const [work, each] of recordings.entries())
    builder.add({ ...each, label: { ...each.label, ...labels[work]! } });
  const collection = builder.build();
  const quiet = { ...options, onProgress: undefined, onSkip: undefined };
  const pairs: [number, number][] = [];
  for (let first = 0; first < recordings.length; first += AT_ONCE) {
    options.onProgress?.({ stage: "Comparing sound", done: first, total: recordings.length });
    const queries = recordings
      .slice(first, first + AT_ONCE)
      .map(({ record }) => unpackSong(record));
    const { results } = await searchShards(
      [(search) => searchCollection(collection, search, quiet)],
      {
        methods: ["sound"],
        queries,
        own: queries.map((_, q) => [labels[first + q]!]),
        top: MOST_LINKS,
        mostExpect: STRONG,
      },
    );
    const found = results.flatMap(({ matches }, q) =>
      matches.map((match) => ({ ...match, query: queries[q]!, number: first + q })),
    );
    const areLinked = await runJobs(isExcerpt, undefined, found, { ...quiet, stage: "Comparing" });
    for (const [i, { number, work }] of found.entries())
      if (areLinked[i]) pairs.push([number, +work.id]);
  }
  return pairs;
}
