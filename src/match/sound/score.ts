// Whether one recording is heard in another, and how often unrelated ones agree as well.
import type { Similarity } from "../method.ts";
import { logChance } from "../score/chance-curve.ts";
import table from "./chance.table.json" with { type: "json" };
import { evidenceOf, weigh } from "./evidence.ts";
import { type Overlay, overlaysOf } from "./overlay.ts";
import type { Sound } from "./sound.ts";

/** So many overlays of a pair are grown, and the best of them weighed. */
const TRIED = { grown: 8, weighed: 3 };

export const candidatesOf = (query: Sound, source: Sound): Overlay[] =>
  overlaysOf(query, source, TRIED.grown).slice(0, TRIED.weighed);

/** What the chance of a pair depends on, beside its evidence. */
export const traitsOf = (query: Sound, source: Sound): number[] => [
  1,
  Math.log((query.seconds + 3) / 60),
  Math.log((source.seconds + 3) / 60),
  +(query.all.density === query.kept.density),
  // Two beats from one drum machine have the same strokes.
  Math.max(Math.min(query.percussiveness, source.percussiveness) - 1, 0),
];

export const chanceOf = (query: Sound, source: Sound, overlay: Overlay): number =>
  Math.exp(logChance(table, weigh(evidenceOf(query, source, overlay)), traitsOf(query, source)));

export interface SoundScore extends Similarity {
  /** What agrees best, if anything does. */
  readonly best?: Overlay;
}

/** What more unrelated pairs share is a few stray peaks, in which a listener hears nothing. */
const AUDIBLE = 0.01;
/** Past this chance a match is sure, and only how much agrees says more. */
const SURE = 1e-10;

export function scoreSound(query: Sound, source: Sound): SoundScore {
  let scored: SoundScore = { score: 0, chance: 1 };
  for (const best of candidatesOf(query, source)) {
    const chance = chanceOf(query, source, best);
    const score = Math.log10(chance > SURE ? 1 / chance : Math.max(best.gain, 1) / SURE);
    if (chance <= AUDIBLE && score > scored.score) scored = { score, chance, best };
  }
  return scored;
}
