// Searches one collection: seeds choose the works to align, unless aligning them all is quick anyway.

import { setImmediate } from "node:timers/promises";
import type { RunOptions } from "../base/run.ts";
import { pieceNumber } from "../base/work-id.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { RECORDING_SEED } from "../catalogue/seeds.ts";
import { GONE, type Segment } from "../catalogue/segment.ts";
import type { Query, Similarity } from "../match/method.ts";
import { isDefault } from "../match/methods.ts";
import { POSSIBLE } from "../match/score/significance.ts";
import { isRecording } from "../music/song.ts";
import { type Asked, type Scored, scorePairs } from "./align.ts";
import { SAMPLE_SIZE, type Sampled } from "./expect.ts";
import { Leaders } from "./leaders.ts";
import { type Breadth, shortlistFor } from "./shortlist.ts";

/** It is plain data when the method is given by name, and can then be sent to another machine. */
export interface Search extends Asked, Breadth {
  /** For each query, the works that are never hits: its own. */
  readonly own?: readonly (readonly Label[])[];
  readonly before?: number;
}

export interface StoredWork extends Label {
  readonly record: Uint8Array;
}

export interface Match extends Similarity {
  /** The query or the work is a recording, so the sample of works says nothing of its chance. */
  readonly byEar?: true;
  readonly work: StoredWork;
}

export interface Searched {
  /** For each query. See `Leaders` for which matches are kept. */
  readonly results: {
    readonly searched: number;
    readonly matches: Match[];
    /** Empty where each query has a `shortlist`, and for the other methods. */
    readonly sample: Sampled[];
  }[];
  /** How many works `before` left out because they have no year. */
  readonly undated: number;
}

function datedBefore(year: number, segment: Segment): Segment {
  const { sizes, years } = segment;
  return {
    ...segment,
    sizes: sizes.map((size, i) => (years[i] && years[i]! < year ? size : GONE)),
  };
}

function undatedIn({ sizes, years }: Segment): number {
  return years.filter((year, i) => !year && sizes[i] !== GONE).length;
}

function worksThatAre(collection: Collection, label: Label): number[] {
  const works = collection.worksOfFile(label.file);
  const number = pieceNumber(label);
  const isIt = (work?: number) =>
    work !== undefined && pieceNumber(collection.label(work)) === number;
  // A large tunebook is not read through where its tunes stand in their places.
  return isIt(works[number - 1]) ? [works[number - 1]!] : works.filter(isIt);
}

function without(works: Uint32Array, segment: Segment): Segment {
  const sizes = segment.sizes.slice();
  for (const work of works) if (work >= segment.first) sizes[work - segment.first] = GONE;
  return { ...segment, sizes };
}

interface Seeking {
  readonly query: Query;
  readonly own: ReadonlySet<number>;
  readonly searched: number;
}

/** Written queries against written works. A recording among the queries gets nothing. */
async function searchNotes(
  collection: Collection,
  index: SeedIndex,
  seekings: readonly Seeking[],
  search: Search,
  options: RunOptions,
) {
  const breadth = { ...search, exhaustive: search.exhaustive || !isDefault(search.method) };
  const isSampled = isDefault(search.method) && !search.shortlist;
  const mostOwn = (search.own ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  const drawn = isSampled ? index.sample(SAMPLE_SIZE + mostOwn) : [];
  const fingerprints = new Map(drawn.map(({ work, fingerprint }) => [work, fingerprint]));
  const stateOf = ({ query, own, searched }: Seeking) => ({
    own,
    searched,
    next: isRecording(query)
      ? () => NONE
      : shortlistFor(query, own, index, breadth, [...fingerprints.keys()]),
    leaders: new Leaders(search.top, collection),
    sample: [] as Sampled[],
  });
  const states: ReturnType<typeof stateOf>[] = [];
  for (const [q, seeking] of seekings.entries()) {
    states.push(stateOf(seeking));
    options.onProgress?.({ stage: "Seeding", done: q + 1, total: seekings.length });
    // A queue's worker must keep up its pulse.
    await setImmediate();
  }
  const take = (q: number, work: number, { score, chance, tail }: Scored) => {
    const { own, leaders, sample } = states[q]!;
    if (own.has(work)) return;
    leaders.add(work, { score, chance });
    const fingerprint = fingerprints.get(work);
    if (fingerprint !== undefined) sample.push({ fingerprint, score, tail: tail! });
  };
  for (;;) {
    const wanted = states.map(({ next, leaders, searched }) =>
      next(
        leaders.best().flatMap(({ work, chance }) => (chance * searched <= POSSIBLE ? work : [])),
      ),
    );
    if (!wanted.some(({ length }) => length)) break;
    await scorePairs(collection, search, wanted, take, options);
  }

  return states;
}

const NONE = new Uint32Array(0);

export async function searchCollection(
  collection: Collection,
  search: Search,
  options: RunOptions,
): Promise<Searched> {
  const { queries, before } = search;
  const all = new SeedIndex(
    before === undefined
      ? collection.segments
      : collection.segments.map((each) => datedBefore(before, each)),
  );
  const recordings = all.worksWith(RECORDING_SEED);
  const written = recordings.length
    ? new SeedIndex(all.segments.map((each) => without(recordings, each)))
    : all;
  // A passage's commonness, and the other methods, are counted among written works alone.
  const hears = isDefault(search.method) && !search.shortlist;
  if (recordings.length && !isDefault(search.method)) {
    options.onNotice?.(
      `Recordings were not searched, since this method needs written notes: ${recordings.length}.`,
    );
  }
  const index = hears ? all : written;
  const seekings = queries.map((query, q): Seeking => {
    const own = new Set(
      (search.own?.[q] ?? [])
        .flatMap((label) => worksThatAre(collection, label))
        .filter((work) => index.has(work)),
    );
    return { query, own, searched: index.works - own.size };
  });
  const read = await searchNotes(collection, written, seekings, search, options);
  const heard =
    hears && (recordings.length || queries.some(isRecording))
      ? await (await import("./recordings.ts")).searchByEar(
          collection,
          seekings,
          { all: all.numbers(), recordings },
          search,
          options,
        )
      : [];

  const fetched = new Map<number, StoredWork>();
  const stored = (work: number) =>
    fetched.get(work) ??
    fetched.set(work, { ...collection.label(work), record: collection.record(work) }).get(work)!;
  const matchesOf = (leaders?: Leaders) =>
    leaders?.best().map(({ score, chance, work }) => ({ score, chance, work: stored(work) })) ?? [];
  return {
    results: read.map(({ searched, leaders, sample }, q) => ({
      searched,
      sample,
      matches: [
        ...matchesOf(leaders),
        ...matchesOf(heard[q]).map((match): Match => ({ ...match, byEar: true })),
      ],
    })),
    undated:
      before === undefined
        ? 0
        : collection.segments.reduce((sum, each) => sum + undatedIn(each), 0),
  };
}
