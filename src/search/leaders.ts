import type { Collection, Label } from "../catalogue/collection.ts";
import type { Similarity } from "../match/method.ts";

interface Leader {
  readonly work: number;
  readonly scored: Similarity;
  label?: Label;
}

const order = (a: string, b: string) => (a < b ? -1 : +(a > b));

/** The tunes of one file are told apart by the ends of their ids. */
export const byPath = (a: Label, b: Label): number =>
  order(a.file, b.file) || a.id.length - b.id.length || order(a.id, b.id);

/**
 * A query's `top` best works by score, and its `top` best by chance, since the two orders differ
 * a little. Ties go to the first by path, so that the works' numbering does not matter.
 */
export class Leaders {
  #found: Leader[] = [];
  readonly #top: number;
  readonly #collection: Collection;

  constructor(top: number, collection: Collection) {
    this.#top = top;
    this.#collection = collection;
  }

  add(work: number, scored: Similarity): void {
    if (this.#found.push({ work, scored }) > 4 * this.#top + 64) this.best();
  }

  best(): readonly Leader[] {
    if (this.#found.length <= this.#top) return this.#found;
    const label = (each: Leader) => {
      each.label ??= this.#collection.label(each.work);
      return each.label;
    };
    const leading = (ahead: (a: Similarity, b: Similarity) => number) =>
      this.#found
        .toSorted((a, b) => ahead(a.scored, b.scored) || byPath(label(a), label(b)))
        .slice(0, this.#top);
    const byScore = leading((a, b) => b.score - a.score);
    const byChance = leading((a, b) => a.chance - b.chance || b.score - a.score);
    this.#found = [...new Set([...byScore, ...byChance])];
    return this.#found;
  }
}
