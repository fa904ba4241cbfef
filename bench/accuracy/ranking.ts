// Ranking with each method, and the measures taken from a ranking.

import type { Method, Similarity } from "../../src/match/method.ts";
import { loadMethod, METHOD_NAMES } from "../../src/match/methods.ts";
import type { Song } from "../../src/music/song.ts";
import type { Row } from "../support/section.ts";

/** A search of these songs: it gives a query's similarity to each. */
export async function searchOf(
  method: Method,
  songs: readonly Song[],
): Promise<(query: Song) => Promise<Similarity[]>> {
  const sources = await Promise.all(songs.map((song) => method.prepare(song)));
  return async (song) => {
    const query = await method.prepare(song);
    return sources.map((source) => method.score(query, source));
  };
}

/** A tie counts as a miss. */
export const isFirst = (found: readonly Similarity[], right: number): boolean =>
  found.every(({ score }, i) => i === right || score < found[right]!.score);

/** Ties rank the unrelated first. */
export function averagePrecision(results: readonly { score: number; related: boolean }[]): number {
  let found = 0;
  let sum = 0;
  const ranked = results.toSorted((a, b) => b.score - a.score || +a.related - +b.related);
  for (const [rank, { related }] of ranked.entries()) if (related) sum += ++found / (rank + 1);
  return sum / found;
}

/**
 * Rows with the default method's figures beside each baseline's. `measure` gives one figure a row.
 * METHODS, a comma-separated environment variable, narrows the methods.
 */
export async function forEachMethod(
  rows: readonly Pick<Row, "work">[],
  measure: (method: Method) => Promise<string[]>,
): Promise<Row[]> {
  const wanted = process.env.METHODS?.split(",") ?? METHOD_NAMES.filter((name) => name !== "sound");
  const figures = new Map<string, string[]>();
  for (const name of METHOD_NAMES.filter((each) => wanted.includes(each))) {
    figures.set(name, await measure(await loadMethod(name)));
  }
  return rows.map((row, i) => ({
    ...row,
    measured: figures.get("reprise")?.[i] ?? "",
    baseline: [...figures]
      .flatMap(([name, all]) => (name !== "reprise" && all[i] ? `${name} ${all[i]}` : []))
      .join("; "),
  }));
}
