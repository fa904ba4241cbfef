// Works' lines, ready for the matcher. As in a scan, a phrase is aligned only with the works that
// its seeds point to; aligning it with them all would take longer than composing it.

import { SeedIndex } from "../catalogue/seed-index.ts";
import { rankBySeeds } from "../catalogue/seed-ranking.ts";
import { seedsOf } from "../catalogue/seeds.ts";
import { SegmentBuilder } from "../catalogue/segment.ts";
import { reprise } from "../match/reprise.ts";
import type { Song } from "../music/song.ts";

/** Works that each phrase is aligned with. */
const SHORTLIST = 8;

export const melodiesOf = (song: Song) => ({
  prepared: reprise.prepare(song),
  seeds: seedsOf(song),
});

export type Melodies = ReturnType<typeof melodiesOf>;

export class KnownMelodies {
  readonly #works: readonly Melodies["prepared"][];
  readonly #index: SeedIndex;

  constructor(works: readonly Melodies[]) {
    const builders = [new SegmentBuilder(0)];
    works.forEach(({ seeds }, work) => {
      if (!builders.at(-1)!.hasRoomFor(1, seeds.hashes.length))
        builders.push(new SegmentBuilder(work));
      builders.at(-1)!.add(seeds);
    });
    this.#works = works.map(({ prepared }) => prepared);
    this.#index = new SeedIndex(builders.map((builder) => builder.build()));
  }

  /** How many unrelated works would be as like the phrase as this one is, by chance. */
  expect({ prepared }: Melodies, work: number): number {
    return reprise.score(prepared, this.#works[work]!).chance * this.#works.length;
  }

  /** The work most like the phrase. */
  nearest(phrase: Melodies): { work: number; expect: number } | undefined {
    const shortlist =
      this.#works.length <= SHORTLIST
        ? [...this.#works.keys()]
        : rankBySeeds(this.#index, phrase.seeds, SHORTLIST)[0].map(({ work }) => work);
    return shortlist
      .map((work) => ({ work, expect: this.expect(phrase, work) }))
      .sort((a, b) => a.expect - b.expect)[0];
  }
}
