/** A running 64-bit hash of numbers, which tells contents apart. It needs nothing of Node, and is no seal against forgery. */
export class Digest {
  #high = 0x243f6a88;
  #low = 0x13198a2e;

  /** Floats count by their bits. */
  add(values: Float64Array | Float32Array | Uint16Array | Uint8Array): this {
    const words =
      values.BYTES_PER_ELEMENT < 4
        ? values
        : new Int32Array(values.buffer, values.byteOffset, values.byteLength / 4);
    let [high, low] = [this.#high, this.#low];
    for (let i = 0; i < words.length; i++) {
      low = Math.imul(low ^ words[i]!, 0x9e3779b1);
      high = Math.imul(high ^ low ^ (high >>> 15), 0x85ebca6b);
      low ^= high >>> 13;
    }
    [this.#high, this.#low] = [high, low];
    return this;
  }

  /** Sixteen letters, which no spreadsheet takes for a number. */
  get text(): string {
    const letters = (word: number) =>
      Array.from({ length: 8 }, (_, i) => String.fromCharCode(97 + ((word >>> (4 * i)) & 15)));
    return [...letters(this.#high), ...letters(this.#low)].join("");
  }
}
