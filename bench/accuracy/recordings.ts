// Recordings as `scan` answers for them, on the clips that nothing was fitted on.
import { mean } from "../../src/base/arithmetic.ts";
import type { Collection } from "../../src/catalogue/collection.ts";
import { unpackSong } from "../../src/catalogue/record.ts";
import { reprise } from "../../src/match/reprise.ts";
import { type Level, reaches } from "../../src/match/score/significance.ts";
import { verdictOn } from "../../src/match/verdict.ts";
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
  for (const work of works) builder.add(indexWork(true)(work));
  return builder.build();
}

interface Listed {
  readonly id: string;
  readonly level: Level;
}

/** The first ten works that a scan lists, less those that are left out. */
async function listed(
  collection: Collection,
  song: Song,
  without: readonly string[] = [],
): Promise<Listed[]> {
  const search = { queries: [song], top: 10, own: [without.map((id) => ({ id, file: id }))] };
  const { results } = await searchShards(
    [(asked) => searchCollection(collection, asked, { threads: 1 })],
    search,
  );
  const hits: Listed[] = [];
  for (const { work, expect, ...scored } of results[0]!.matches.slice(0, 10)) {
    const verdict =
      expect > 0.1
        ? undefined
        : await verdictOn(reprise, song, unpackSong(work.record), scored, expect);
    hits.push({ id: work.id, level: verdict?.level ?? "chance" });
  }
  return hits;
}

interface Outcome {
  /** From 1; infinite beyond the first ten. */
  readonly rank: number;
  readonly level: Level;
  readonly unrelated: Level;
}

function outcomeOf(
  hits: readonly Listed[],
  targets: readonly string[],
  isRelated: (id: string) => boolean,
): Outcome {
  const at = hits.findIndex(({ id }) => targets.includes(id));
  const unrelated = hits.find(({ id }) => !targets.includes(id) && !isRelated(id));
  return {
    rank: at + 1 || Infinity,
    level: hits[at]?.level ?? "chance",
    unrelated: unrelated?.level ?? "chance",
  };
}

function rowOf(work: string, outcomes: readonly Outcome[]): Row {
  const count = (test: (outcome: Outcome) => boolean) => {
    const found = outcomes.filter(test).length;
    return `${found} (${Math.round((100 * found) / outcomes.length)}%)`;
  };
  const figures = [
    `first ${count(({ rank }) => rank === 1)}`,
    `in ten ${count(({ rank }) => rank <= 10)}`,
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
    const outcomes: Outcome[] = [];
    for (const clip of measured(clips)) {
      const hits = await listed(collection, clip.song, clip.rival ? [clip.rival] : []);
      outcomes.push(outcomeOf(hits, clip.targets, (id) => isRelated(clip, id)));
    }
    rows.push(rowOf(`${name}, among ${works.length} works`, outcomes));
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
  const [ofNotes, ofSound] = [collectionOf(works), collectionOf(recordings)];
  const songOf = (id: string) => works.find((work) => work.id === id)!.song;
  /** The sides of a dispute share their number, and clips of one song their name. */
  const isAkin = (a: string) => (b: string) =>
    a.replace(/[ab]$|\d$/, "") === b.replace(/[ab]$|\d$/, "");
  async function row(
    name: string,
    clips: readonly Clip[],
    search: (clip: Clip) => Promise<Outcome>,
  ) {
    const outcomes: Outcome[] = [];
    for (const clip of clips) outcomes.push(await search(clip));
    return rowOf(name, outcomes);
  }
  const among = `among ${recordings.length} recordings`;
  const later = disputed.filter(({ name }) => name.endsWith("b"));
  const earlier = (name: string) => name.replace(/b$/, "a");
  const isRelated = relationsIn(works);
  const moved = [...(await mixes(data, true)), ...(await otherMixes(data, true))];
  return [
    await row(
      `15 s, two semitones up and 10% slower, ${among}`,
      measured(moved),
      async ({ name, song }) => outcomeOf(await listed(ofSound, song), [name], isAkin(name)),
    ),
    await row(
      `A written melody finds its real mix, ${among}`,
      measured(disputed),
      async ({ name, targets }) =>
        outcomeOf(
          await listed(ofSound, songOf(targets[0]!), [
            name.replace(/.$/, name.endsWith("a") ? "b" : "a"),
          ]),
          [name],
          isAkin(name),
        ),
    ),
    await row(`Disputes, score to score, among ${works.length} works`, later, async (clip) =>
      outcomeOf(
        await listed(ofNotes, songOf(clip.targets[0]!), clip.targets),
        [clip.rival!],
        (id) => isRelated(clip, id),
      ),
    ),
    await row(`Disputes, recording to score, among ${works.length} works`, later, async (clip) =>
      outcomeOf(await listed(ofNotes, clip.song, clip.targets), [clip.rival!], (id) =>
        isRelated(clip, id),
      ),
    ),
    await row(`Disputes, recording to recording, ${among}`, later, async ({ name, song }) =>
      outcomeOf(await listed(ofSound, song, [name]), [earlier(name)], isAkin(name)),
    ),
  ];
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
