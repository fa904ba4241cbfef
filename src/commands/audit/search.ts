// One pass over the training set, which keeps little of it.
import type { QueueOptions, RunOptions } from "../../base/run.ts";
import type { Collection } from "../../catalogue/collection.ts";
import { isRecording, withLines } from "../../music/song.ts";
import type { BarSets } from "../../originality/bars.ts";
import { ANY_KEY } from "../../originality/nearest.ts";
import type { Cutting, Views } from "../../originality/sides.ts";
import { CollectionBuilder } from "../../search/in-memory.ts";
import { merged } from "../../search/matches.ts";
import { Scope } from "../../search/scope.ts";
import { type Search, type Searched, searchCollection } from "../../search/search.ts";
import { withCurrent } from "../../search/shards.ts";
import type { Shaped } from "../../search/versions/index.ts";
import { listSources } from "../../sources/listing.ts";
import { streamListed } from "../../sources/works.ts";
import { BarSearch, mergeViews, type ViewFound } from "./bar-search.ts";
import { cutTraining } from "./tasks.ts";

/** Everything that a search of training music needs to know. It is plain data. */
export interface AuditJob {
  readonly bars: Views<BarSets>;
  /** Its queries are the pieces, generated and human. */
  readonly search: Search;
  readonly cutting: Cutting;
  readonly anyKey: boolean;
  readonly candidates?: number;
}

/** What some training music gave. It is plain data, and those of shards can be merged. */
export interface AuditFound extends Views<ViewFound> {
  /** The written ones. */
  readonly works: (Shaped & { readonly id: string })[];
  readonly recordings: number;
  readonly searched: Searched;
}

/** Files are searched so many works at a time, as if each batch were a shard. */
const BATCH_WORKS = 5000;

async function searchHere(
  sources: readonly string[],
  job: AuditJob,
  options: RunOptions,
): Promise<AuditFound> {
  const { bars, search, cutting, anyKey, candidates } = job;
  const setting = { anyKey, candidates, reach: cutting.drums ? 0 : ANY_KEY };
  const all = new BarSearch(bars.merged, { ...setting, withTies: true });
  // A melody's small bars tie by the thousand, and only MORr needs the ties.
  const melody = bars.melody && new BarSearch(bars.melody, { ...setting, withTies: false });
  const works: AuditFound["works"] = [];
  let recordings = 0;
  let searched: Searched | undefined;
  let batch = new CollectionBuilder();

  async function searchIn(collections: readonly Collection[], options: RunOptions) {
    for (const collection of collections) {
      // Only its melody can be looked for in a recording, so that is found even where it was not asked for.
      const hears = !cutting.withMelody && new Scope(collection).count("recording") > 0;
      const queries = hears ? search.queries.map(withLines) : search.queries;
      const answer = await searchCollection(collection, { ...search, queries }, options);
      searched = merged(searched ? [searched, answer] : [answer], search.top);
    }
  }

  /** Works are chosen on this thread alone, so the others search bars meanwhile, and help afterwards. */
  async function searchRead(which: "full" | "all", collections: Collection[], options: RunOptions) {
    if (batch.works >= (which === "full" ? BATCH_WORKS : 1)) {
      collections.push(batch.build());
      batch = new CollectionBuilder();
    }
    const searchBars = async () => ({
      merged: await all.search(which, options),
      melody: await melody?.search(which, options),
    });
    const ofWorks: RunOptions = { ...options, threads: 1, onProgress: undefined };
    const views = searchBars().finally(() => {
      Object.assign(ofWorks, { threads: options.threads, onProgress: options.onProgress });
    });
    const ended = await Promise.allSettled([views, searchIn(collections, ofWorks)]);
    for (const each of ended) if (each.status === "rejected") throw each.reason;
    return views;
  }

  const listed = listSources(sources, options);
  const withLinesToo = cutting.withMelody || search.queries.some(isRecording);
  return withCurrent(listed, { ...options, onNotice: undefined }, async (catalogues, loose) => {
    const areIndexed = !loose.some(({ catalogue }) => catalogue);
    await streamListed(
      listed,
      cutTraining,
      { ...cutting, areIndexed, withLines: withLinesToo },
      ({ indexed, barred }) => {
        if (indexed) batch.add(indexed);
        if (barred) {
          const { id, sketch, merged, melody: ofMelody } = barred;
          works.push({ id, sketch, shapes: Uint32Array.from(merged.shapes) });
          all.training.add(merged);
          melody?.training.add(ofMelody!);
        } else recordings++;
        const isFull =
          all.training.hasFullBatch || melody?.training.hasFullBatch || batch.works >= BATCH_WORKS;
        return isFull && searchRead("full", [], { ...options, onProgress: undefined });
      },
      { ...options, drumsAlone: true, recordings: true, stage: "Reading the training set" },
    );
    const views = await searchRead("all", areIndexed ? [...catalogues] : [], options);
    return { ...views, works, recordings, searched: searched! };
  });
}

export async function searchTraining(
  sources: readonly string[],
  job: AuditJob,
  options: RunOptions & QueueOptions,
): Promise<AuditFound> {
  if (options.queue === undefined) return searchHere(sources, job, options);
  const { withQueue } = await import("../../search/queue/client.ts");
  const parts = await withQueue(sources, options, (asks) =>
    Promise.all(asks.map((ask) => ask<AuditFound>({ audit: job }))),
  );
  return parts.reduce((first, second) => ({
    works: first.works.concat(second.works),
    recordings: first.recordings + second.recordings,
    merged: mergeViews(first.merged, second.merged, first.works.length),
    melody: first.melody && mergeViews(first.melody, second.melody!, first.works.length),
    searched: merged([first.searched, second.searched], job.search.top),
  }));
}
