// What a scan tells its user, in a large mixed collection: on real disputes, on copied bars, and on
// music that has borrowed nothing. Queries are songs that nothing was fitted on.

import { mean } from "../../src/base/arithmetic.ts";
import { pick, type Random, seededRandom, shuffled } from "../../src/base/random.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { POSSIBLE, STRONG } from "../../src/match/score/significance.ts";
import { CollectionBuilder, indexWork } from "../../src/search/in-memory.ts";
import { type Search, searchCollection } from "../../src/search/search.ts";
import { type Shard, searchShards } from "../../src/search/shards.ts";
import { hasKnownRelatives } from "../fit/rivals.ts";
import { percent } from "../support/figures.ts";
import { disputesOf } from "../support/pairs.ts";
import type { Row, Section } from "../support/section.ts";
import {
  inFull,
  isInCollection,
  type RealSong,
  realSongs,
  type SetName,
} from "../support/world.ts";
import { type Labelled, melodyAlone, rowsOf, withMelody } from "./melodies.ts";
import { clip, plant } from "./plant.ts";

const QUERIES = Number(process.env.QUERIES ?? 200);
const SIZES = (process.env.SIZES ?? "300,3000,Infinity").split(",").map(Number);
const labelOf = ({ name }: Labelled) => ({ id: name, file: name });

export function shardOf(works: readonly Labelled[]): Shard {
  const builder = new CollectionBuilder();
  for (const song of works) builder.add(indexWork()({ ...labelOf(song), song }));
  const collection = builder.build();
  return (search) => searchCollection(collection, search, { threads: 1 });
}

/** A search that leaves out, for each query, the works of one family. */
export function searchFor(
  queries: readonly Labelled[],
  works: readonly Labelled[],
  leftOut: readonly string[],
): Search {
  const own = leftOut.map((family) => works.filter((work) => work.family === family).map(labelOf));
  return {
    methods: methodsOf(),
    queries: queries.map(({ piece, grid, melody }) => ({ piece, grid, melody })),
    own,
    top: 10,
  };
}

/** Each source's rank, from 0, and its `expect`; both infinite if it is not in the first ten. */
async function placesOf(shard: Shard, search: Search, sources: readonly Labelled[]) {
  const { results } = await searchShards([shard], search);
  return results.map(({ matches }, q) => {
    const rank = matches.slice(0, search.top).findIndex(({ work }) => work.id === sources[q]!.name);
    return rank < 0
      ? { rank: Infinity, expect: Infinity }
      : { rank, expect: matches[rank]!.expect };
  });
}

export const disputes: Section = async (data) => {
  const songs = await realSongs(data);
  const works = songs.filter(isInCollection);
  const named = (path: string) => songs.find(({ name }) => name === path)!;
  const cases = disputesOf(data, "mcic");
  const search = searchFor(
    cases.map(({ later }) => named(later)),
    works,
    [],
  );
  const shard = shardOf(works);
  const sources = cases.map(({ earlier }) => named(earlier));
  const usual = await placesOf(shard, search, sources);
  const exhaustive =
    process.env.EXHAUSTIVE && (await placesOf(shard, { ...search, exhaustive: true }, sources));
  const row = (work: string, test: (place: (typeof usual)[number]) => boolean): Row => ({
    work: `${cases.length} disputes among ${works.length} works: ${work}`,
    measured: String(usual.filter(test).length),
    baseline: exhaustive && `exhaustive ${exhaustive.filter(test).length}`,
  });
  return [
    row("the earlier song first", ({ rank }) => rank === 0),
    row("in the first ten", ({ rank }) => rank < 10),
    row("listed as a hit", ({ expect }) => expect <= POSSIBLE),
    row("`strong`", ({ expect }) => expect <= STRONG),
  ];
};

export const copiedBars: Section = async (data) => {
  const random = seededRandom(21);
  const songs = await inFull(await realSongs(data));
  const works = songs.filter((song) => isInCollection(song) || song.set === "vocals");
  const shard = shardOf(works);
  const rows: Row[] = [];
  for (const [name, bars, leastNotes] of [
    ["pop", 8, 0],
    ["vocals", 8, 0],
    ["pop", 4, 14],
  ] as const) {
    const pop = works.filter(({ set, split }) => set === name && split === "measure");
    for (const inSong of [false, true]) {
      const trials = Array.from({ length: 3 * QUERIES }, () => {
        const [source, host] = [pick(pop, random), pick(pop, random)];
        const made =
          host.family !== source.family &&
          plant(source, host, { bars, varied: 0, slowed: 0 }, random);
        if (!made || made.notes.length < leastNotes) return [];
        return { source, host, query: inSong ? made.song : withMelody(host, made.notes) };
      })
        .flat()
        .slice(0, QUERIES);
      const search = searchFor(
        trials.map(({ query }) => query),
        works,
        trials.map(({ host }) => host.family),
      );
      const places = await placesOf(
        shard,
        search,
        trials.map(({ source }) => source),
      );
      const within = (most: number) => percent(places.map(({ expect }) => expect <= most));
      rows.push({
        work: `${trials.length} copies of ${bars} bars of ${name} in another key, ${inSong ? "inside another melody" : "alone"}: listed, \`strong\``,
        measured: `${within(POSSIBLE)}, ${within(STRONG)}`,
      });
    }
  }
  return rows;
};

/** Each kind of honest query. */
export function honestQueries(
  songs: readonly RealSong[],
  random: Random,
): Record<string, Labelled[]> {
  const of = (...sets: SetName[]) =>
    shuffled(
      songs.filter(({ set, split }) => sets.includes(set) && split === "measure"),
      random,
    );
  const sung = () => of("pop", "vocals", "sheets");
  const all = {
    "4-bar hooks": sung()
      .map((song) => clip(song, 4, random))
      .filter((song) => rowsOf(song).length < 60),
    excerpts: [
      ...of("mcic"),
      ...sung().map((song) => clip(song, pick([8, 12, 16], random), random)),
    ],
    "whole melodies": sung().map(melodyAlone),
    arrangements: of("pop", "bands", "rwc"),
    "folk tunes": of("folk").filter(({ isLabelled }) => isLabelled),
  };
  return Object.fromEntries(
    Object.entries(all).map(([kind, queries]) => [
      kind,
      queries.slice(0, kind === "folk tunes" ? 5 * QUERIES : QUERIES),
    ]),
  );
}

export const falseAlarms: Section = async (data) => {
  const random = seededRandom(22);
  const songs = await inFull(await realSongs(data));
  // A third of the folk tunes have no family, and many of those are versions of others.
  const all = shuffled(songs.filter(isInCollection), random).filter(
    (song) => process.env.UNLABELLED || hasKnownRelatives(song),
  );
  const kinds = honestQueries(songs, random);
  const rows: Row[] = [];
  for (const works of SIZES.map((size) => all.slice(0, size))) {
    const shard = shardOf(works);
    for (const [kind, queries] of Object.entries(kinds)) {
      const { results } = await searchShards(
        [shard],
        searchFor(
          queries,
          works,
          queries.map(({ family }) => family),
        ),
      );
      const share = (most: number) =>
        (
          100 * mean(results.map(({ matches }) => matches.some(({ expect }) => expect <= most)))
        ).toFixed(1);
      rows.push({
        work: `${queries.length} unrelated ${kind} among ${works.length}: % with a hit at \`expect\` ≤ 1, ≤ 0.1, ≤ 0.003`,
        measured: [1, POSSIBLE, STRONG].map(share).join(", "),
        baseline: "a true `expect`: 63.2, 9.5, 0.3",
      });
    }
  }
  return rows;
};
