// The works of a collection that a search may look at, by what they are made of.

import { pieceNumber } from "../base/work-id.ts";
import type { Collection, Label } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { contentSeed, MEDIUM_SEEDS, TUNELESS_SEED } from "../catalogue/seeds.ts";
import { GONE, type Segment } from "../catalogue/segment.ts";
import { type Kind, kindOfWork, MEDIA, type Medium } from "../match/methods.ts";
import { contentOf } from "../music/content.ts";
import type { Song } from "../music/song.ts";

/** A query's own work has its real path, its number and its content. */
export interface Own extends Label {
  readonly content?: string;
}

export const ownOf = ({ id, file, sha256, song }: Label & { readonly song: Song }): Own => ({
  id,
  file,
  sha256,
  content: contentOf(song),
});

export class Scope {
  readonly collection: Collection;
  /** How many works `before` left out because they have no year. */
  readonly undated: number;
  readonly #all: SeedIndex;
  /** Those that are not `written`. */
  readonly #marked: Record<keyof typeof MEDIUM_SEEDS, Uint32Array>;
  readonly #tuneless: ReadonlySet<number>;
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
    this.#tuneless = new Set(this.#all.worksWith(TUNELESS_SEED));
  }

  /** The works of a medium, but for the recordings in which no tune is heard. */
  withTune(medium: Medium): Uint32Array {
    const works = this.indexOf((other) => other === medium).numbers();
    return works.filter((work) => !this.#tuneless.has(work));
  }

  /** How many works there are of each kind, without some. */
  kinds(without: Iterable<number>): Record<Kind, number> {
    const tuneless = this.#tuneless.size;
    const [written, unpitched] = [this.count("written"), this.count("unpitched")];
    const kinds = { written, unpitched, recording: this.count("recording") - tuneless, tuneless };
    for (const work of without) if (this.#all.has(work)) kinds[kindOfWork(this.#songOf(work))]--;
    return kinds;
  }

  #songOf(work: number): Song {
    return unpackSong(this.collection.record(work));
  }

  /** The works with the very same notes or sound. */
  worksHolding(content: string): number[] {
    const works = new Set(this.#all.worksWith(contentSeed(content)));
    return [...works].filter((work) => contentOf(this.#songOf(work)) === content);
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

  /** Where the content is given, other music that once stood at the path is not among them. */
  worksThatAre(own: Own): number[] {
    const { collection } = this;
    // Another release may have read other notes from the very same file.
    const isSameFile = (work: number) =>
      own.sha256 && own.sha256 === (collection.file?.(own.file) ?? collection.label(work)).sha256;
    return this.#worksAt(own).filter(
      (work) => !own.content || isSameFile(work) || contentOf(this.#songOf(work)) === own.content,
    );
  }

  /** The works at a label's path and place in its file. */
  #worksAt(label: Label): number[] {
    const works = this.collection.worksOfFile(label.file);
    const number = pieceNumber(label);
    const isIt = (work?: number) =>
      work !== undefined && pieceNumber(this.collection.label(work)) === number;
    // A large tunebook is not read through where its tunes stand in their places.
    return isIt(works[number - 1]) ? [works[number - 1]!] : works.filter(isIt);
  }
}
