// Recordings as `scan` answers for them, on the clips that nothing was fitted on.
import { mean } from "../../src/base/arithmetic.ts";
import type { Collection } from "../../src/catalogue/collection.ts";
import { unpackSong } from "../../src/catalogue/record.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { listening } from "../../src/match/recording/method.ts";
import type { PairedWork } from "../../src/match/recording/side.ts";
import { type Level, POSSIBLE, reaches, STRONG } from "../../src/match/score/significance.ts";
import { overall, ratePair, verdictOn } from "../../src/match/verdict.ts";
import type { Song } from "../../src/music/song.ts";
import { CollectionBuilder, indexWork } from "../../src/search/in-memory.ts";
import { searchCollection } from "../../src/search/search.ts";
import { searchShards } from "../../src/search/shards.ts";
import type { Work } from "../../src/sources/load.ts";
import {
  type Clip,
  hums,
  mixes,
  otherMixes,
  pool,
  relationsIn,
  wholeSongs,
} from "../support/recordings.ts";
import type { Row, Section } from "../support/section.ts";

function collectionOf(works: readonly Work[]): Collection {
  const builder = new CollectionBuilder();
  for (const work of works) builder.add(indexWork()(work));
  return builder.build();
}

interface Trial {
  readonly song: Song;
  readonly targets: readonly string[];
  /** Works that are left out of the search, and those that it would be right to list. */
  readonly without?: readonly string[];
  isRelated(id: string): boolean;
}

interface Outcome {
  /** From 1; infinite beyond the first ten. */
  readonly rank: number;
  readonly level: Level;
  readonly unrelated: Level;
  /** The shortlist left it out, though it outscores the first: the most that `--exhaustive` could gain. */
  readonly isLost: boolean;
}

async function outcomesOf(collection: Collection, trials: readonly Trial[]): Promise<Outcome[]> {
  const own = trials.map(({ without = [] }) => without.map((id) => ({ id, file: id })));
  const search = {
    methods: methodsOf(),
    queries: trials.map(({ song }) => song),
    top: 10,
    own,
  };
  const { results } = await searchShards(
    [(asked) => searchCollection(collection, asked, { threads: 1 })],
    search,
  );
  const outcomes: Outcome[] = [];
  for (const [q, { song, targets, isRelated }] of trials.entries()) {
    const matches = results[q]!.matches.slice(0, 10);
    const levelOf = async (match?: (typeof matches)[number]) =>
      match && match.expect <= POSSIBLE
        ? (await verdictOn(song, unpackSong(match.work.record), match.ratings)).level
        : "chance";
    const at = matches.findIndex(({ work }) => targets.includes(work.id));
    const other = matches.find(({ work }) => !targets.includes(work.id) && !isRelated(work.id));
    const scoreOf = async (work: number) =>
      overall(await ratePair(search.methods, song, unpackSong(collection.record(work)))).score;
    const left = at < 0 ? targets.flatMap((id) => collection.worksOfFile(id)) : [];
    outcomes.push({
      isLost: Math.max(...(await Promise.all(left.map(scoreOf)))) > (matches[0]?.score ?? 0),
      rank: at + 1 || Infinity,
      level: await levelOf(matches[at]),
      unrelated: await levelOf(other),
    });
  }
  return outcomes;
}

function rowOf(work: string, outcomes: readonly Outcome[]): Row {
  const count = (test: (outcome: Outcome) => boolean) => {
    const found = outcomes.filter(test).length;
    return `${found} (${Math.round((100 * found) / outcomes.length)}%)`;
  };
  const figures = [
    `first ${count(({ rank }) => rank === 1)}`,
    `in ten ${count(({ rank }) => rank <= 10)}`,
    `lost by the shortlist ${count(({ isLost }) => isLost)}`,
    `MRR ${mean(outcomes.map(({ rank }) => 1 / rank)).toFixed(3)}`,
    `strong ${count(({ level }) => reaches(level, "strong"))}`,
    `listed ${count(({ level }) => level !== "chance")}`,
    `unrelated strong ${count(({ unrelated }) => reaches(unrelated, "strong"))}`,
    `unrelated listed ${count(({ unrelated }) => unrelated !== "chance")}`,
  ];
  return { work: `${work} (${outcomes.length})`, measured: figures.join("; ") };
}

const measured = (clips: readonly Clip[]) => clips.filter(({ split }) => split === "measure");

/** Each set's clips look for their written melodies. */
async function melodiesOf(data: string, sets: Record<string, Clip[]>): Promise<Row[]> {
  const works = await pool(data);
  const [collection, isRelated] = [collectionOf(works), relationsIn(works)];
  const rows: Row[] = [];
  for (const [name, clips] of Object.entries(sets)) {
    const trials = measured(clips).map((clip) => ({
      ...clip,
      without: clip.rival ? [clip.rival] : [],
      isRelated: (id: string) => isRelated(clip, id),
    }));
    rows.push(rowOf(`${name}, among ${works.length} works`, await outcomesOf(collection, trials)));
  }
  return rows;
}

export const sung: Section = async (data) =>
  melodiesOf(data, {
    "Hums of children's songs": await hums(data, "qbsh"),
    "Hums of pop songs": await hums(data, "pop"),
  });

export const records: Section = async (data) =>
  melodiesOf(data, { "Real mixes": await mixes(data) });

export const synthesised: Section = async (data) =>
  melodiesOf(data, {
    "Whole RWC songs": await wholeSongs(data, "rwc"),
    "Whole CoCoPops songs": await wholeSongs(data, "cocopops"),
  });

const asWork = ({ name, song }: Clip): Work => ({ id: name, file: name, song });

/** Recordings among the works searched: moved excerpts, written melodies and the disputes. */
export const amongRecordings: Section = async (data) => {
  const [works, disputed, others] = [await pool(data), await mixes(data), await otherMixes(data)];
  const whole = [...(await wholeSongs(data, "rwc")), ...(await wholeSongs(data, "cocopops"))];
  const recordings = [...disputed, ...others, ...whole].map(asWork);
  const melodyOf = ({ targets }: Clip) => works.find(({ id }) => id === targets[0])!.song;
  const otherSide = (name: string) => name.slice(0, -1) + (name.endsWith("a") ? "b" : "a");
  /** The sides of a dispute share their number, and clips of one song their name. */
  const songOf = (name: string) => name.replace(/[ab]$|\d$/, "");
  const akinTo =
    ({ name }: Clip) =>
    (id: string) =>
      songOf(id) === songOf(name);
  const later = disputed.filter(({ name }) => name.endsWith("b"));
  const moved = [...(await mixes(data, true)), ...(await otherMixes(data, true))];
  const isRelated = relationsIn(works);
  const dispute = (clip: Clip, song: Song): Trial => ({
    song,
    targets: [clip.rival!],
    without: clip.targets,
    isRelated: (id) => isRelated(clip, id),
  });
  const amongSound: Record<string, Trial[]> = {
    "15 s, two semitones up and 10% slower": measured(moved).map((clip) => ({
      song: clip.song,
      targets: [clip.name],
      isRelated: akinTo(clip),
    })),
    "A written melody finds its real mix": measured(disputed).map((clip) => ({
      song: melodyOf(clip),
      targets: [clip.name],
      without: [otherSide(clip.name)],
      isRelated: akinTo(clip),
    })),
    "Disputes, recording to recording": later.map((clip) => ({
      song: clip.song,
      targets: [otherSide(clip.name)],
      without: [clip.name],
      isRelated: akinTo(clip),
    })),
  };
  const amongNotes: Record<string, Trial[]> = {
    "Disputes, recording to score": later.map((clip) => dispute(clip, clip.song)),
    "Disputes, score to score": later.map((clip) => dispute(clip, melodyOf(clip))),
  };
  const rows: Row[] = [];
  for (const [searched, what, sets] of [
    [recordings, "recordings", amongSound],
    [works, "works", amongNotes],
  ] as const) {
    const outcomes = await outcomesOf(collectionOf(searched), Object.values(sets).flat());
    for (const [name, { length }] of Object.entries(sets)) {
      rows.push(rowOf(`${name}, among ${searched.length} ${what}`, outcomes.splice(0, length)));
    }
  }
  return rows;
};

/** What kind of sound each set is taken for. */
export const textures: Section = async (data) => {
  const sets = {
    Hums: [...(await hums(data, "qbsh")), ...(await hums(data, "pop"))],
    "Real mixes": [...(await mixes(data)), ...(await otherMixes(data))],
  };
  return Object.entries(sets).map(([work, clips]) => {
    const found = clips.map(({ song }) => song.piece.recording!.texture);
    const counts = [...new Set(found)].map(
      (kind) => `${kind} ${found.filter((each) => each === kind).length}`,
    );
    return { work: `${work} (${clips.length})`, measured: counts.join("; ") };
  });
};

/** How often `compare` gives unrelated pairs a small chance. */
export const unrelatedPairs: Section = async (data) => {
  const works = await pool(data);
  const isRelated = relationsIn(works);
  const some = <T>(items: readonly T[], count: number, first = 0) =>
    items.filter((_, i) => (i + first) % Math.ceil(items.length / count) === 0);
  const tuneful = (clips: Clip[]) => measured(clips).filter(({ song }) => song.melody.tuneful);
  const voices = some(tuneful(await hums(data, "qbsh")), 30);
  const bands = tuneful(await mixes(data));
  const asScore = ({ targets, song }: Clip) => ({ id: targets[0]!, song });
  const kinds: Record<string, [Clip[], (query: number) => Pick<Work, "id" | "song">[]]> = {
    "A hum and a score": [voices, (q) => some(works, 50, q)],
    "A mix and a score": [bands, (q) => some(works, 50, q)],
    "Two hums": [voices, () => voices.map(asScore)],
    "Two mixes": [bands, () => bands.map(asScore)],
    "A hum and a mix": [voices, () => bands.map(asScore)],
  };
  const sides = new Map<Song, PairedWork>();
  const prepared = (song: Song) =>
    sides.get(song) ?? sides.set(song, listening.prepare(song)).get(song)!;
  return Object.entries(kinds).map(([work, [queries, sourcesOf]]) => {
    const chances = queries.flatMap((clip, q) =>
      sourcesOf(q)
        .filter(({ id }) => !isRelated(clip, id))
        .map(({ song }) => listening.score(prepared(clip.song), prepared(song)).chance),
    );
    const share = (most: number) =>
      `${(100 * mean(chances.map((chance) => chance <= most))).toFixed(1)}%`;
    return {
      work: `${work} (${chances.length})`,
      measured: `possible or more ${share(POSSIBLE)}; strong ${share(STRONG)}`,
    };
  });
};
