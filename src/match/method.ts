import type { Song } from "../music/song.ts";
import type { Explanation } from "./explain/passage.ts";

/** A song to be matched. */
export interface Query extends Song {
  /** For each of its lines, the notes that are free to use. */
  readonly ignored?: readonly ReadonlySet<number>[];
  /** The same as stretches of time, in some parts or in all. */
  readonly free?: readonly { from: number; to: number; parts?: readonly number[] }[];
  /** Only this part counts, by its index. Its line is then the only one. */
  readonly onlyPart?: number;
  /** Where it is only some bars or seconds: all of the song, with the same lines. */
  readonly whole?: Song;
}

export interface Similarity {
  /** Higher is more alike. It depends on the pair alone. */
  readonly score: number;
  /** How often one unrelated pair of such songs scores this high. */
  readonly chance: number;
}

export interface ExplainOptions {
  /** Give the best alignment even where it is no more than chance. */
  readonly always?: boolean;
  /** The pair is within chance, so its best passage is all that is wanted. */
  readonly leadingOnly?: boolean;
  /** What `score` gave for this pair, so that it need not be worked out again. */
  readonly scored?: Similarity;
}

/** A way to compare songs. Every `--method` is one, so a scan need not know which it was handed. */
export interface Method<Prepared = unknown> {
  readonly name: string;
  /** What the chance figures rest on. */
  readonly background: string;
  /** Names what `prepare` gives, a model's version included, so that a catalogue can keep it. */
  readonly key?: string;
  /** Done once a song, for queries and sources alike. */
  prepare(song: Query): Prepared | Promise<Prepared>;
  /** Fastest when one query meets many sources in a row. */
  score(query: Prepared, source: Prepared): Similarity;
  /** Slower than `score`: for the hits that will be shown. */
  explain(query: Query, source: Song, options?: ExplainOptions): Explanation | Promise<Explanation>;
}
