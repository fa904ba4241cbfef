// What the matcher is fitted to do: each related pair should outrank the unrelated ones of its case,
// and both should fall on their side of one threshold, which makes odds comparable from query to query.
import { mean } from "../../src/base/arithmetic.ts";
import { pick, type Random } from "../../src/base/random.ts";
import { shortlist } from "../../src/match/align/prefilter.ts";
import { inOrder } from "../../src/match/reprise.ts";
import { examine, type Features } from "../../src/match/score/odds.ts";
import { type Labelled, melodyAlone, rowsOf, withMelody } from "../accuracy/melodies.ts";
import type { RealSong } from "../support/world.ts";
import { casesFrom } from "./cases.ts";
import { sigmoid } from "./logistic.ts";
import { hasKnownRelatives, nearestBySeeds, prepared } from "./rivals.ts";

/** A case's source is sought among so many works of its own kind, and this share of all the music. */
const SOUGHT_AMONG = { ownKind: 1000, shareOfAll: 0.7 };
/** So many of those are examined: the nearest by their seeds, and others at random. */
const EXAMINED = { nearest: 30, ownKind: 35, others: 15 };

export interface Examined {
  readonly kind: string;
  readonly related: Features[];
  readonly unrelated: { readonly features: Features; readonly standsFor: number }[];
  /** The query against its own rhythm with another song's pitches, which is no borrowed melody. */
  readonly sameRhythm: Features;
}

export function examineCases(songs: readonly RealSong[], each: number, random: Random): Examined[] {
  const world = songs.filter(hasKnownRelatives).map(melodyAlone);
  const nearest = nearestBySeeds(world);
  return casesFrom(songs, each, random).map(({ kind, query, related, among }) => {
    const lines = prepared(query, { keep: false });
    const featuresOf = (song: Labelled, keep = true) => {
      const pairing = shortlist(...inOrder(lines, prepared(song, { keep })))[0]!;
      return examine(pairing.query, pairing.source, pairing.candidates);
    };
    const kin = new Set([query, ...related].map(({ family }) => family));
    const near = nearest(query, EXAMINED.nearest);
    const drawn = (pool: Labelled[], count: number) =>
      Array.from({ length: count }, () => pick(pool, random)).filter(
        (song) => !near.includes(song),
      );
    const rivals = (works: Labelled[], standsFor: number) =>
      works
        .filter(({ family }) => !kin.has(family))
        .map((song) => ({ features: featuresOf(song), standsFor }));
    const pitches = rowsOf(pick(among, random)).map(([, , pitch]) => pitch);
    const repitched = rowsOf(query).map(
      ([onset, length], i) => [onset, length, pitches[i % pitches.length]!] as const,
    );
    return {
      kind,
      sameRhythm: featuresOf(withMelody(query, repitched), false),
      related: related.map((song) => featuresOf(song)),
      unrelated: [
        ...rivals(near, 1),
        ...rivals(drawn(among, EXAMINED.ownKind), SOUGHT_AMONG.ownKind / EXAMINED.ownKind),
        ...rivals(
          drawn(world, EXAMINED.others),
          (SOUGHT_AMONG.shareOfAll * world.length) / EXAMINED.others,
        ),
      ],
    };
  });
}

/** Some pairs labelled related share nothing that can be heard; they must not steer the fit. */
const HOPELESS = 0.001;
/** Nor must a rival with these odds, which is a relative without a label. */
const UNLABELLED = 16;
/** The log odds that should part related from unrelated pairs, and how much that counts beside ranking. */
export const THRESHOLD = { odds: 7, weight: 0.3 };

export type OddsOf = (features: Features) => number;

/** Calls `add` with the slope of one case's loss in the log odds of each pair that bears on it. */
export function slopesOf(
  { related, unrelated }: Examined,
  oddsOf: OddsOf,
  add: (features: Features, slope: number) => void,
): void {
  const rivals = unrelated
    .map((rival) => ({ ...rival, odds: oddsOf(rival.features) }))
    .filter(({ odds }) => odds < UNLABELLED);
  const crowd = rivals.reduce((sum, { odds, standsFor }) => sum + standsFor * Math.exp(odds), 1e-9);
  const works = rivals.reduce((sum, { standsFor }) => sum + standsFor, 0);
  const loss = (margin: number) =>
    (sigmoid(margin) * sigmoid(-margin)) / (sigmoid(margin) + HOPELESS) / related.length;
  let pressure = 0;
  for (const features of related) {
    const odds = oddsOf(features);
    if (odds === -Infinity) continue;
    const ranking = loss(odds - Math.log(crowd));
    pressure += ranking;
    add(features, -ranking - THRESHOLD.weight * loss(odds - THRESHOLD.odds));
  }
  for (const { features, odds, standsFor } of rivals) {
    const pastThreshold = (Math.exp(THRESHOLD.odds) / works) * sigmoid(odds - THRESHOLD.odds);
    add(
      features,
      standsFor * ((pressure * Math.exp(odds)) / crowd + THRESHOLD.weight * pastThreshold),
    );
  }
}

/** The mean reciprocal rank of each kind of case. */
export function summaryOf(cases: readonly Examined[], oddsOf: OddsOf): string {
  const rankOf = (odds: number, { unrelated }: Examined) =>
    unrelated.reduce(
      (rank, rival) => rank + (oddsOf(rival.features) >= odds ? rival.standsFor : 0),
      1,
    );
  const ofKind = (kind: string) =>
    cases
      .filter((each) => each.kind === kind)
      .flatMap((each) => each.related.map((pair) => 1 / rankOf(oddsOf(pair), each)));
  return [...new Set(cases.map(({ kind }) => kind))]
    .map((kind) => `${kind} ${mean(ofKind(kind)).toFixed(2)}`)
    .join(", ");
}

export const isLeftOut = (_: unknown, i: number): boolean => i % 7 === 0;
