import type { QueueOptions, RunOptions } from "../../base/run.ts";
import type { Prompt } from "./prompt.ts";

export interface AuditOptions extends RunOptions, QueueOptions, Prompt {
  /** The SOURCEs that the model was trained on. */
  readonly train: readonly string[];
  /** Human music that it was not trained on, as the yardstick. */
  readonly human?: readonly string[];
  /** Give a result for each generated SOURCE, from one reading of the training set. */
  readonly each?: boolean;
  /** "same" gives only the paper's own figures, and is much quicker. Default: "any". */
  readonly keys?: "same" | "any";
  /** Use the paper's Algorithm 2 with this K, in place of the exact search. */
  readonly candidates?: number;
  /** Steps a quarter to compare on. Default: the generated set's own grid, if it has one. */
  readonly grid?: number;
  /** How many bars, runs and sources to list; `copiedPieces` has all. Default: 10. */
  readonly top?: number;
  /** Also give a row for every generated bar. */
  readonly perBar?: boolean;
  /** So many inputs may go unchecked, and the verdict still be "alike" or "less". Default: 0. */
  readonly allowUnchecked?: number;
  readonly seed?: number;
  /** A SOURCE of the true continuations, each named as the generated piece that it goes with. */
  readonly reference?: string;
  /** A CSV file with the columns work, bar and perplexity, from the model itself. */
  readonly perplexity?: string;
}
