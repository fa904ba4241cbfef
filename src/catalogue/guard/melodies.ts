// Works' lines, ready for the matcher. A phrase is aligned only with the few works that share its
// rarest figures, since aligning it with them all would take longer than composing it.
import { contourOf, leapTo, paceTo } from "../../match/contour.ts";
import { reprise } from "../../match/reprise.ts";
import type { Strand } from "../../match/strand.ts";
import { scramble } from "../../music/random.ts";
import type { Song } from "../../music/song.ts";

export interface Melodies {
  readonly strands: Strand[];
  /** A hash of each distinct figure. */
  readonly figures: Int32Array;
}

/** Works that each phrase is aligned with. */
const SHORTLIST = 12;
/** A figure is so many intervals, alone or with their rhythm. */
const INTERVALS = { alone: 5, withRhythm: 3 };

export function melodiesOf(song: Song): Melodies {
  const figures = new Set<number>();
  for (const { notes } of song.melody.lines) {
    const contour = contourOf(notes, song.grid);
    for (let last = INTERVALS.withRhythm; last < contour.length; last++) {
      let [alone, withRhythm] = [1, 2];
      for (let back = 0; back < Math.min(INTERVALS.alone, last); back++) {
        const leap = leapTo(contour, last - back);
        alone = scramble(alone + leap + 99);
        if (back >= INTERVALS.withRhythm) continue;
        withRhythm = scramble(withRhythm + leap + 64 * paceTo(contour, last - back) + 999);
      }
      figures.add(alone).add(withRhythm);
    }
  }
  return { strands: reprise.prepare(song), figures: Int32Array.from(figures) };
}

export class KnownMelodies {
  readonly #works: readonly Melodies[];
  readonly #holders = new Map<number, number[]>();

  constructor(works: readonly Melodies[]) {
    this.#works = works;
    works.forEach(({ figures }, work) => {
      for (const figure of figures) {
        if (!this.#holders.get(figure)?.push(work)) this.#holders.set(figure, [work]);
      }
    });
  }

  /** The work most like the phrase, and how many unrelated works would be as like it by chance. */
  nearest({ strands, figures }: Melodies): { work: number; expect: number } | undefined {
    const works = this.#works;
    const votes = new Float64Array(works.length);
    for (const figure of figures) {
      const holders = this.#holders.get(figure) ?? [];
      const rarity = Math.log((works.length + 1) / holders.length) ** 2;
      for (const work of holders) votes[work]! += rarity;
    }
    const least = votes.toSorted().at(-SHORTLIST) ?? 0;
    return [...votes.keys()]
      .filter((work) => votes[work]! >= least)
      .sort((a, b) => votes[b]! - votes[a]!)
      .slice(0, SHORTLIST)
      .map((work) => ({
        work,
        expect: reprise.score(strands, works[work]!.strands).chance * works.length,
      }))
      .sort((a, b) => a.expect - b.expect)[0];
  }
}
