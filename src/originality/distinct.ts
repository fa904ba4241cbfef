import { type BarSets, sharedNotes, sizeOf } from "./bars.ts";

/** Gathers sets of notes, keeping each distinct one once. */
export class DistinctBars implements BarSets {
  count = 0;
  starts = new Int32Array(256);
  notes = new Int32Array(2048);
  /** An open hash table of set numbers plus 1, with each one's hash beside it. */
  #slots = new Int32Array(1024);

  /** The number of set `i` of `bars`, which is `count` − 1 if it is new. */
  add(bars: BarSets, i: number): number {
    const size = sizeOf(bars, i);
    const from = bars.starts[i]!;
    let hash = 0;
    for (let n = from; n < from + size; n++)
      hash = Math.imul((hash >>> 15) ^ hash ^ bars.notes[n]!, 0x9e3779b1);
    let slot = this.#first(hash);
    for (; this.#slots[slot]; slot = (slot + 2) % this.#slots.length) {
      const known = this.#slots[slot]! - 1;
      const alike = this.#slots[slot + 1] === hash && sizeOf(this, known) === size;
      if (alike && sharedNotes(this, known, bars, i) === size) return known;
    }
    const end = this.starts[this.count]!;
    this.starts = withRoom(this.starts, this.count + 2);
    this.notes = withRoom(this.notes, end + size);
    for (let n = 0; n < size; n++) this.notes[end + n] = bars.notes[from + n]!;
    this.starts[++this.count] = end + size;
    this.#slots[slot] = this.count;
    this.#slots[slot + 1] = hash;
    if (4 * this.count > this.#slots.length) this.#grow();
    return this.count - 1;
  }

  /** The sets so far, without spare room. */
  sets(): BarSets {
    return {
      starts: this.starts.slice(0, this.count + 1),
      notes: this.notes.slice(0, this.starts[this.count]),
    };
  }

  #first(hash: number): number {
    return (hash >>> 4) & (this.#slots.length - 2);
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(4 * old.length);
    for (let at = 0; at < old.length; at += 2) {
      if (!old[at]) continue;
      let slot = this.#first(old[at + 1]!);
      while (this.#slots[slot]) slot = (slot + 2) % this.#slots.length;
      this.#slots[slot] = old[at]!;
      this.#slots[slot + 1] = old[at + 1]!;
    }
  }
}

function withRoom(values: Int32Array<ArrayBuffer>, length: number): Int32Array<ArrayBuffer> {
  if (length <= values.length) return values;
  const larger = new Int32Array(2 * length);
  larger.set(values);
  return larger;
}
