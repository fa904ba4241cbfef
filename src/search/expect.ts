// How many of the works searched would reach a score by chance. That depends on what they are: a pop
// song stands out among folk tunes, and a folk tune does not. So a sample of them is scored too, and
// the chances that the model gives its works are averaged, and corrected by how they really scored.
import type { Similarity } from "../match/method.ts";
import { chanceOf, logOddsOf, type Tail } from "../match/score/chance.ts";

export const SAMPLE_SIZE = 320;

export interface Sampled {
  readonly fingerprint: number;
  readonly score: number;
  readonly tail: Tail;
}

/** The sample that one collection of all the shards' works would have given. */
function merged(sampled: readonly Sampled[]): Sampled[] {
  const sorted = sampled.toSorted((a, b) => a.fingerprint - b.fingerprint || a.score - b.score);
  const last = sorted[SAMPLE_SIZE - 1]?.fingerprint ?? Infinity;
  return sorted.filter(({ fingerprint }) => fingerprint <= last);
}

/** The model is checked on the works that it gives a chance between these. Rarer ones may be related. */
const CHECKED = { from: 0.03, to: 0.001 };
/** The model counts as much as so many works that bear it out. */
const TRUST = 6;
/** A query that beats the model near the centre beats it by more in the tail. */
const GROWTH = 1.5;

/** How many times as often as the model says the query scores high, by chance, among these works. */
function excessOf(sample: readonly Sampled[]): number {
  const chances = sample.map(({ score, tail }) => chanceOf(logOddsOf(score), tail));
  const unrelated = chances.filter((chance) => chance > CHECKED.to);
  const high = unrelated.filter((chance) => chance <= CHECKED.from).length;
  const expected = (unrelated.length * (CHECKED.from - CHECKED.to)) / (1 - CHECKED.to);
  return ((high + TRUST) / (expected + TRUST)) ** GROWTH;
}

export type Expect = (similarity: Similarity & { byEar?: true }) => number;

/** Without a sample, as for the other methods, every work is taken to be like the one in hand. */
export function expectAmong(searched: number, sampled: readonly Sampled[]): Expect {
  if (!sampled.length) return ({ chance }) => chance * searched;
  const sample = merged(sampled);
  const excess = excessOf(sample);
  return ({ score, chance: own, byEar }) => {
    if (byEar) return own * searched;
    const odds = logOddsOf(score);
    const sum = sample.reduce((total, { tail }) => total + chanceOf(odds, tail), 0);
    const chance = sum / sample.length;
    // In odds, so that the correction leaves a certainty as it is.
    return (searched * excess * chance) / (1 + (excess - 1) * chance);
  };
}
