// The default search, of recordings of which only the peaks were heard. With no tune, melody finds nothing.
import type { Collection } from "../../src/catalogue/collection.ts";
import { methodsOf } from "../../src/match/methods.ts";
import type { Peaks } from "../../src/music/peaks.ts";
import { analyse, type Song } from "../../src/music/song.ts";
import { CollectionBuilder, indexWork } from "../../src/search/in-memory.ts";
import type { Match } from "../../src/search/matches.ts";
import { searchCollection } from "../../src/search/search.ts";
import { searchShards } from "../../src/search/shards.ts";

export const songOf = (peaks: Peaks): Song =>
  analyse({
    format: "audio",
    title: "",
    parts: [],
    meters: [],
    tempos: [{ time: 0, quartersPerMinute: 60 }],
    syllables: [],
    repairs: [],
    recording: {
      container: "WAV",
      seconds: peaks.times.at(-1) ?? 0,
      texture: "unpitched",
      tuning: 0,
      cents: new Uint16Array(0),
      attacks: new Uint8Array(0),
      map: new Uint8Array(0),
      peaks,
    },
  });

/** Each work's id is its number. */
export function collectionOf(works: number, peaksAt: (work: number) => Peaks): Collection {
  const builder = new CollectionBuilder();
  for (let work = 0; work < works; work++)
    builder.add(indexWork()({ id: `${work}`, file: `${work}`, song: songOf(peaksAt(work)) }));
  return builder.build();
}

/** The works `without` are left out. */
export async function matchesFor(
  query: Song,
  collection: Collection,
  without: readonly number[] = [],
): Promise<Match[]> {
  const own = [without.map((work) => ({ id: `${work}`, file: `${work}` }))];
  const { results } = await searchShards(
    [(search) => searchCollection(collection, search, { threads: 1 })],
    { methods: methodsOf(), queries: [query], top: 10, own },
  );
  return results[0]!.matches;
}
