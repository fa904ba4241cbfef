/** The `most` highest-scoring of the items that it is given, and any that tie with the last. */
export class Best<Item extends { readonly score: number }> {
  /** An item that scores less has no place, and need not be made. */
  least = -Infinity;
  #items: Item[] = [];
  #limit: number;
  readonly #most: number;

  constructor(most: number) {
    this.#most = most;
    this.#limit = 2 * most;
  }

  add(item: Item): void {
    if (this.#items.push(item) >= this.#limit) this.#trim();
  }

  sorted(): Item[] {
    this.#trim();
    return this.#items.sort((a, b) => b.score - a.score);
  }

  #trim(): void {
    const scores = new Float64Array(this.#items.length);
    for (let i = 0; i < scores.length; i++) scores[i] = this.#items[i]!.score;
    this.least = scores.sort().at(-this.#most) ?? this.least;
    this.#items = this.#items.filter(({ score }) => score >= this.least);
    this.#limit = 2 * Math.max(this.#items.length, this.#most);
  }
}
