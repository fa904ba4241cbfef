// Which lines of two songs to align, in which key and at which speed.

import type { EncodedLine, SurveyedLine } from "../prepare/encode.ts";
import { aligner, type Overlay } from "./aligner.ts";
import { partnersOf } from "./partners.ts";
import { speedCost } from "./speed.ts";

/** Equal, double and half note values. */
const SPEEDS = [0, 4, -4];
/** The share of borrowings expected in the melody, where a song has other lines too. */
const MELODY_SHARE = 0.7;
/** A riff that is taken from a bass mostly stays in the bass. */
const BASSES_SHARE = 0.1;

export interface Candidate extends Overlay {
  /** What the survey found, less what chance finds in encoded lines of this size, in nats. */
  readonly surveyScore: number;
}

export interface Pairing<Line = EncodedLine> {
  readonly query: Line;
  readonly source: Line;
  /** This pair's part of the search; the parts of all pairs add up to about 1. */
  readonly share: number;
  /** The best first. */
  readonly candidates: Candidate[];
}

function sharesOf(all: readonly SurveyedLine[]): (encoded: SurveyedLine) => number {
  const melodic = all.filter(({ line }) => line === 0).length;
  if (melodic === all.length || melodic === 0) return () => 1 / all.length;
  return ({ line }) =>
    line === 0 ? MELODY_SHARE / melodic : (1 - MELODY_SHARE) / (all.length - melodic);
}

/** Surveys each encoded line against its partners, and keeps `most` candidates for each pair. */
export function pairings<Line extends SurveyedLine>(
  queries: readonly Line[],
  sources: readonly Line[],
  most: number,
): Pairing<Line>[] {
  const found: Pairing<Line>[] = [];
  const [ourShare, theirShare] = [sharesOf(queries), sharesOf(sources)];
  for (const [query, source] of partnersOf(queries, sources)) {
    const share =
      query.isBass && source.isBass ? BASSES_SHARE : ourShare(query) * theirShare(source);
    const chance = Math.log((query.novelty * source.novelty) / share);
    const candidates: Candidate[] = [];
    for (const speed of SPEEDS) {
      const cost = chance + speedCost(speed) / 2;
      aligner().survey(query, source, speed, (shift, nats) => {
        const surveyScore = nats - cost;
        let at = candidates.length;
        while (at > 0 && candidates[at - 1]!.surveyScore < surveyScore) at--;
        if (at === most) return;
        candidates.splice(at, 0, { shift, speed, surveyScore });
        if (candidates.length > most) candidates.pop();
      });
    }
    found.push({ query, source, share, candidates });
  }
  return found.sort((a, b) => b.candidates[0]!.surveyScore - a.candidates[0]!.surveyScore);
}

/** Overlays aligned for one pair of encoded lines. */
const CANDIDATES = 4;
/** A candidate this many nats behind the best is not worth aligning. */
const BEHIND = 5;

/** The pairs worth aligning: the most promising, and the best pairs of melodies and of basses. */
export function shortlist(
  queries: readonly EncodedLine[],
  sources: readonly EncodedLine[],
): Pairing[] {
  const all = pairings(queries, sources, CANDIDATES);
  const melodies = all.find(({ query, source }) => query.line === 0 && source.line === 0);
  const basses = all.find(({ query, source }) => query.isBass && source.isBass);
  const floor = (all[0]?.candidates[0]?.surveyScore ?? 0) - BEHIND;
  return all
    .filter(
      (pairing, rank) =>
        pairing === melodies ||
        pairing === basses ||
        (rank < 3 && pairing.candidates[0]!.surveyScore > floor),
    )
    .map((pairing) => {
      // In a large table an alignment is dear, and a passage that matters is among the first candidates.
      const isLarge = pairing.query.length * pairing.source.length > 30_000;
      const least =
        pairing === melodies || pairing === basses
          ? pairing.candidates[0]!.surveyScore - BEHIND
          : floor;
      return {
        ...pairing,
        candidates: pairing.candidates
          .filter(({ surveyScore }) => surveyScore > least)
          .slice(0, isLarge ? 2 : CANDIDATES),
      };
    });
}
