// The pairs of a search that have a recording in them. Seeds cannot serve those, so every pair is
// swept, and the most promising are aligned exactly.
import type { RunOptions } from "../base/run.ts";
import type { Collection } from "../catalogue/collection.ts";
import type { Query } from "../match/method.ts";
import { isRecording } from "../music/song.ts";
import { scorePairs } from "./align.ts";
import { Leaders } from "./leaders.ts";
import type { Breadth } from "./shortlist.ts";

/** How many works are aligned exactly: fewer for a longer recording, which tells more in the sweep. */
function shortlistSize(query: Query, { top, all }: Breadth): number {
  const seconds = isRecording(query) ? query.piece.recording!.seconds : 60;
  return Math.max(Math.round(Math.min(6000 / seconds, 300)), 100, all ? 2 * top : 0);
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
    if (
      score > -Infinity &&
      score >= this.#least &&
      this.#kept.push({ work, score }) % (4 * this.#size) === 0
    )
      this.#prune();
  }

  #prune(): void {
    this.#kept.sort((a, b) => b.score - a.score);
    this.#least = this.#kept[this.#size - 1]?.score ?? -Infinity;
    this.#kept = this.#kept.filter(({ score }) => score >= this.#least);
  }

  works(): Uint32Array {
    this.#prune();
    return Uint32Array.from(this.#kept, ({ work }) => work).sort();
  }
}

export interface Listened {
  readonly query: Query;
  /** The works that it meets, in ascending order, and those of them that are never hits. */
  readonly works: Uint32Array;
  readonly own: ReadonlySet<number>;
}

const NONE = new Uint32Array(0);

/** Each query's leading works. */
export async function searchByEar(
  collection: Collection,
  asked: readonly Listened[],
  breadth: Breadth,
  options: RunOptions,
): Promise<Leaders[]> {
  const queries = asked.map(({ query }) => query);
  const sizes = queries.map((query) => shortlistSize(query, breadth));
  const met = asked.map(({ query, works }) => (query.melody.lines[0]?.notes.length ? works : NONE));
  const swept = met.map((works, q) =>
    breadth.exhaustive || works.length <= sizes[q]! ? NONE : works,
  );
  const best = sizes.map((size) => new Best(size));
  const leaders = queries.map(() => new Leaders(breadth.top, collection));
  const isOwn = (q: number, work: number) => asked[q]!.own.has(work);
  if (swept.some(({ length }) => length)) {
    await scorePairs(
      collection,
      { queries, byEar: "sweeping" },
      swept,
      (q, work, { score }) => isOwn(q, work) || best[q]!.add(work, score),
      options,
    );
  }
  const wanted = met.map((works, q) => (swept[q]!.length ? best[q]!.works() : works));
  if (wanted.some(({ length }) => length)) {
    await scorePairs(
      collection,
      { queries, byEar: "listening" },
      wanted,
      (q, work, { score, chance }) =>
        isOwn(q, work) || !score || leaders[q]!.add(work, { score, chance }),
      options,
    );
  }
  return leaders;
}
