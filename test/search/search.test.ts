import { rmSync } from "node:fs";
import { basename, join } from "node:path";
import { zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { index, removeWorks, scan } from "../../src/api/index.ts";
import { SeedIndex } from "../../src/catalogue/seed-index.ts";
import { rankBySeeds } from "../../src/catalogue/seed-ranking.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { GONE, SegmentBuilder } from "../../src/catalogue/segment.ts";
import { reprise } from "../../src/match/reprise.ts";
import { analyse } from "../../src/music/song.ts";
import { searchShards, withShards } from "../../src/search/shards.ts";
import { bars, borrowing, midi, moved, tune, tunes } from "../support/collections.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { piece } from "../support/tunes.ts";

const songOf = (rows) => ({ ...analyse(piece({ Melody: rows }), { barlines: "file" }) });
const seeds = Array.from({ length: 400 }, (_, n) => seedsOf(songOf(tune(n))));

function segmentOf(first, end) {
  const builder = new SegmentBuilder(first);
  for (const each of seeds.slice(first, end)) builder.add(each);
  return builder.build();
}

const whole = new SeedIndex([segmentOf(0, 400)]);
const varied = (rows, every) =>
  rows.map(([at, length, pitch], i) => [at, length, pitch + (i % every ? 0 : 2)]);

test.each([
  ["a borrowed passage", (n) => borrowing(1000 + n, n)],
  ["a passage with every fifth note changed", (n) => varied(borrowing(1000 + n, n), 5)],
  ["three bars at half speed", (n) => moved(bars(tune(n), 3, 5), { stretch: 2, semitones: -3 })],
  [
    "a turn to minor",
    (n) =>
      borrowing(1000 + n, n).map(([at, length, pitch]) => [
        at,
        length,
        pitch - +[2, 4, 9].includes(pitch % 12),
      ]),
  ],
])("seeds lead to the source of %s", (_, queryOf) => {
  for (let n = 0; n < 20; n++) {
    expect(rankBySeeds(whole, seedsOf(songOf(queryOf(n))), 5)[0].map(({ work }) => work)).toContain(
      n,
    );
  }
});

test("the ranking does not depend on segments, nor on works that were removed", () => {
  const query = seedsOf(songOf(borrowing(1000, 7)));
  const expected = rankBySeeds(new SeedIndex([segmentOf(0, 300)]), query, 30);
  const parts = [segmentOf(0, 5), segmentOf(5, 120), segmentOf(120, 400)];
  parts[2].sizes.fill(GONE, 180);
  expect(rankBySeeds(new SeedIndex(parts), query, 30)).toEqual(expected);
  const merged = new SegmentBuilder(0);
  for (const part of parts) merged.absorb(part);
  expect(rankBySeeds(new SeedIndex([merged.build()]), query, 30)).toEqual(expected);
});

const root = tempFolder({
  ...tunes("songs/a", 0, 60),
  ...tunes("songs/b", 60, 120),
  "new.mid": midi(borrowing(500, 7)),
});
const at = (path) => join(root, path);
const options = { threads: 1, barlines: "file" };
/** All but the names of the inputs. */
const withoutNames = (scans) => scans.map(({ provenance: _, ...scan }) => scan);
const names = ({ hits }) => hits.map(({ work }) => basename(work));

beforeAll(async () => {
  for (const name of ["a", "b"]) await index([at(`songs/${name}`)], { ...options, to: at(name) });
});

const ask = async (sources, search) => {
  const whole = { methods: ["melody"], ...search };
  const { results } = await withShards(sources, options, (shards) => searchShards(shards, whole));
  return results[0].matches.map(({ work, score }) => [basename(work.id), score]);
};
const crowd = tempFolder({ "crowd.zip": zipSync(tunes("crowd", 1000, 1600), { level: 0 }) });

test("a shortlist grows until it has found every version", async () => {
  const versions = Array.from({ length: 200 }, (_, n) => [
    `v${n}.mid`,
    midi(borrowing(2000 + n, 7)),
  ]);
  const sources = [tempFolder({ "v.zip": zipSync(Object.fromEntries(versions)) }), crowd];
  const search = { queries: [songOf(tune(7, 64))], top: 300, mostExpect: 0.003 };
  const seeded = await ask(sources, search);
  expect(seeded.length).toBeGreaterThan(190);
  expect(seeded).toEqual(await ask(sources, { ...search, exhaustive: true }));
});

test("tunes that are alike throughout, with no passage in common, are found by the loose ranking", async () => {
  const queries = Array.from({ length: 12 }, (_, n) => songOf(varied(tune(1000 + 7 * n), 3)));
  const search = { methods: ["melody"], queries, top: 1 };
  const { results } = await withShards([crowd], options, (shards) => searchShards(shards, search));
  expect(results.map(({ matches }) => basename(matches[0].work.id))).toEqual(
    queries.map((_, n) => `${1000 + 7 * n}.mid`),
  );
});

test("shards give what one folder gives", async () => {
  const asked = async (sources) =>
    withoutNames(await scan([at("new.mid")], { ...options, in: sources.map(at), all: true }));
  const [together] = await asked(["songs"]);
  expect(together).toMatchObject({
    searched: 120,
    hits: { 0: { work: at("songs/a/7.mid"), level: "strong" }, length: 10 },
  });
  expect(await asked(["a", "b"])).toEqual([together]);
  expect(await asked(["b", "songs/a"])).toEqual([together]);
  expect((await asked(["a"]))[0].hits[0].score).toBe(together.hits[0].score);
});

test("a query's own file is no hit, but a copy of it is", async () => {
  const copy = tempFolder({ "copy.mid": midi(tune(3)) });
  const [found] = await scan([at("songs/a/3.mid")], { ...options, in: [at("a"), copy] });
  expect(found).toMatchObject({ searched: 60, hits: { 0: { level: "same" } } });
  expect(names(found)).not.toContain("3.mid");
});

test("a passage's other holders count once a song, and the hit's own versions not at all", async () => {
  const folder = tempFolder({
    "version.mid": midi(moved(tune(7), { semitones: 2 })),
    "other.mid": midi(borrowing(501, 7)),
    "other-again.mid": midi(moved(borrowing(501, 7), { semitones: -1 })),
    "third.mid": midi(borrowing(502, 7)),
  });
  const othersIn = async (sources) =>
    (await scan([at("new.mid")], { ...options, in: sources }))[0].hits[0].passages[0].others;
  expect(await othersIn([at("a")])).toBe(0);
  expect(await othersIn([at("a"), folder])).toBe(2);
});

test("--before searches only earlier works, and lists the earliest first", async () => {
  const folder = tempFolder({
    ...tunes("songs", 0, 20),
    "songs/old.mid": midi(borrowing(501, 7)),
    "songs/late.mid": midi(borrowing(502, 7)),
    "songs/undated.mid": midi(borrowing(503, 7)),
    "years.csv": "file,year\n7.mid,1980\nold.mid,1931\nlate.mid,1990\n1.mid,1900\n",
  });
  const to = join(folder, "saved");
  await index([join(folder, "songs")], { ...options, to, metadata: join(folder, "years.csv") });
  const notices = [];
  const [found] = await scan([at("new.mid")], {
    ...options,
    in: [to],
    before: 1990,
    onNotice: (text) => notices.push(text),
  });
  expect([names(found), found.searched]).toEqual([["old.mid", "7.mid"], 3]);
  expect(notices).toEqual(["Works without a year were not searched: 19."]);
  await expect(scan([at("new.mid")], { ...options, in: [at("a")], before: 1990 })).rejects.toThrow(
    /60 have no year/,
  );
});

test("a catalogue that grew by many small updates ranks as a fresh one does", async () => {
  const folder = tempFolder();
  const [songs, to] = [join(folder, "songs"), join(folder, "saved")];
  for (let n = 0; n < 24; n++) {
    writeFiles(folder, {
      ...tunes("songs", 3 * n, 3 * n + 3),
      "songs/changing.mid": midi(tune(900 + n)),
    });
    await index([songs], { ...options, to });
  }
  rmSync(join(songs, "8.mid"));
  await removeWorks([join(songs, "8.mid")], { from: to });
  const search = { queries: [songOf(borrowing(500, 7))], top: 6, all: true };
  expect(await ask([to], search)).toEqual(await ask([songs], search));
});

test("what a method prepared is kept, and dropped when its work changes", async () => {
  const folder = tempFolder(tunes("songs", 0, 10));
  let prepared = 0;
  const method = {
    ...reprise,
    key: "counting 1",
    prepare: (song) => ++prepared && reprise.prepare(song),
  };
  const [songs, to] = [join(folder, "songs"), join(folder, "saved")];
  await index([songs], { ...options, to, method });
  writeFiles(songs, { "1.mid": midi(tune(50)) });
  await index([songs], { ...options, to });
  prepared = 0;
  const kept = await scan([at("new.mid")], { ...options, in: [to], method, all: true });
  expect(prepared).toBe(2);
  expect(withoutNames(kept)).toEqual(
    withoutNames(await scan([at("new.mid")], { ...options, in: [songs], method, all: true })),
  );
});
