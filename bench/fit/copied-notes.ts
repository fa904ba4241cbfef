// Fits the chance of notes that are copied as they stand: npx tsx bench/fit/copied-notes.ts DATA_FOLDER
// A sum of terms is first fitted to tell copies from what honest pieces share with a training set. It
// is then scaled so that honest pieces reach each `expect` as often as that says.
import { writeFileSync } from "node:fs";
import { dot, mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom, shuffled } from "../../src/base/random.ts";
import {
  COPY_TERMS,
  SEARCH_TERMS,
  termsOfCopy,
  termsOfSearch,
} from "../../src/match/notes/chance.ts";
import { Layered } from "../../src/match/notes/copies.ts";
import { bestCopy, copiedOf } from "../../src/match/notes/method.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { noteRows, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Piece } from "../../src/music/piece.ts";
import { analyse, drumTrack, type Song, withoutLines } from "../../src/music/song.ts";
import { CollectionBuilder, indexWork } from "../../src/search/in-memory.ts";
import { candidatesFor, holdersOf, sampledOf } from "../../src/search/methods/notes.ts";
import { Scope } from "../../src/search/scope.ts";
import { DISGUISES, outputFrom, pieceOf, TEXTURES, type Texture } from "../accuracy/outputs.ts";
import { inFull, type RealSong, realSongs, type SetName } from "../support/world.ts";
import { type Example, fitSum } from "./logistic.ts";
import { hasKnownRelatives, prepared } from "./rivals.ts";

const random = seededRandom(7);
const songs = await inFull(
  (await realSongs(process.argv[2]!)).filter(
    (song) => song.split === "fit" && hasKnownRelatives(song),
  ),
);
const of = (...sets: SetName[]) =>
  shuffled(
    songs.filter(({ set }) => sets.includes(set)),
    random,
  );
const [bands, folk] = [of("bands", "rwc", "web"), of("folk", "dances")];
/** Each training set, and how many honest pieces are drawn from it. A piece's own family is left out. */
const SETS: [RealSong[], number][] = [
  [of("pop").slice(0, 300), 1000],
  [of("pop"), 1500],
  [of("bands", "rwc"), 1200],
  [bands.slice(0, 300), 800],
  [bands, 1500],
  [of("dances"), 1000],
  [folk.slice(0, 300), 500],
  [folk, 1500],
  [shuffled(songs, random), 1000],
];
/** Two songs with these log odds are versions that no label knows of. */
const RELATED = 16;
const JUDGED = 20;

const songOf = (piece: Piece): Song =>
  withoutLines(drumTrack(piece) ?? analyse(piece, { barlines: "file" }));

function pieceFrom(song: RealSong, texture: Texture, bars: number): Piece | undefined {
  const disguise = random() < 0.5 ? DISGUISES.verbatim! : pick(Object.values(DISGUISES), random);
  return outputFrom(song, texture, disguise, random, bars);
}

/** One piece and then the other, as far as both have parts. */
function joined(first: Piece, second: Piece): Piece {
  const start = 4 * Math.ceil((lastOnset(first) + 1) / 4);
  return pieceOf(
    first.parts.map((part, p) => {
      const later = second.parts[p] ? noteRows(second.parts[p].notes) : [];
      const moved = later.map(([onset, length, pitch]) => [start + onset, length, pitch] as const);
      return { ...part, notes: notesFrom([...noteRows(part.notes), ...moved]) };
    }),
  );
}

const examples: (Example & { kind: string })[] = [];
/** The examples of each honest piece. */
const honest: Example[][] = [];
for (const [works, count] of SETS) {
  const builder = new CollectionBuilder();
  for (const song of works) builder.add(indexWork()({ id: song.name, file: song.name, song }));
  const index = new Scope(builder.build()).indexOf(() => true);
  const layered = new Map<number, Layered>();
  const textures = Object.keys(TEXTURES) as Texture[];

  function copiesIn(piece: Piece, own: (work: RealSong) => boolean) {
    const query = songOf(piece);
    const ours = new Layered(query);
    const found = candidatesFor({ query, index, own: new Set() })
      .filter((work) => !own(works[work]!))
      .slice(0, JUDGED)
      .flatMap((work) => {
        if (!layered.has(work)) layered.set(work, new Layered(works[work]!));
        const copy = bestCopy(ours, layered.get(work)!);
        return copy ? { work: works[work]!, copy, copied: copiedOf(copy, ours) } : [];
      });
    const sample = found.map(({ copied }) => sampledOf(copied));
    return found.map(({ work, copy, copied }) => ({
      work,
      inputs: [...termsOfCopy(copy), ...termsOfSearch(works.length, holdersOf(copied, sample))],
    }));
  }

  for (let n = 0; n < count; n++) {
    const [song, host] = [pick(works, random), pick(works, random)];
    const texture =
      random() < 0.4 || song.piece.parts.length === 1 ? "whole" : pick(textures, random);
    const piece =
      random() < 0.2
        ? song.piece
        : pieceFrom(song, texture, pick([1, 2, 4, 8, 16, 16, 32], random));
    if (!piece) continue;
    const own = copiesIn(piece, ({ family }) => family === song.family)
      .filter(({ work }) => bestOdds(prepared(song), prepared(work)).odds < RELATED)
      .map(({ inputs }) => ({ inputs, label: false, weight: 1, kind: texture }));
    honest.push(own);
    examples.push(...own);
    if (n % 2) continue;
    const around = random() < 0.4 && pieceFrom(host, texture, pick([8, 16], random));
    const copy = pieceFrom(song, texture, pick(around ? [4, 8] : [4, 8, 16, 16], random));
    const found =
      copy &&
      copiesIn(
        around ? joined(copy, around) : copy,
        ({ family }) => !!around && family === host.family,
      );
    const inputs = found?.find(({ work }) => work === song)?.inputs;
    if (inputs)
      examples.push({
        inputs,
        label: true,
        weight: 0.1,
        kind: `${texture}${around ? " within" : ""}`,
      });
  }
}

const weights = fitSum(examples, random);
// The far tail of the honest pieces' best sums is an exponential one.
const best = honest
  .map((own) => Math.max(...own.map(({ inputs }) => dot(inputs, weights))))
  .sort((a, b) => b - a);
const tail = best.slice(0, Math.round(0.015 * best.length));
const scale = mean(tail) - tail.at(-1)!;
const atStrong = best[Math.round(STRONG * best.length)]!;
const fitted = weights.map((weight, i) =>
  i ? weight / scale : (weight - atStrong) / scale - Math.log(STRONG),
);

for (const kind of new Set(examples.map((each) => each.kind))) {
  const named = (label: boolean) =>
    examples
      .filter((each) => each.kind === kind && each.label === label)
      .map(({ inputs }) => dot(inputs, fitted) >= -Math.log(STRONG));
  const accused = named(false).filter(Boolean).length;
  console.log(
    `${kind}: ${(100 * mean(named(true))).toFixed(0)}% of copies are strong, and ${accused} honest pairs`,
  );
}
const names = [...COPY_TERMS, ...SEARCH_TERMS];
writeFileSync(
  new URL("../../src/match/notes/chance.table.json", import.meta.url),
  `${JSON.stringify(Object.fromEntries(names.map((name, i) => [name, Number(fitted[i]!.toFixed(3))])))}\n`,
);
