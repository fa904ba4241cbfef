// Related and unrelated pairs to fit the matcher on. None comes from a set that it is measured on.

import { pick, type Random, shuffled } from "../../src/base/random.ts";
import { barAt } from "../../src/music/grid.ts";
import {
  type Labelled,
  melodiesOf,
  rootOf,
  rowsOf,
  songsOf,
  withMelody,
} from "../accuracy/melodies.ts";
import { type Disguise, plant, someBars, vary } from "../accuracy/plant.ts";

export interface Case {
  readonly kind: string;
  readonly query: Labelled;
  readonly related: Labelled[];
  readonly unrelated: Labelled[];
}

export interface Pools {
  readonly pop: Labelled[];
  readonly sheets: Labelled[];
  readonly folk: Labelled[];
}

export async function fittingPools(data: string): Promise<Pools> {
  return {
    pop: await melodiesOf(data, "pop909", "fit"),
    sheets: await melodiesOf(data, "lead-sheets", "fit"),
    folk: await songsOf(data, "folk", "fit"),
  };
}

/** Some bars of a melody as a song of their own. */
export function clip(song: Labelled, bars: number, random: Random): Labelled {
  const passage = someBars(song, bars, random);
  return passage ? withMelody(song, passage.inside) : song;
}

const opening = (song: Labelled, bars: number): Labelled =>
  withMelody(
    song,
    rowsOf(song).filter(([onset], i) => i < 8 || barAt(song.grid, onset) <= bars),
  );

export function casesFrom(
  { pop, sheets, folk }: Pools,
  each: number,
  others: number,
  random: Random,
): Case[] {
  const cases: Case[] = [];
  const add = (
    kind: string,
    query: Labelled,
    related: Labelled[],
    pool: Labelled[],
    count = others,
  ) => {
    const kin = [query, ...related].map(({ family }) => rootOf(family));
    // A catalogue mixes excerpts and whole songs, so some of the latter always compete.
    const unrelated = Array.from({ length: count }, (_, n) => pick(n % 12 ? pool : pop, random));
    cases.push({
      kind,
      query,
      related,
      unrelated: unrelated.filter(({ family }) => !kin.includes(rootOf(family))),
    });
  };

  const members = new Map<string, Labelled[]>();
  for (const song of folk) members.set(song.family, [...(members.get(song.family) ?? []), song]);
  // Large families, passed on by ear, hold the distant variants that are worth learning from.
  const families = [...members.values()].filter(({ length }) => length > 1);
  const isSung = ({ piece }: Labelled) => piece.syllables.length > 0;
  const tickets = families.flatMap((family) =>
    family.slice(1, isSung(family[0]!) ? 16 : 2).map(() => family),
  );
  const [sung, played] = [folk.filter(isSung), folk.filter((song) => !isSung(song))];
  for (let n = 0; n < 3 * each; n++) {
    const [query, ...related] = shuffled(pick(tickets, random), random).slice(0, 4);
    add("variant", query!, related, isSung(query!) ? sung : played);
  }
  for (let n = 0; n < each; n++) {
    const [variant, ...related] = shuffled(pick(tickets, random), random).slice(0, 3);
    const planted = plant(
      variant!,
      pick(folk, random),
      { bars: pick([4, 6, 8], random), varied: 0, slowed: 0 },
      random,
    );
    if (planted) add("variant passage", planted.song, related, folk);
    add("variant clip", clip(variant!, pick([4, 6, 8], random), random), related, folk);
  }

  const clips = [...pop, ...sheets, ...sheets, ...sheets].map((song) =>
    clip(song, pick([8, 8, 12, 16], random), random),
  );
  const folkClips = sung.map((song) => opening(song, pick([6, 8, 12], random)));
  for (let n = 0; n < each; n++) {
    const [query, ...related] = shuffled(pick(tickets, random), random)
      .slice(0, 3)
      .map((song) => opening(song, pick([6, 8, 12], random)));
    add("variant openings", query!, related, n % 2 ? folkClips : clips);
  }

  const disguises: [string, Labelled[], Disguise][] = [
    ["4 bars", pop, { bars: 4, varied: 0.25, slowed: 0.25 }],
    ["8 bars", pop, { bars: 8, varied: 0.45, slowed: 0.25 }],
    ["2 bars", pop, { bars: 2, varied: 0, slowed: 0 }],
    ["minor", [...pop, ...sheets], { bars: 6, varied: 0.1, slowed: 0, minor: true }],
    ["4 bars of a standard", sheets, { bars: 4, varied: 0.15, slowed: 0.25 }],
    ["clips", clips, { bars: 4, varied: 0.5, slowed: 0.1 }],
  ];
  for (const [kind, pool, disguise] of disguises) {
    for (let n = 0; n < each / 2; n++) {
      const [source, host] = [pick(pool, random), pick(pool, random)];
      const planted = source.family !== host.family && plant(source, host, disguise, random);
      if (planted) add(kind, planted.song, [source], pool, pool === clips ? others : others / 2);
    }
  }
  for (let n = 0; n < each; n++) {
    const source = pick(clips, random);
    add(
      "loose clips",
      withMelody(source, vary(vary(rowsOf(source), 0.6, random), 0.6, random)),
      [source],
      clips,
    );
  }
  for (let n = 0; n < each / 2; n++) {
    const song = pick(pop, random);
    const hook = clip(song, pick([2, 4], random), random);
    add(
      "hook",
      withMelody(hook, vary(rowsOf(hook), 0.25, random)),
      [song],
      n % 2 ? pop : clips,
      others / 2,
    );
  }
  // Two stretches of one song are the nearest thing in pop to a loose borrowing: motifs in common.
  for (let n = 0; n < 4 * each; n++) {
    const song = pick(n % 2 ? pop : sheets, random);
    const [a, b] = [0, 1].map(() => clip(song, pick([4, 8, 8, 12, 16], random), random)) as [
      Labelled,
      Labelled,
    ];
    const times = new Set(rowsOf(a).map(([onset]) => onset));
    if (!rowsOf(b).some(([onset]) => times.has(onset))) add("one song", a, [b], clips);
  }
  return cases;
}
