import type { QueueOptions, RunOptions } from "../../base/run.ts";
import type { Collection } from "../../catalogue/collection.ts";
import { type BarSets, countOf } from "../../originality/bars.ts";
import type { Cutting, Views } from "../../originality/sides.ts";
import {
  absorb,
  type Matches,
  noMatches,
  ORIGIN,
  ORIGIN_FIELDS,
  TrainingSet,
} from "../../originality/training.ts";
import { CollectionBuilder } from "../../search/in-memory.ts";
import { listSources } from "../../sources/listing.ts";
import { streamListed } from "../../sources/works.ts";
import { streamJobs } from "../../threads/pool.ts";
import { cutTraining, nearestBars } from "./tasks.ts";

/** Everything that a search of training music needs to know. It is plain data. */
export interface AuditJob {
  readonly queries: Views<BarSets>;
  readonly cutting: Cutting;
  readonly anyKey: boolean;
  readonly candidates?: number;
}

export interface ViewFound {
  readonly bars: number;
  readonly motifBars: number;
  /** In the same key and then, if asked, in any key. */
  readonly matches: Matches[];
}

/** What some training music gave. It is plain data, and those of shards can be merged. */
export interface AuditFound extends Views<ViewFound> {
  readonly works: string[];
  /** For each work, the shapes of its bars. */
  readonly shapes: Float64Array[];
}

/** Queries in one job: enough to reuse each segment while it is in the cache. */
const JOB_QUERIES = { sameKey: 2048, anyKey: 256 };

function slices(queries: BarSets, size: number): BarSets[] {
  return Array.from({ length: Math.ceil(countOf(queries) / size) }, (_, n) => {
    const starts = queries.starts.subarray(n * size, (n + 1) * size + 1);
    return {
      starts: starts.map((start) => start - starts[0]!),
      notes: queries.notes.slice(starts[0], starts.at(-1)),
    };
  });
}

async function searchView(
  training: TrainingSet,
  queries: BarSets,
  { anyKey, candidates, withTies }: AuditJob & { withTies: boolean },
  options: RunOptions,
): Promise<ViewFound> {
  const matches = Array.from({ length: anyKey ? 2 : 1 }, () => noMatches(countOf(queries)));
  const size = JOB_QUERIES[anyKey ? "anyKey" : "sameKey"];
  const jobs = slices(queries, size);
  const batches = training.takeBatches();
  const total = batches.length;
  for (let batch = batches.shift(); batch; batch = batches.shift()) {
    const { sets, origins } = batch;
    const originOf = (_: number, bar: number) =>
      origins.subarray(bar * ORIGIN_FIELDS, (bar + 1) * ORIGIN_FIELDS);
    const take = (results: Int32Array[], job: number) => {
      for (const [k, each] of results.entries()) absorb(matches[k]!, each, job * size, originOf);
    };
    const stage =
      total > 1 ? `Searching bars, part ${total - batches.length} of ${total}` : "Searching bars";
    await streamJobs(nearestBars, { sets, anyKey, candidates, withTies }, jobs, take, {
      ...options,
      stage,
    });
  }
  return { bars: training.bars, motifBars: training.motifBars, matches };
}

/** With `withSeeds`, files are also made ready for a scan, which then need not read them again. */
export async function searchTraining(
  sources: readonly string[],
  job: AuditJob,
  options: RunOptions & QueueOptions,
  withSeeds = false,
): Promise<AuditFound & { collection?: Collection }> {
  if (options.queue !== undefined) {
    const { withQueue } = await import("../../search/queue/client.ts");
    const parts = await withQueue(sources, options, (asks) =>
      Promise.all(asks.map((ask) => ask<AuditFound>({ audit: job }))),
    );
    return parts.reduce(mergeFound);
  }
  const works: string[] = [];
  const [merged, melody] = [new TrainingSet(), new TrainingSet()];
  const listed = listSources(sources, options);
  // A catalogue is a collection already.
  const indexed =
    withSeeds && !listed.some(({ catalogue }) => catalogue) && new CollectionBuilder();
  await streamListed(
    listed,
    cutTraining,
    { ...job.cutting, withSeeds: !!indexed },
    (cut) => {
      works.push(cut.id);
      merged.add(cut.merged);
      if (cut.melody) melody.add(cut.melody);
      if (indexed) indexed.add(cut.indexed!);
    },
    { ...options, stage: "Reading the training set" },
  );
  return {
    works,
    collection: indexed ? indexed.build() : undefined,
    shapes: merged.shapes,
    merged: await searchView(merged, job.queries.merged, { ...job, withTies: true }, options),
    // A melody's small bars tie by the thousand, and only MORr needs the ties.
    melody:
      job.queries.melody &&
      (await searchView(melody, job.queries.melody, { ...job, withTies: false }, options)),
  };
}

/** What one search of both shards, in this order, would have given. It changes `first`'s matches. */
function mergeFound(first: AuditFound, second: AuditFound): AuditFound {
  const view = (a: ViewFound, b: ViewFound): ViewFound => {
    for (const [k, { results, origins }] of b.matches.entries()) {
      absorb(a.matches[k]!, results, 0, (q) =>
        origins
          .slice(q * ORIGIN_FIELDS, (q + 1) * ORIGIN_FIELDS)
          .map((value, field) => value + (field === ORIGIN.work ? first.works.length : 0)),
      );
    }
    return { bars: a.bars + b.bars, motifBars: a.motifBars + b.motifBars, matches: a.matches };
  };
  return {
    works: first.works.concat(second.works),
    shapes: first.shapes.concat(second.shapes),
    merged: view(first.merged, second.merged),
    melody: first.melody && view(first.melody, second.melody!),
  };
}
