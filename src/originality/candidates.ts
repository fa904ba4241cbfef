// The paper's Algorithms 1 and 2: an inverted index, votes, and the exact J on the top K only.
import { type BarSets, countOf, holdersOf, setAt, sizeOf } from "./bars.ts";
import { NEAREST, NEAREST_FIELDS, noResults, type TrainingSets } from "./nearest.ts";

/** Answers as `BarIndex` does, but can miss the nearest bar. */
export class CandidateIndex {
  readonly #postings: Map<number, number[]>;
  readonly #training: TrainingSets;
  readonly #candidates: number;
  readonly #votes: Int32Array;

  constructor(training: TrainingSets, candidates: number) {
    this.#training = training;
    this.#candidates = candidates;
    this.#votes = new Int32Array(countOf(training));
    this.#postings = holdersOf(training);
  }

  nearest(queries: BarSets, reach: number): Int32Array {
    const results = noResults(countOf(queries));
    for (let q = 0; q < countOf(queries); q++) {
      const result = results.subarray(q * NEAREST_FIELDS, (q + 1) * NEAREST_FIELDS);
      for (let step = 0; step <= 2 * reach; step++) {
        this.#improve(result, setAt(queries, q), step % 2 ? (step + 1) / 2 : -step / 2);
      }
    }
    return results;
  }

  #improve(result: Int32Array, notes: Int32Array, shift: number): void {
    const { counts, motifCounts } = this.#training;
    const votes = this.#votes.fill(0);
    for (const note of notes) {
      const pitch = (note & 127) - shift;
      if (pitch < 0 || pitch > 127) continue;
      for (const bar of this.#postings.get(note - shift) ?? []) votes[bar]!++;
    }
    // The top K are those above a cut-off in votes, then the first of those at it.
    const withVotes = new Int32Array(notes.length + 1);
    for (let bar = 0; bar < votes.length; bar++) withVotes[votes[bar]!]! += counts?.[bar] ?? 1;
    let cutOff = notes.length;
    let places = this.#candidates;
    while (cutOff > 1 && withVotes[cutOff]! < places) places -= withVotes[cutOff--]!;
    for (let bar = 0; bar < votes.length; bar++) {
      const shared = votes[bar]!;
      if (shared < cutOff || (shared === cutOff && places <= 0)) continue;
      if (shared === cutOff) places -= counts?.[bar] ?? 1;
      const union = notes.length + sizeOf(this.#training, bar) - shared;
      const lead = shared * result[NEAREST.union]! - result[NEAREST.shared]! * union;
      if (lead > 0) result.set([shared, union, bar, shift, 0, 0]);
      if (lead < 0) continue;
      result[NEAREST.ties]! += counts?.[bar] ?? 1;
      result[NEAREST.motifTies]! += motifCounts?.[bar] ?? 0;
    }
  }
}
