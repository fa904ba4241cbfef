// What pieces share note for note with a training set of real music: honest pieces, and copies.
import { pick, type Random, shuffled } from "../../src/base/random.ts";
import { copySeedsOf } from "../../src/catalogue/note-seeds.ts";
import { SeedIndex } from "../../src/catalogue/seed-index.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { SegmentBuilder } from "../../src/catalogue/segment.ts";
import { type Copy, Layered } from "../../src/match/notes/copies.ts";
import { bestCopy, copiedOf } from "../../src/match/notes/method.ts";
import { bestOdds } from "../../src/match/reprise.ts";
import { noteRows, notesFrom } from "../../src/music/notes.ts";
import { lastOnset, type Piece } from "../../src/music/piece.ts";
import { analyse, drumTrack, type Song, withoutLines } from "../../src/music/song.ts";
import { candidatesFor, holdersOf, sampledOf } from "../../src/search/methods/notes.ts";
import { DISGUISES, outputFrom, pieceOf, TEXTURES, type Texture } from "../accuracy/outputs.ts";
import type { RealSong, SetName } from "../support/world.ts";
import { prepared } from "./rivals.ts";
import { stockFigure } from "./stock-figures.ts";

/** One piece's search. A copy's has its source alone, if that was found. */
export interface Searched {
  readonly kind: string;
  readonly isCopy: boolean;
  readonly works: number;
  readonly found: {
    readonly copy: Copy;
    readonly holders: number;
    /** An unrelated work holds about as much of this copy. */
    readonly isCommon?: boolean;
  }[];
}

/** Each training set's songs, its most works, and how many honest pieces are drawn from it. */
const SETS: [SetName[], works: number, pieces: number][] = [
  [["pop"], 300, 1800],
  [["pop"], Infinity, 2700],
  [["bands", "rwc"], Infinity, 2700],
  [["bands", "rwc", "web"], 300, 1800],
  [["bands", "rwc", "web"], Infinity, 3600],
  [["dances"], Infinity, 2400],
  [["folk", "dances"], 300, 1500],
  [["folk", "dances"], Infinity, 4500],
];
/** Two songs with these log odds are versions that no label knows of. */
const RELATED = 16;
/** A copy with less evidence is never `strong`, so it does not matter whether its songs are versions. */
const TELLING_EVIDENCE = 6;
const COMMON_SHARE = 0.8;
const JUDGED = 12;
/** A stock figure is no rarer because only one of so many works holds it. */
const STOCK_WORKS = [1, 1, 1000, 5000];

export const songOf = (piece: Piece): Song =>
  withoutLines(drumTrack(piece) ?? analyse(piece, { barlines: "file" }));

/** One piece and then the other, as far as both have parts. */
export function joined(first: Piece, second: Piece): Piece {
  const start = 4 * Math.ceil((lastOnset(first) + 1) / 4);
  return pieceOf(
    first.parts.map((part, p) => {
      const later = second.parts[p] ? noteRows(second.parts[p].notes) : [];
      const moved = later.map(([onset, length, pitch]) => [start + onset, length, pitch] as const);
      return { ...part, notes: notesFrom([...noteRows(part.notes), ...moved]) };
    }),
  );
}

function searcherOf(works: readonly RealSong[], layered: (song: RealSong) => Layered) {
  const builder = new SegmentBuilder(0);
  for (const song of works)
    builder.add({ ...seedsOf(withoutLines(song)), further: [copySeedsOf(layered(song).layers)] });
  const index = new SeedIndex([builder.build()]);
  return (piece: Piece, without?: RealSong) => {
    const query = songOf(piece);
    const ours = new Layered(query);
    const found = candidatesFor({ query, index, own: new Set() })
      .map((work) => works[work]!)
      .filter(({ family }) => family !== without?.family)
      .slice(0, JUDGED)
      .flatMap((work) => {
        const copy = bestCopy(ours, layered(work));
        return copy ? { work, copy, copied: copiedOf(copy, ours) } : [];
      });
    const sample = found.map(({ copied }) => sampledOf(copied));
    return found.map(({ copied, ...each }) => ({ ...each, holders: holdersOf(copied, sample) }));
  };
}

export function* searchesAmong(songs: readonly RealSong[], random: Random): Generator<Searched> {
  const kept = new Map<RealSong, Layered>();
  const layered = (song: RealSong) =>
    kept.get(song) ?? kept.set(song, new Layered(song)).get(song)!;
  const pieceFrom = (song: RealSong, texture: Texture, bars: number[]) => {
    const disguise = random() < 0.5 ? DISGUISES.verbatim! : pick(Object.values(DISGUISES), random);
    return outputFrom(song, texture, disguise, random, pick(bars, random));
  };
  for (const [sets, most, pieces] of SETS) {
    const ofSets = songs.filter(({ set }) => sets.includes(set));
    const works = shuffled(ofSets, random).slice(0, most);
    const search = searcherOf(works, layered);
    for (let n = 0; n < pieces; n++) {
      const [song, host] = [pick(works, random), pick(works, random)];
      const texture =
        random() < 0.3 || song.piece.parts.length === 1
          ? "whole"
          : pick(Object.keys(TEXTURES) as Texture[], random);
      const kind = `${sets[0]}, ${texture}`;
      const piece =
        random() < 0.2 ? song.piece : pieceFrom(song, texture, [1, 2, 4, 8, 16, 16, 32]);
      if (!piece) continue;
      const unrelated = search(piece, song).filter(
        ({ work, copy }) =>
          copy.evidence < TELLING_EVIDENCE ||
          bestOdds(prepared(song), prepared(work)).odds < RELATED,
      );
      yield { kind, isCopy: false, works: works.length, found: unrelated };
      if (n % 2) continue;
      const around = random() < 0.3 && pieceFrom(host, texture, [8, 16]);
      const bars = pick(around ? [4, 8] : [4, 8, 16, 16], random);
      const copy = pieceFrom(song, texture, [bars]);
      if (!copy) continue;
      const found = around ? search(joined(copy, around), host) : search(copy);
      const elsewhere = Math.max(
        0,
        ...found.map(({ work, copy }) => (work.family === song.family ? 0 : copy.evidence)),
      );
      yield {
        kind: `${kind}, ${bars} bars${around ? " within" : ""}`,
        isCopy: true,
        works: works.length,
        found: found
          .filter(({ work }) => work === song)
          .map((each) => ({ ...each, isCommon: each.copy.evidence * COMMON_SHARE <= elsewhere })),
      };
    }
  }
}

/** Two songs that have a stock figure and no more in common: alone, after their tunes, or under them. */
export function* stockPairs(
  songs: readonly RealSong[],
  count: number,
  random: Random,
): Generator<Searched> {
  for (let n = 0; n < count; n++) {
    const { kind, play } = stockFigure(random);
    const [ours, theirs] = [0, 1].map(() => {
      const figure = play();
      const tune = n % 3 && outputFrom(pick(songs, random), "melody", {}, random, 8);
      if (!tune) return new Layered(songOf(pieceOf([figure])));
      const isUnder = n % 3 === 1 || figure.drums;
      return new Layered(
        songOf(isUnder ? pieceOf([...tune.parts, figure]) : joined(tune, pieceOf([figure]))),
      );
    });
    const copy = bestCopy(ours!, theirs!);
    yield {
      kind: `stock, ${kind}`,
      isCopy: false,
      works: pick(STOCK_WORKS, random),
      found: copy ? [{ copy, holders: 1 }] : [],
    };
  }
}
