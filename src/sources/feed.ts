// Entries with each container replaced by its works, which are read a little ahead of their turn.
import type { Jobs } from "../threads/task.ts";
import { Walk } from "./containers/walk.ts";
import type { Entry } from "./entry.ts";

/** Enough to keep many threads busy, and no more. */
const AHEAD = { entries: 1024, bytes: 2 ** 24 };
/** Threads wait while this one reads, so it does so in short turns. */
const TURN_MS = 10;

export class Feed implements Jobs<Entry> {
  length = 0;
  readonly #waiting = new Map<number, Entry>();
  readonly #entries: AsyncGenerator<Entry>;
  readonly #isNeeded: (entry: Entry) => boolean;
  readonly #containers: number;
  #plainLeft: number;
  #bytes = 0;
  #walks = 0;
  #walk?: Walk;
  #members = 0;
  #isOver = false;

  /** `listed` has so many `containers`. */
  constructor(listed: Jobs<Entry>, containers: number, isNeeded: (entry: Entry) => boolean) {
    this.#containers = containers;
    this.#plainLeft = listed.length - containers;
    this.#isNeeded = isNeeded;
    this.#entries = this.#expand(listed);
  }

  async *#expand(listed: Jobs<Entry>): AsyncGenerator<Entry> {
    for (let i = 0; i < listed.length; i++) {
      const entry = listed.at(i)!;
      if (!entry.container) {
        this.#plainLeft--;
        yield entry;
        continue;
      }
      this.#walks++;
      this.#walk = new Walk(entry);
      const without = new Set(entry.without);
      for await (const member of this.#walk.entries()) {
        if (without.has(member.file) || !this.#isNeeded(member)) continue;
        this.#members++;
        yield member;
      }
    }
  }

  at(index: number): Entry | undefined {
    const entry = this.#waiting.get(index);
    this.#waiting.delete(index);
    this.#bytes -= entry?.unpacked?.bytes.length ?? 0;
    return entry;
  }

  readonly more = async (): Promise<number> => {
    const until = performance.now() + TURN_MS;
    const hasRoom = () =>
      this.#waiting.size < AHEAD.entries && this.#bytes < AHEAD.bytes && performance.now() < until;
    while (!this.#isOver && (!this.#waiting.size || hasRoom())) {
      const { done, value } = await this.#entries.next();
      this.#isOver = !!done;
      if (done) break;
      this.#waiting.set(this.length++, value);
      this.#bytes += value.unpacked?.bytes.length ?? 0;
    }
    if (this.#isOver) return 0;
    const share = this.#walk ? (this.#walks - 1 + this.#walk.share) / this.#containers : 1;
    return Math.max(this.#plainLeft + Math.round(this.#members * (1 / share - 1)) || 0, 1);
  };

  async close(): Promise<void> {
    await this.#entries.return(undefined);
  }
}
