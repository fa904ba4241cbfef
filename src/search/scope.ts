// The works of a collection that a search may look at, by what they are made of.
import { pieceNumber } from "../base/work-id.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { MEDIUM_SEEDS } from "../catalogue/seeds.ts";
import { GONE, type Segment } from "../catalogue/segment.ts";
import { MEDIA, type Medium } from "../match/methods.ts";

export class Scope {
  readonly collection: Collection;
  /** How many works `before` left out because they have no year. */
  readonly undated: number;
  readonly #all: SeedIndex;
  /** Those that are not `written`. */
  readonly #marked: Record<keyof typeof MEDIUM_SEEDS, Uint32Array>;
  readonly #indexes = new Map<string, SeedIndex>();

  /** With `before`, only the works that are dated before that year. */
  constructor(collection: Collection, before?: number) {
    let undated = 0;
    const dated = (segment: Segment): Segment => {
      const { sizes, years } = segment;
      undated += years.filter((year, i) => !year && sizes[i] !== GONE).length;
      return {
        ...segment,
        sizes: sizes.map((size, i) => (years[i] && years[i]! < before! ? size : GONE)),
      };
    };
    const { segments } = collection;
    this.collection = collection;
    this.#all = new SeedIndex(before === undefined ? segments : segments.map(dated));
    this.undated = undated;
    this.#marked = {
      unpitched: this.#all.worksWith(MEDIUM_SEEDS.unpitched),
      recording: this.#all.worksWith(MEDIUM_SEEDS.recording),
    };
  }

  count(medium: Medium): number {
    const { unpitched, recording } = this.#marked;
    return (
      this.#marked[medium as "recording"]?.length ??
      this.#all.works - unpitched.length - recording.length
    );
  }

  /** The works whose medium passes a test. */
  indexOf(accepts: (medium: Medium) => boolean): SeedIndex {
    const media = MEDIA.filter((medium) => this.count(medium) && accepts(medium));
    if (media.reduce((sum, medium) => sum + this.count(medium), 0) === this.#all.works)
      return this.#all;
    if (!this.#indexes.has(media.join())) {
      const restricted = (segment: Segment): Segment => {
        const sizes = media.includes("written")
          ? segment.sizes.slice()
          : segment.sizes.map(() => GONE);
        for (const [medium, works] of Object.entries(this.#marked)) {
          for (const work of works) {
            const at = work - segment.first;
            if (at >= 0) sizes[at] = media.includes(medium as Medium) ? segment.sizes[at]! : GONE;
          }
        }
        return { ...segment, sizes };
      };
      this.#indexes.set(
        media.join(),
        new SeedIndex(media.length ? this.#all.segments.map(restricted) : []),
      );
    }
    return this.#indexes.get(media.join())!;
  }

  /** The works at a label's path and place in its file. */
  worksThatAre(label: Label): number[] {
    const works = this.collection.worksOfFile(label.file);
    const number = pieceNumber(label);
    const isIt = (work?: number) =>
      work !== undefined && pieceNumber(this.collection.label(work)) === number;
    // A large tunebook is not read through where its tunes stand in their places.
    return isIt(works[number - 1]) ? [works[number - 1]!] : works.filter(isIt);
  }
}
