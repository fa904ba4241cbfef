// Which works a recording is a version of. Each recording is a query of the one search.
import type { RunOptions } from "../../base/run.ts";
import { indexSong } from "../../catalogue/indexed.ts";
import { unpackSong } from "../../catalogue/record.ts";
import { SAME_SHARE, STRONG } from "../../match/score/significance.ts";
import { coverOf } from "../../match/sound/explain.ts";
import { sameSound } from "../../match/sound/method.ts";
import { runJobs } from "../../threads/pool.ts";
import { CollectionBuilder } from "../in-memory.ts";
import { explainMatch, type Match, type Unexplained } from "../matches.ts";
import { searchCollection } from "../search.ts";
import { searchShards } from "../shards.ts";
import type { Link } from "./groups.ts";
import type { Fingerprint } from "./tasks.ts";

/** So many queries are unpacked at a time. Each is linked to so many works, and to the rest through those. */
const [AT_ONCE, MOST_LINKS] = [200, 8];

/** The task that judges a match. By sound, one must lie nearly whole in the other: a sample links nothing. */
export const isVersion =
  () =>
  async (match: Unexplained & Pick<Match, "identical">): Promise<boolean> => {
    const { query, work, ratings, identical } = match;
    if (identical) return true;
    if (ratings[0]!.method !== "sound") return (await explainMatch()(match)).level === "same";
    const source = unpackSong(work.record);
    const { passages } = sameSound.explain(query, source, { scored: ratings[0]!.scored });
    const cover = coverOf(sameSound.prepare(query), sameSound.prepare(source), passages);
    return Math.max(...cover) >= SAME_SHARE;
  };

const labelOf = (work: number) => ({
  id: `${work}`,
  file: `${work}`,
  metadata: undefined,
  sha256: undefined,
});

/** `recordings` and `among` are indexes of `works`. */
async function linksBy(
  method: "sound" | "heard",
  works: readonly Fingerprint[],
  [recordings, among]: [number[], number[]],
  options: RunOptions,
): Promise<Link[]> {
  if (!recordings.length || !among.some((work) => work !== recordings[0])) return [];
  const builder = new CollectionBuilder();
  for (const work of among) {
    const { indexed, record } = works[work]!;
    builder.add({ ...(indexed ?? indexSong(unpackSong(record))), label: labelOf(work) });
  }
  const collection = builder.build();
  const quiet = { ...options, onProgress: undefined, onSkip: undefined };
  const links: Link[] = [];
  for (let first = 0; first < recordings.length; first += AT_ONCE) {
    options.onProgress?.({ stage: "Comparing recordings", done: first, total: recordings.length });
    const some = recordings.slice(first, first + AT_ONCE);
    const queries = some.map((work) => unpackSong(works[work]!.record));
    const { results } = await searchShards(
      [(search) => searchCollection(collection, search, quiet)],
      {
        methods: [method],
        queries,
        own: some.map((work) => [labelOf(work)]),
        top: MOST_LINKS,
        mostExpect: STRONG,
      },
    );
    const found = results.flatMap(({ matches }, q) =>
      matches.map((match) => ({ ...match, query: queries[q]!, number: some[q]! })),
    );
    const areLinked = await runJobs(isVersion, undefined, found, { ...quiet, stage: "Comparing" });
    for (const [i, { number, work }] of found.entries())
      if (areLinked[i]) links.push([number, +work.id, "copies"]);
  }
  return links;
}

/** Recordings meet each other by sound, and written works by melody. */
export async function linksOfRecordings(
  works: readonly Fingerprint[],
  options: RunOptions,
): Promise<Link[]> {
  const [sung, tuneless, written] = (["recording", "tuneless", "written"] as const).map((kind) =>
    [...works.keys()].filter((work) => works[work]!.kind === kind),
  ) as [number[], number[], number[]];
  const recordings = [...sung, ...tuneless];
  return [
    ...(await linksBy("sound", works, [recordings, recordings], options)),
    ...(await linksBy("heard", works, [sung, written], options)),
  ];
}
