import type { Barlines } from "../music/barlines/index.ts";

export interface Progress {
  /** What is being done, such as "Reading". */
  readonly stage: string;
  readonly done: number;
  readonly total: number;
}

/** A file or a work that a batch could not read. */
export interface Skipped {
  readonly work: string;
  readonly reason: string;
}

/** What every library function that reads a SOURCE takes. */
export interface RunOptions {
  readonly barlines?: Barlines;
  /** Default: all cores. Results do not depend on it. */
  readonly threads?: number;
  readonly onProgress?: (progress: Progress) => void;
  readonly onSkip?: (skipped: Skipped) => void;
  /** Something that the user should know, though the run goes on. */
  readonly onNotice?: (message: string) => void;
}
