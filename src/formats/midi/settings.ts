import { countUpTo } from "../../base/arithmetic.ts";
import { inTimeOrder } from "../timeline.ts";

/** A channel across ports: port × 16 + channel. */
export type Channel = number;

export interface Change<T> {
  readonly time: number;
  readonly value: T;
}

/** The value that each channel's changes give it at a tick, whichever track holds them. */
export class Settings<T> {
  #changes = new Map<Channel, Change<T>[]>();
  #sorted = new Map<Channel, { times: number[]; values: T[] }>();

  add(channel: Channel, time: number, value: T): void {
    if (!this.#changes.get(channel)?.push({ time, value })) {
      this.#changes.set(channel, [{ time, value }]);
    }
  }

  has(channel: Channel): boolean {
    return this.#changes.has(channel);
  }

  changes(channel: Channel): Change<T>[] {
    return inTimeOrder(this.#changes.get(channel) ?? []);
  }

  /** Only once every change has been added. */
  at(channel: Channel, tick: number): T | undefined {
    let sorted = this.#sorted.get(channel);
    if (!sorted) {
      const changes = this.changes(channel);
      sorted = { times: changes.map((c) => c.time), values: changes.map((c) => c.value) };
      this.#sorted.set(channel, sorted);
    }
    return sorted.values[countUpTo(sorted.times, tick) - 1];
  }
}
