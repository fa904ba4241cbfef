import type { Side } from "./account.ts";

/** Find the bars where the file's are wrong, or take them as written. */
export type Barlines = "auto" | "file";

/** How a file's pieces become works. */
export interface Loading {
  readonly barlines?: Barlines;
  /** Take a piece that has only drums, and so no lines. */
  readonly drumsAlone?: boolean;
  /** Take a chord chart that has no notes. */
  readonly chordsAlone?: boolean;
  /** Hear recordings. A command that needs written bars skips them, and says why. */
  readonly recordings?: boolean;
  /** Give each work the hash of its file. */
  readonly hashed?: boolean;
}

export interface Progress {
  /** What is being done, such as "Reading". */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** A file or a work that a batch did not take whole. Clutter, such as a picture, is never one. */
export interface Skipped {
  readonly work: string;
  readonly reason: string;
  /** Some of it was read and is used, as of a cut-off archive or a damaged recording. */
  readonly partial?: true;
  /** It was read whole and has no pitched notes, so a search for melody has missed nothing. */
  readonly tuneless?: true;
  /** Its role, in a run that keeps an account of its inputs. */
  readonly side?: Side;
  /** It was a query of a scan, which has therefore not checked it. */
  readonly query?: true;
}

/** What every library function that reads a SOURCE takes. */
export interface RunOptions {
  readonly barlines?: Barlines;
  /** The music column of each table that has one of these names. Default: found by content. */
  readonly column?: readonly string[];
  /** Default: all cores. Results do not depend on it. */
  readonly threads?: number;
  readonly onProgress?: (progress: Progress) => void;
  readonly onSkip?: (skipped: Skipped) => void;
  /** Something that the user should know, though the run goes on. */
  readonly onNotice?: (message: string) => void;
  /** Keeps what was read from pipes. Give a run and its report the same map, since both read it. */
  readonly pipes?: Map<string, Uint8Array>;
}

/** The most hits for a query of a scan. */
export const DEFAULT_TOP = 10;

export const QUEUE_TIMEOUT_SECONDS = 60;

/** What `scan` and `audit` take to have their shards searched by workers. */
export interface QueueOptions {
  /** The URL of a Redis or Valkey server. Each SOURCE to be searched then names a worker's shard. */
  readonly queue?: string;
  /** Seconds for which a shard's workers may be silent before the run fails. Default: 60. */
  readonly queueTimeout?: number;
}
