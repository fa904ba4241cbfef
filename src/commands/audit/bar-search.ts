// The nearest training bars, searched a batch at a time as the training set is read.
import type { RunOptions } from "../../base/run.ts";
import { type BarSets, countOf } from "../../originality/bars.ts";
import { floorsFrom, NEAREST_FIELDS } from "../../originality/nearest.ts";
import {
  absorb,
  type Matches,
  noMatches,
  ORIGIN,
  ORIGIN_FIELDS,
  TrainingSet,
} from "../../originality/training.ts";
import { streamJobs } from "../../threads/pool.ts";
import { type BarsJob, nearestBars } from "./tasks.ts";

export interface ViewFound {
  readonly bars: number;
  readonly motifBars: number;
  /** In the same key and then, if asked, in any key. */
  readonly matches: Matches[];
}

interface Setting {
  readonly anyKey: boolean;
  readonly reach: number;
  readonly candidates?: number;
  readonly withTies: boolean;
}

/** Queries in one job: enough to reuse each segment while it is in the cache. */
const JOB_QUERIES = { sameKey: 2048, anyKey: 256 };

export class BarSearch {
  readonly training = new TrainingSet();
  readonly #queries: BarSets;
  readonly #setting: Setting;
  readonly #matches: Matches[];

  constructor(queries: BarSets, setting: Setting) {
    this.#queries = queries;
    this.#setting = setting;
    this.#matches = Array.from({ length: setting.anyKey ? 2 : 1 }, () =>
      noMatches(countOf(queries)),
    );
  }

  /** Searches the training bars that have been added, or their full batches, and frees them. */
  async search(which: "full" | "all", options: RunOptions): Promise<ViewFound> {
    const matches = this.#matches;
    const size = JOB_QUERIES[this.#setting.anyKey ? "anyKey" : "sameKey"];
    const jobs = {
      length: Math.ceil(countOf(this.#queries) / size),
      at: (n: number) => this.#job(n * size, size),
    };
    for (const { sets, origins } of this.training.takeBatches(which)) {
      const originOf = (_: number, bar: number) =>
        origins.subarray(bar * ORIGIN_FIELDS, (bar + 1) * ORIGIN_FIELDS);
      const take = (results: Int32Array[], job: number) => {
        for (const [k, each] of results.entries()) absorb(matches[k]!, each, job * size, originOf);
      };
      await streamJobs(nearestBars, { ...this.#setting, sets }, jobs, take, {
        ...options,
        stage: "Searching bars",
      });
    }
    return { bars: this.training.bars, motifBars: this.training.motifBars, matches };
  }

  #job(first: number, size: number): BarsJob {
    const starts = this.#queries.starts.subarray(first, first + size + 1);
    return {
      queries: {
        starts: starts.map((start) => start - starts[0]!),
        notes: this.#queries.notes.slice(starts[0], starts.at(-1)),
      },
      floors: this.#matches.map(({ results }) =>
        floorsFrom(results.subarray(first * NEAREST_FIELDS, (first + size) * NEAREST_FIELDS)),
      ),
    };
  }
}

/** What one search of both would have given, where `a` has so many works. It changes `a`'s matches. */
export function mergeViews(a: ViewFound, b: ViewFound, works: number): ViewFound {
  for (const [k, { results, origins }] of b.matches.entries()) {
    absorb(a.matches[k]!, results, 0, (q) =>
      origins
        .slice(q * ORIGIN_FIELDS, (q + 1) * ORIGIN_FIELDS)
        .map((value, field) => value + (field === ORIGIN.work ? works : 0)),
    );
  }
  return { bars: a.bars + b.bars, motifBars: a.motifBars + b.motifBars, matches: a.matches };
}
