// The pairs of a search that have a recording in them. Seeds cannot serve those, so every pair is
// swept, and the most promising are aligned exactly.
import type { RunOptions } from "../base/run.ts";
import type { Collection } from "../catalogue/collection.ts";
import type { Query, Similarity } from "../match/method.ts";
import { isRecording } from "../music/song.ts";
import { scorePairs } from "./align.ts";
import { Leaders } from "./leaders.ts";
import type { Breadth } from "./shortlist.ts";

/**
 * How many works are aligned exactly. For a mix, written ones fill so many seconds of it, within
 * bounds. Recordings are fewer, since each must also meet the decoys.
 */
const SHORTLIST = { voice: 300, seconds: 20_000, least: 150, most: 800, recordings: 30 };

function writtenShortlist({ piece }: Query): number {
  const { texture, seconds } = piece.recording!;
  if (texture === "voice") return SHORTLIST.voice;
  return Math.min(
    Math.max(Math.round(SHORTLIST.seconds / seconds), SHORTLIST.least),
    SHORTLIST.most,
  );
}

/** Keeps the works with the highest scores, and those that tie with the last of them. */
class Best {
  #kept: { work: number; score: number }[] = [];
  #least = -Infinity;
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  add(work: number, score: number): void {
    if (score === -Infinity || score < this.#least) return;
    if (this.#kept.push({ work, score }) % (4 * this.#size) === 0) this.works();
  }

  works(): number[] {
    this.#kept.sort((a, b) => b.score - a.score);
    this.#least = this.#kept[this.#size - 1]?.score ?? -Infinity;
    this.#kept = this.#kept.filter(({ score }) => score >= this.#least);
    return this.#kept.map(({ work }) => work);
  }
}

const NONE = new Uint32Array(0);

/** Each query's leading works. `own` are never hits, and both lists of works are in ascending order. */
export async function searchByEar(
  collection: Collection,
  asked: readonly { readonly query: Query; readonly own: ReadonlySet<number> }[],
  works: { readonly all: Uint32Array; readonly recordings: Uint32Array },
  { top, all, exhaustive }: Breadth,
  options: RunOptions,
): Promise<Leaders[]> {
  const queries = asked.map(({ query }) => query);
  async function score(
    byEar: "sweeping" | "listening",
    wanted: readonly Uint32Array[],
    take: (query: number, work: number, similarity: Similarity) => void,
  ): Promise<void> {
    if (!wanted.some(({ length }) => length)) return;
    const unlessOwn: typeof take = (q, work, found) =>
      asked[q]!.own.has(work) || take(q, work, found);
    await scorePairs(collection, { queries, byEar }, wanted, unlessOwn, options);
  }

  let wanted = queries.map((query) => {
    if (!query.melody.lines[0]?.notes.length) return NONE;
    return isRecording(query) ? works.all : works.recordings;
  });
  if (!exhaustive) {
    const recordings = new Set(works.recordings);
    const best = (size: number) => new Best(Math.max(size, all ? 2 * top : top));
    const lists = queries.map((query) => ({
      heard: best(SHORTLIST.recordings),
      written: best(isRecording(query) ? writtenShortlist(query) : 0),
    }));
    await score("sweeping", wanted, (q, work, { score }) =>
      lists[q]![recordings.has(work) ? "heard" : "written"].add(work, score),
    );
    wanted = lists.map(({ heard, written }) =>
      Uint32Array.from([...heard.works(), ...written.works()]).sort(),
    );
  }
  const leaders = queries.map(() => new Leaders(top, collection));
  await score("listening", wanted, (q, work, { score, chance }) => {
    if (score > 0) leaders[q]!.add(work, { score, chance });
  });
  return leaders;
}
