// Whether some notes of one part are a copied passage, by the rule of an audit.
import { countUpTo } from "../base/arithmetic.ts";
import { EARLY } from "../music/grid.ts";
import { type Note, notesFrom } from "../music/notes.ts";
import { PassageIndex } from "../originality/passages/find.ts";
import { type Sighting, sightingOf } from "../originality/passages/place.ts";
import { addSightings, copyIn, type Sightings } from "../originality/passages/rarity.ts";
import { type LayerSequence, sequenceOf } from "../originality/passages/sequence.ts";
import type { Located } from "./any-barring.ts";

export interface Layered {
  readonly layers: readonly LayerSequence[];
  readonly downbeats: Float64Array;
}

export class KnownPassages {
  readonly #works: readonly Layered[];
  readonly #index: PassageIndex;

  constructor(works: readonly Layered[]) {
    this.#works = works;
    this.#index = new PassageIndex(
      works.map(({ layers }) => layers),
      "source",
    );
  }

  /** Its `similarity` is the share of the notes that lie in the passage. */
  locate(notes: readonly Note[]): Located | undefined {
    const query = { ...sequenceOf([{ notes: notesFrom(notes) }]), layer: 0, drums: false };
    const sightings: Sightings<Sighting & { work: number }> = { evidence: [] };
    for (const [work, shared] of this.#index.sharedWith([query])) {
      const best = { ...sightingOf(shared, query.pitch.length), work };
      addSightings(sightings, { best, evidence: [best.evidence] });
    }
    const copy = copyIn(sightings, this.#works.length);
    if (!copy) return undefined;
    const { work, source, semitones, share } = copy;
    const bar = countUpTo(this.#works[work]!.downbeats, source.first + EARLY);
    return { work, bar, semitones, similarity: share };
  }
}
