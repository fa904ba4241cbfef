// One pass over the training set, which keeps little of it.
import type { QueueOptions, RunOptions } from "../../base/run.ts";
import type { Query } from "../../match/method.ts";
import type { BarSets } from "../../originality/bars.ts";
import { ANY_KEY } from "../../originality/nearest.ts";
import { addSightings, type Sightings } from "../../originality/passages/rarity.ts";
import type { LayerSequence } from "../../originality/passages/sequence.ts";
import type { Cutting, Views } from "../../originality/sides.ts";
import { CollectionBuilder } from "../../search/in-memory.ts";
import { byPath } from "../../search/leaders.ts";
import { type Match, searchCollection } from "../../search/search.ts";
import { listSources } from "../../sources/listing.ts";
import { streamListed } from "../../sources/works.ts";
import { BarSearch, mergeViews, type ViewFound } from "./bar-search.ts";
import type { Sighted } from "./passages.ts";
import { cutTraining } from "./tasks.ts";

/** Everything that a search of training music needs to know. It is plain data. */
export interface AuditJob {
  readonly queries: Views<BarSets>;
  /** The layers of each piece, generated or human, and the melody of each that has one. */
  readonly pieces: readonly (readonly LayerSequence[])[];
  readonly tunes: readonly Query[];
  readonly cutting: Cutting;
  readonly anyKey: boolean;
  readonly candidates?: number;
}

/** What some training music gave. It is plain data, and those of shards can be merged. */
export interface AuditFound extends Views<ViewFound> {
  readonly works: string[];
  /** For each work, the shapes of its bars. */
  readonly shapes: Uint32Array[];
  /** For each piece. */
  readonly sightings: Sightings<Sighted>[];
  /** For each tune, the match that chance explains least. */
  readonly matches: (Match | undefined)[];
}

/** Melodies are searched among so many works at a time, and each is aligned with a few of them. */
const MELODIES = { works: 5000, shortlist: 6 };

const rarest = (matches: readonly (Match | undefined)[]) =>
  matches
    .flatMap((match) => match ?? [])
    .sort((a, b) => a.chance - b.chance || byPath(a.work, b.work))[0];

async function searchHere(
  sources: readonly string[],
  job: AuditJob,
  options: RunOptions,
): Promise<AuditFound> {
  const { queries, pieces, tunes, cutting, anyKey, candidates } = job;
  const setting = { anyKey, candidates, reach: cutting.drums ? 0 : ANY_KEY };
  const merged = new BarSearch(queries.merged, { ...setting, withTies: true });
  // A melody's small bars tie by the thousand, and only MORr needs the ties.
  const melody = queries.melody && new BarSearch(queries.melody, { ...setting, withTies: false });
  const [works, shapes] = [[] as string[], [] as Uint32Array[]];
  const sightings = pieces.map((): Sightings<Sighted> => ({ evidence: [] }));
  let matches: AuditFound["matches"] = tunes.map(() => undefined);
  let collection = new CollectionBuilder();

  async function search(which: "full" | "all", options: RunOptions) {
    if (collection.works >= (which === "full" ? MELODIES.works : 1)) {
      const asked = { queries: tunes, top: 1, shortlist: MELODIES.shortlist };
      const { results } = await searchCollection(collection.build(), asked, options);
      matches = results.map((result, i) => rarest([matches[i], ...result.matches]));
      collection = new CollectionBuilder();
    }
    return {
      merged: await merged.search(which, options),
      melody: await melody?.search(which, options),
    };
  }

  await streamListed(
    listSources(sources, options),
    cutTraining,
    { ...cutting, pieces },
    (cut) => {
      works.push(cut.id);
      shapes.push(Uint32Array.from(cut.merged.shapes));
      merged.training.add(cut.merged);
      melody?.training.add(cut.melody!);
      if (cut.indexed) collection.add(cut.indexed);
      for (const [piece, best] of cut.sighted)
        addSightings(sightings[piece]!, { best, evidence: [best.evidence] });
      const isFull =
        merged.training.hasFullBatch ||
        melody?.training.hasFullBatch ||
        collection.works >= MELODIES.works;
      return isFull && search("full", { ...options, onProgress: undefined });
    },
    { ...options, drumsAlone: true, stage: "Reading the training set" },
  );
  return { ...(await search("all", options)), works, shapes, sightings, matches };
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
  return parts.reduce(mergeFound);
}

/** What one search of both shards, in this order, would have given. It changes `first`. */
function mergeFound(first: AuditFound, second: AuditFound): AuditFound {
  for (const [piece, each] of second.sightings.entries())
    addSightings(first.sightings[piece]!, each);
  return {
    works: first.works.concat(second.works),
    shapes: first.shapes.concat(second.shapes),
    merged: mergeViews(first.merged, second.merged, first.works.length),
    melody: first.melody && mergeViews(first.melody, second.melody!, first.works.length),
    sightings: first.sightings,
    matches: first.matches.map((match, i) => rarest([match, second.matches[i]])),
  };
}
