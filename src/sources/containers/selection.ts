// Which of a container's works are asked for. Each is known by the end of its id, such as
// "/Artist/Title.mid", "/book.abc#2", "/Artist" or "#3".
import { stepsTo } from "../../base/work-id.ts";

export class Selection {
  /** Nothing stands for everything. */
  readonly #wanted?: Set<string>;
  /** For each end that leads to wanted ones, the numbers that follow it after a `#`. */
  readonly #leading = new Map<string, Set<number>>();
  readonly #missing: Set<string>;
  /** A folder or an inner archive is asked for, of which more may come at any time. */
  #isOpen = false;

  constructor(only?: readonly string[]) {
    this.#missing = new Set(only?.map((end) => end.replace(/\/$/, "")));
    this.#wanted = only && new Set(this.#missing);
    for (const end of this.#missing) {
      for (const step of stepsTo(end).slice(0, -1)) {
        if (!this.#leading.has(step)) this.#leading.set(step, new Set());
        const number = /^#([1-9]\d*)(#|$)/.exec(end.slice(step.length))?.[1];
        if (number) this.#leading.get(step)!.add(Number(number));
      }
    }
  }

  /** All that lies at `end` is wanted. */
  covers(end: string): boolean {
    return !this.#wanted || stepsTo(end).some((step) => this.#wanted!.has(step));
  }

  /** Something at or below `end` is wanted. */
  reaches(end: string): boolean {
    return this.#leading.has(end) || this.covers(end);
  }

  /** The user named this very file, or a piece of it. */
  names(end: string): boolean {
    return !!this.#wanted?.has(end) || !!this.#leading.get(end)?.size;
  }

  /** The rows of a table, or the pieces of a file, unless all are wanted. */
  numbersIn(end: string): number[] | undefined {
    return this.covers(end) ? undefined : [...(this.#leading.get(end) ?? [])];
  }

  /** Notes that there is a file or a row at `end`, or a reason why it cannot be read. */
  found(end: string): void {
    if (!this.#wanted) return;
    for (const step of stepsTo(end)) {
      if (this.#missing.delete(step) && step !== end) this.#isOpen = true;
    }
    for (const number of this.#leading.get(end) ?? []) this.#missing.delete(`${end}#${number}`);
  }

  get isComplete(): boolean {
    return !!this.#wanted && !this.#missing.size && !this.#isOpen;
  }

  get missing(): string[] {
    return [...this.#missing];
  }
}
