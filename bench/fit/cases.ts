// Related pairs to fit the matcher on, each with the kind of music that its source lies among.
// None comes from a song that the matcher is measured on.

import { pick, type Random, shuffled } from "../../src/base/random.ts";
import { noteRows } from "../../src/music/notes.ts";
import { type Labelled, melodyAlone, rowsOf, withMelody } from "../accuracy/melodies.ts";
import { clip, type Disguise, openingOf, plant, resung, vary } from "../accuracy/plant.ts";
import type { RealSong, SetName } from "../support/world.ts";
import { randomWalks } from "./random-walks.ts";

export interface Case {
  readonly kind: string;
  readonly query: Labelled;
  readonly related: Labelled[];
  readonly among: Labelled[];
}

function familiesIn(songs: readonly Labelled[]): Labelled[][] {
  const members = new Map<string, Labelled[]>();
  for (const song of songs) members.set(song.family, [...(members.get(song.family) ?? []), song]);
  return [...members.values()].filter(({ length }) => length > 1);
}

/** `each` scales how many there are of every kind. */
export function casesFrom(songs: readonly RealSong[], each: number, random: Random): Case[] {
  const of = (...sets: SetName[]) =>
    songs.filter(({ set, melody }) => sets.includes(set) && melody.tuneful).map(melodyAlone);
  const [sheets, vocals, bands] = [of("sheets"), of("vocals"), of("web", "bands", "rwc")];
  const pop = [...of("pop"), ...vocals, ...vocals];
  const families = familiesIn(of("folk"));
  const folk = families.flat();
  const bars = (...choices: number[]) => pick(choices, random);
  const cases: Case[] = [];
  const add = (kind: string, query: Labelled, related: Labelled[], among: Labelled[]) =>
    cases.push({ kind, query, related, among });
  const repeat = (times: number, make: (n: number) => void) => {
    for (let n = 0; n < times * each; n++) make(n);
  };

  // Large families, passed on by ear, hold the distant variants that are worth learning from.
  const isSung = ({ piece }: Labelled) => piece.syllables.length > 0;
  const tickets = families.flatMap((family) =>
    family.slice(1, isSung(family[0]!) ? 16 : 2).map(() => family),
  );
  const variants = (count: number) =>
    shuffled(pick(tickets, random), random).slice(0, count) as [Labelled, ...Labelled[]];
  const [sung, played] = [folk.filter(isSung), folk.filter((song) => !isSung(song))];
  repeat(3, () => {
    const [query, ...related] = variants(4);
    add("variant", query, related, isSung(query) ? sung : played);
  });
  repeat(1, () => {
    const [variant, ...related] = variants(3);
    const planted = plant(
      variant,
      pick(folk, random),
      { bars: bars(4, 6, 8), varied: 0, slowed: 0 },
      random,
    );
    if (planted) add("variant passage", planted.song, related, folk);
    add("variant clip", clip(variant, bars(4, 6, 8), random), related, folk);
  });
  const folkClips = sung.map((song) => openingOf(song, bars(6, 8, 12)));
  repeat(1.5, () => {
    const [query, ...related] = variants(3).map((song) => openingOf(song, bars(4, 6, 8, 12)));
    add("variant openings", query!, related, folkClips);
  });

  const tuneful = [...pop, ...sheets, ...sheets, ...sheets, ...vocals];
  const clips = [...tuneful, ...tuneful].map((song) => clip(song, bars(4, 8, 8, 12, 16), random));
  const disguises: [string, Labelled[], Disguise][] = [
    ["4 bars", pop, { bars: 4, varied: 0.25, slowed: 0.25 }],
    ["8 bars", pop, { bars: 8, varied: 0.45, slowed: 0.25 }],
    ["2 bars", pop, { bars: 2, varied: 0, slowed: 0 }],
    ["4 exact bars", pop, { bars: 4, varied: 0, slowed: 0 }],
    ["4 bars of a band", bands, { bars: 4, varied: 0.15, slowed: 0.1 }],
    ["minor", [...pop, ...sheets], { bars: 6, varied: 0.1, slowed: 0, minor: true }],
    ["4 bars of a standard", sheets, { bars: 4, varied: 0.15, slowed: 0.25 }],
    ["8 bars of a walk", randomWalks(songs[0]!, random), { bars: 8, varied: 0.1, slowed: 0 }],
    ["4 exact bars of a vocal", [...vocals, ...sheets], { bars: 4, varied: 0, slowed: 0 }],
    ["clips", clips, { bars: 4, varied: 0.5, slowed: 0.1 }],
  ];
  for (const [kind, pool, disguise] of disguises) {
    repeat(0.5, () => {
      const [source, host] = [pick(pool, random), pick(pool, random)];
      const planted = source.family !== host.family && plant(source, host, disguise, random);
      if (planted) add(kind, planted.song, [source], pool);
    });
  }
  repeat(0.5, () => {
    const source = pick(clips, random);
    add(
      "loose clips",
      withMelody(source, vary(vary(rowsOf(source), 0.6, random), 0.6, random)),
      [source],
      clips,
    );
  });
  repeat(1.5, (n) => {
    const source = pick(clips, random);
    const part = n % 2 ? source : openingOf(source, bars(2, 4, 4));
    const rows = resung(resung(rowsOf(part), 0.5, random), 0.5 * random(), random);
    // What follows a borrowed opening is the borrower's own.
    const other = pick(clips, random);
    const own = rowsOf(other);
    const later = Math.ceil((rows.at(-1)![0] + 1 - own[0]![0]) / 4) * 4;
    const lift = rows.at(-1)![2] - own[0]![2];
    const rest =
      n % 2
        ? []
        : own.map(([onset, length, pitch]) => [onset + later, length, pitch + lift] as const);
    add("resung clips", withMelody(source, [...rows, ...rest]), [source], clips);
  });
  repeat(1, (n) => {
    const song = pick(pop, random);
    const hook = clip(song, bars(2, 4), random);
    add("hook", withMelody(hook, vary(rowsOf(hook), n % 2 ? 0.25 : 0, random)), [song], pop);
  });
  // Basses and riffs, among which stock figures are the rivals.
  const backings = songs
    .filter(({ set }) => ["web", "bands", "rwc"].includes(set))
    .flatMap((song) =>
      song.melody.lines.slice(1).map(({ notes }) => withMelody(song, noteRows(notes))),
    );
  repeat(1, (n) => {
    const [source, host] = [pick(backings, random), pick(backings, random)];
    const disguise = { bars: bars(4, 8), varied: n % 2 ? 0.2 : 0, slowed: 0 };
    const planted = source.family !== host.family && plant(source, host, disguise, random);
    if (planted) add("riff", planted.song, [source], backings);
  });
  // Two people's transcriptions of one song differ as a borrower's version might.
  const versions = familiesIn([...vocals, ...bands]);
  repeat(1.5, () => {
    const [one, other] = shuffled(pick(versions, random), random);
    add("other transcription", clip(one!, bars(4, 4, 8), random), [other!], bands);
  });
  // Two stretches of one song are the nearest thing in pop to a loose borrowing: motifs in common.
  repeat(4, () => {
    const song = pick(tuneful, random);
    const [a, b] = [0, 1].map(() => clip(song, bars(4, 8, 8, 12, 16), random)) as [
      Labelled,
      Labelled,
    ];
    const times = new Set(rowsOf(a).map(([onset]) => onset));
    if (!rowsOf(b).some(([onset]) => times.has(onset))) add("one song", a, [b], clips);
  });
  return cases;
}
