// Which lines of two songs to align, in which key and at which speed.
import { aligner, type Overlay } from "./aligner.ts";
import { partnersOf } from "./partners.ts";
import { speedCost } from "./paths.ts";
import type { Strand } from "./strand.ts";

/** Equal, double and half note values. */
const SPEEDS = [0, 4, -4];
/** The share of borrowings expected in the melody, where a song has other lines too. */
const MELODY_SHARE = 0.7;

export interface Lead extends Overlay {
  /** What the survey found, less what chance finds in strands of this size, in nats. */
  readonly promise: number;
}

export interface Pairing {
  readonly query: Strand;
  readonly source: Strand;
  /** This pair's part of the search; the parts of all pairs add up to 1. */
  readonly share: number;
  /** The best first. */
  readonly leads: Lead[];
}

function sharesOf(all: readonly Strand[]): (strand: Strand) => number {
  const melodic = all.filter(({ line }) => line === 0).length;
  if (melodic === all.length || melodic === 0) return () => 1 / all.length;
  return ({ line }) =>
    line === 0 ? MELODY_SHARE / melodic : (1 - MELODY_SHARE) / (all.length - melodic);
}

/** Surveys each strand against its partners, and keeps `most` leads for each pair. */
export function pairings(
  queries: readonly Strand[],
  sources: readonly Strand[],
  most: number,
): Pairing[] {
  const found: Pairing[] = [];
  const [ourShare, theirShare] = [sharesOf(queries), sharesOf(sources)];
  for (const [q, partners] of partnersOf(queries, sources).entries()) {
    const query = queries[q]!;
    for (const source of partners) {
      const share = ourShare(query) * theirShare(source);
      const chance = Math.log((query.novelty * source.novelty) / share);
      const leads: Lead[] = [];
      for (const speed of SPEEDS) {
        const cost = chance + speedCost(speed) / 2;
        aligner().survey(query, source, speed, (shift, nats) => {
          const promise = nats - cost;
          let at = leads.length;
          while (at > 0 && leads[at - 1]!.promise < promise) at--;
          if (at === most) return;
          leads.splice(at, 0, { shift, speed, promise });
          if (leads.length > most) leads.pop();
        });
      }
      found.push({ query, source, share, leads });
    }
  }
  return found.sort((a, b) => b.leads[0]!.promise - a.leads[0]!.promise);
}

/** Overlays aligned for one pair of strands. */
const LEADS = 4;
/** A lead this many nats behind the best is not worth aligning. */
const BEHIND = 5;

/** The pairs worth aligning: the most promising, and the best pair of melodies. */
export function shortlist(queries: readonly Strand[], sources: readonly Strand[]): Pairing[] {
  const all = pairings(queries, sources, LEADS);
  const melodies = all.find(({ query, source }) => query.line === 0 && source.line === 0);
  const floor = (all[0]?.leads[0]?.promise ?? 0) - BEHIND;
  return all
    .filter(
      (pairing, rank) => pairing === melodies || (rank < 3 && pairing.leads[0]!.promise > floor),
    )
    .map((pairing) => {
      // In a large table an alignment is dear, and a passage that matters is among the first leads.
      const isLarge = pairing.query.length * pairing.source.length > 30_000;
      const least = pairing === melodies ? pairing.leads[0]!.promise - BEHIND : floor;
      return {
        ...pairing,
        leads: pairing.leads.filter(({ promise }) => promise > least).slice(0, isLarge ? 2 : LEADS),
      };
    });
}
