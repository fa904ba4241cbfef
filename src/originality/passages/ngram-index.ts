import { radixSort } from "../../base/arithmetic.ts";

const BLOCK_BITS = 7;

/** Where n-grams stand in some sequences. */
export class NgramIndex {
  /** Each sequence's first place, were they all laid end to end. */
  readonly #starts = [0];
  /** The sequence in which each block of places begins. */
  readonly #blocks: number[] = [];
  #hashes: Uint32Array = new Uint32Array(1024);
  #places: Uint32Array = new Uint32Array(1024);
  #length = 0;
  /** Once it is closed: where the hashes with each value of their top bits begin. */
  #directory = new Uint32Array(2);
  #shift = 31;

  /** Adds the next sequence's n-grams, or those at the positions that `keep` accepts. */
  add(hashes: Uint32Array, keep: (position: number) => boolean): void {
    if (this.#length + hashes.length > this.#hashes.length) {
      const grown = (old: Uint32Array) => {
        const array = new Uint32Array(Math.ceil(1.5 * (this.#length + hashes.length)));
        array.set(old);
        return array;
      };
      [this.#hashes, this.#places] = [grown(this.#hashes), grown(this.#places)];
    }
    const start = this.#starts.at(-1)!;
    for (let i = 0; i < hashes.length; i++) {
      if (!keep(i)) continue;
      this.#hashes[this.#length] = hashes[i]!;
      this.#places[this.#length++] = start + i;
    }
    while (this.#blocks.length * 2 ** BLOCK_BITS < start + hashes.length)
      this.#blocks.push(this.#starts.length - 1);
    this.#starts.push(start + hashes.length);
  }

  /** Nothing can be added afterwards. */
  close(): this {
    const length = this.#length;
    [this.#hashes, this.#places] = radixSort(
      this.#hashes.subarray(0, length),
      this.#places.subarray(0, length),
    );
    const bits = Math.min(Math.ceil(Math.log2(length + 2)), 24);
    this.#shift = 32 - bits;
    this.#directory = new Uint32Array(2 ** bits + 1);
    for (let i = 0; i < length; i++) this.#directory[(this.#hashes[i]! >>> this.#shift) + 1]!++;
    for (let top = 0; top < 2 ** bits; top++) this.#directory[top + 1]! += this.#directory[top]!;
    return this;
  }

  /** The first entry whose hash is at least `least`, among those that begin as `hash` does. */
  #firstFrom(hash: number, least: number): number {
    let low = this.#directory[hash >>> this.#shift]!;
    let high = this.#directory[(hash >>> this.#shift) + 1]!;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.#hashes[middle]! < least) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  count(hash: number): number {
    const first = this.#firstFrom(hash, hash);
    return this.#hashes[first] === hash ? this.#firstFrom(hash, hash + 1) - first : 0;
  }

  /** Calls `visit` with each sequence that has the n-gram, and where, until that returns true. */
  find(hash: number, visit: (sequence: number, position: number) => boolean | undefined): void {
    for (let at = this.#firstFrom(hash, hash); this.#hashes[at] === hash; at++) {
      const place = this.#places[at]!;
      let sequence = this.#blocks[place >>> BLOCK_BITS]!;
      while (this.#starts[sequence + 1]! <= place) sequence++;
      if (visit(sequence, place - this.#starts[sequence]!)) return;
    }
  }
}
