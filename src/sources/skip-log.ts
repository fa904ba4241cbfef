import { NothingReadError } from "../base/errors.ts";
import type { RunOptions, Skipped } from "../base/run.ts";
import type { Entry } from "./entry.ts";
import type { Loaded } from "./load.ts";

/** Reports what was skipped, and refuses a run in which nothing could be read. */
export class SkipLog {
  readonly #sources: Set<string>;
  /** SOURCEs that have given neither a work nor a reason. */
  readonly #silent: Set<string>;
  /** Held back until a work is read, since a lone failure is the run's error instead. */
  readonly #held: Skipped[] = [];
  readonly #options: RunOptions;
  #anyRead = false;

  constructor(entries: readonly Entry[], options: RunOptions) {
    this.#sources = new Set(entries.map((entry) => entry.source));
    this.#silent = new Set(this.#sources);
    this.#options = options;
  }

  count<T>(entry: Pick<Entry, "source" | "stored">, { works, skipped }: Loaded<T>): T[] {
    if (works.length || skipped.length || entry.stored) this.#silent.delete(entry.source);
    this.#anyRead ||= works.length > 0;
    for (const each of skipped) this.#held.push(each);
    if (this.#anyRead) this.#release();
    return works;
  }

  finish(): void {
    for (const work of this.#silent) this.#held.push({ work, reason: "it holds no music files" });
    if (!this.#anyRead && this.#held.length === 1) {
      throw new NothingReadError(`${this.#held[0]!.work}: ${this.#held[0]!.reason}`);
    }
    this.#release();
    if (!this.#anyRead) {
      throw new NothingReadError(`nothing could be read in ${[...this.#sources].join(", ")}`);
    }
  }

  #release(): void {
    for (const skipped of this.#held.splice(0)) this.#options.onSkip?.(skipped);
  }
}
