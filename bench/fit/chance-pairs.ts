// Unrelated pairs of every kind of music, with their odds. Each query meets the works that its seeds
// point to, and a sample that stands for all the others, so the far tail is that of every pair.
import { groupBy } from "../../src/base/group.ts";
import { pick, type Random, shuffled } from "../../src/base/random.ts";
import { traitsOf } from "../../src/match/prepare/traits.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { noteRows } from "../../src/music/notes.ts";
import { melodyAlone, withMelody } from "../accuracy/melodies.ts";
import { clip, openingOf } from "../accuracy/plant.ts";
import type { RealSong, SetName } from "../support/world.ts";
import { randomWalks } from "./random-walks.ts";
import { nearestBySeeds, prepared } from "./rivals.ts";
import { betweenTunes, stockLines } from "./stock-lines.ts";

/** For each kind of work: the nearest by their seeds, so many for each of its works, and others at random. */
const EXAMINED = { nearest: 0.01, leastNearest: 10, others: 14 };
/** Pairs of two styles seldom score high, and most large collections are full of short tunes. */
const OTHERS_ACROSS_STYLES = 100;
/**
 * Log odds past this are those of a version or a quotation that no label knows of.
 * Dance tunes with more are mostly one tune, as their titles show. Scholars have sorted the folk
 * tunes, and tunes of different families do share whole phrases.
 */
const RELATED: Partial<Record<SetName, number>> = { folk: 70, dances: 14 };
const RELATED_ELSEWHERE = 18;
/** A made-up figure with more is too particular to be stock. */
const RIFF = 11;

/** The made-up styles count as so many kinds of music: one for each way of drawing their rhythms. */
const STYLE_KINDS = 3;

export interface Pair {
  readonly ours: number[];
  readonly theirs: number[];
  readonly odds: number;
  /** The share of its kind of work that it stands for. */
  readonly weight: number;
  /** A number for the two kinds of music. */
  readonly kinds: number;
}

/** Each kind of work; and each kind of query, with how many are drawn and the works that they meet. */
function kindsOf(songs: readonly RealSong[], random: Random) {
  const of = (...sets: SetName[]) => songs.filter(({ set }) => sets.includes(set));
  const cut = (whole: RealSong[], ...bars: number[]) =>
    whole.map((song, i) => ({
      ...song,
      ...(i % 4 ? clip(song, pick(bars, random), random) : openingOf(song, pick(bars, random))),
    }));
  const alone = (whole: RealSong[]) => whole.map((song) => ({ ...song, ...melodyAlone(song) }));
  const [sung, bands] = [of("pop", "vocals", "sheets"), of("web", "bands", "rwc")];
  const [folk, dances] = [of("folk"), of("dances")];
  const backings = shuffled(bands, random)
    .slice(0, 400)
    .flatMap((song) =>
      song.melody.lines
        .slice(1, 3)
        .map(({ notes }) => ({ ...song, ...withMelody(song, noteRows(notes)) })),
    );
  const excerpts = cut([...sung, ...sung, ...bands], 4, 8, 8, 12, 16);
  const [walks, stock] = [randomWalks(sung[0]!, random), stockLines(sung[0]!, random)];
  const made = [walks, stock, betweenTunes(stock, excerpts, random)] as const;
  const real = [folk, dances, [...of("pop"), ...alone(sung)], bands, excerpts];
  const plain = [...cut(backings, 4, 8, 16), ...backings.slice(0, 200)];
  const short = [...sung, ...sung, ...bands, ...shuffled(folk, random).slice(0, 1000)];
  const queries: [RealSong[], number, RealSong[][]][] = [
    [cut(short, 1, 2, 2, 4, 4, 4), 1100, real],
    [cut([...sung, ...sung, ...sung, ...bands, ...dances], 4, 8, 8, 12, 16), 1400, real],
    [folk, 500, real],
    [folk, 3000, [folk]],
    [dances, 150, real],
    [dances, 600, [dances]],
    [alone([...sung, ...shuffled(bands, random).slice(0, 500)]), 600, real],
    [[...of("pop"), ...bands], 400, real],
    [plain, 300, [plain, bands, excerpts]],
    ...made.flatMap((each): typeof queries => [
      [each, 700, [each]],
      [each, 100, [...real, plain]],
    ]),
  ];
  // One generator's tunes are more alike than those of two.
  const styles = [...groupBy(walks, ({ name }) => name.split(" ")[1]).values()];
  return { queries, made, styles };
}

export function examinePairs(songs: readonly RealSong[], random: Random): Pair[] {
  const { queries, made, styles } = kindsOf(songs, random);
  const pools = new Map(
    [...new Set(queries.flatMap(([, , pools]) => pools))].map((works) => [
      works,
      {
        nearest: nearestBySeeds(works),
        traits: new Map(works.map((work) => [work, traitsOf(prepared(work))])),
      },
    ]),
  );
  const pairs: Pair[] = [];
  for (const [q, [kind, count, met]] of queries.entries()) {
    for (const query of shuffled(kind, random).slice(0, count)) {
      const lines = prepared(query, { keep: false });
      const ours = traitsOf(lines);
      for (const [w, works] of met.entries()) {
        const { nearest, traits } = pools.get(works)!;
        const near = nearest(
          query,
          Math.max(EXAMINED.nearest * works.length, EXAMINED.leastNearest),
        );
        const isAcross = works[0]!.set === "folk" && query.set !== "folk";
        const drawn = isAcross ? OTHERS_ACROSS_STYLES : EXAMINED.others;
        const others = Array.from({ length: drawn }, () => pick(works, random));
        for (const [k, work] of [...near, ...others].entries()) {
          if (work.family === query.family || (k >= near.length && near.includes(work))) continue;
          const { odds } = bestOdds(lines, prepared(work));
          const most = (query.set === work.set && RELATED[work.set]) || RELATED_ELSEWHERE;
          if (works !== made[0] && odds > (made.includes(works) ? RIFF : most)) continue;
          const weight = 1 / (k < near.length ? works.length : drawn);
          pairs.push({ ours, theirs: traits.get(work)!, odds, weight, kinds: 100 * q + w });
        }
      }
    }
  }
  for (const [style, tunes] of styles.entries()) {
    for (const [i, lines] of tunes.map((tune) => prepared(tune)).entries()) {
      for (const other of tunes.slice(0, i).map((tune) => prepared(tune))) {
        const { odds } = bestOdds(lines, other);
        const kinds = -1 - (style % STYLE_KINDS);
        pairs.push({ ours: traitsOf(lines), theirs: traitsOf(other), odds, weight: 1, kinds });
      }
    }
  }
  return pairs.filter(({ ours, theirs }) => ours.length && theirs.length);
}
