// Catalogues that another analysis or another reader made.
import { cpSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { index, inspect, listWorks, scan } from "../../src/api/index.ts";
import { indexSong } from "../../src/catalogue/indexed.ts";
import { openCatalogue, withWriter } from "../../src/catalogue/open.ts";
import { unpackSong } from "../../src/catalogue/record.ts";
import { lineWhere } from "../../src/music/excerpt.ts";
import { startReprise } from "../support/cli.ts";
import { borrowing, midi, tune, tunes, until } from "../support/collections.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";

const OTHER = 1000;
/** Downbeats a beat after the file's, at 120 quarters a minute. */
const BEATS = Array.from({ length: 16 }, (_, bar) => `${0.5 + 2 * bar} 1 1`).join("\n");

const lossyMelody = (song) => ({ ...song, melody: lineWhere(song, 0, (_, i) => i % 3 > 0).melody });
function lossyReader(song) {
  const { melody } = lossyMelody(song);
  const parts = [{ ...song.piece.parts[0], notes: melody.lines[0].notes }];
  return { ...song, melody, piece: { ...song.piece, parts } };
}

/** Rewrites a catalogue as a release with other `versions` would have made it. */
const madeBy = (path, versions, change) =>
  withWriter(path, {}, async (writer) => {
    for (const file of [...writer.files()]) {
      const works = file.works.map((work) => {
        const song = change(unpackSong(writer.record(work)));
        writer.removeWork(work);
        const successor = writer.addWork(writer.storedLabel(work), indexSong(song));
        writer.handOnPrepared(work, successor);
        return successor;
      });
      writer.putFile({ ...file, ...versions, works }, file);
    }
    writer.finish();
  });

async function setUp(more = {}) {
  const root = tempFolder({
    ...tunes("songs", 0, 7),
    "songs/annotated/7.mid": midi(tune(7)),
    "songs/annotated/beat_midi.txt": BEATS,
    "songs/more.zip": zipSync(tunes("zipped", 8, 10)),
    "new.mid": midi(borrowing(500, 7)),
    "years.csv": "file,year\n7.mid,1950\n",
    ...more,
  });
  const at = (path) => join(root, path);
  await index([at("songs")], { to: at("saved"), metadata: at("years.csv") });
  async function results(source = "saved") {
    const notices = [];
    const onNotice = (notice) => notices.push(notice);
    const [{ hits }] = await scan([at("new.mid")], { in: [at(source)], all: true, onNotice });
    return { found: { hits, works: await inspect([at(source)]) }, notices };
  }
  return { at, root, results, right: await results() };
}

test("an earlier analysis gives today's results, with a notice, when the files are gone", async () => {
  const { at, results, right } = await setUp();
  expect(right.notices).toEqual([]);
  expect(right.found.works.filter(({ barlines }) => barlines === "annotation")).toHaveLength(1);
  await madeBy(at("saved"), { analysis: OTHER }, lossyMelody);
  rmSync(at("songs"), { recursive: true });
  expect(await results()).toEqual({
    found: right.found,
    notices: [expect.stringContaining(`reprise index --to ${at("saved")}`)],
  });

  await index([at("saved")], { to: at("copy") });
  expect(await results("copy")).toEqual(right);

  expect(await index([], { to: at("saved") })).toMatchObject({ updated: 10, works: 10 });
  expect(await results()).toEqual(right);
  expect(await index([], { to: at("saved") })).toMatchObject({ updated: 0, works: 10 });
});

test("files of an earlier analysis are not called unchanged, and the rest are updated with them", async () => {
  const { at, results, right } = await setUp();
  await madeBy(at("saved"), { analysis: OTHER }, lossyMelody);
  expect(await index([at("songs/0.mid")], { to: at("saved") })).toMatchObject({
    updated: 10,
    unchanged: 0,
  });
  expect(await results()).toEqual(right);
});

test("embeddings outlast an analysis that leaves their song as it was", async () => {
  const { at } = await setUp();
  const method = { name: "count", key: "count-1", prepare: () => 1, score() {} };
  await index([], { to: at("saved"), method });
  await madeBy(at("saved"), { analysis: OTHER }, (song) => song);
  await index([], { to: at("saved") });
  const { catalogue, close } = await openCatalogue(at("saved"));
  const kept = [...catalogue.files()].filter(({ works }) =>
    catalogue.prepared("count-1", works[0]),
  );
  await close();
  expect(kept).toHaveLength(10);
});

test.each([[["songs"]], [[]]])(
  "files are read again when their reader has changed: %j",
  async (named) => {
    const { at, results, right } = await setUp();
    await madeBy(at("saved"), { reader: OTHER }, lossyReader);
    expect((await results()).notices).toEqual([
      expect.stringContaining("read some files differently"),
    ]);
    expect(await index(named.map(at), { to: at("saved") })).toMatchObject({ updated: 10 });
    expect(await results()).toEqual(right);
  },
);

test("a file that was not named is not read again if it now holds other music, or has lost its beats", async () => {
  const { at, root, results, right } = await setUp();
  await madeBy(at("saved"), { reader: OTHER }, (song) => song);
  writeFiles(root, { "songs/0.mid": midi(tune(99)) });
  rmSync(at("songs/annotated/beat_midi.txt"));
  await index([], { to: at("saved") });
  expect(await results()).toEqual(right);
  expect(await index([at("songs/0.mid")], { to: at("saved") })).toMatchObject({ updated: 1 });
});

test("an update that is killed loses nothing, and the next run finishes it", async () => {
  const { at, results, right } = await setUp({
    "songs/many.zip": zipSync(tunes("many", 100, 1300), { level: 0 }),
  });
  await madeBy(at("saved"), { analysis: OTHER }, lossyMelody);
  rmSync(at("songs"), { recursive: true });
  const sealed = () => readFileSync(at("saved/seal.json"), "utf8");
  const before = sealed();
  const { child, ended } = startReprise(["index", "--to", at("saved"), "--threads", "1"]);
  await until(() => sealed() !== before);
  child.kill("SIGKILL");
  await ended;
  expect((await results()).found).toEqual(right.found);
  const { updated } = await index([], { to: at("saved") });
  expect(updated).toBeLessThan(1210);
  expect(await results()).toEqual(right);
});

test("a catalogue of format 1 is marked as format 3 by its first change, and not before", async () => {
  const at = (path) => join(root, path);
  const root = tempFolder(tunes("songs", 20, 21));
  cpSync("test/catalogue/format-1", at("saved"), { recursive: true });
  const format = () => JSON.parse(readFileSync(at("saved/reprise-catalogue.json"), "utf8")).format;
  const listed = await listWorks(at("saved"));
  expect(format()).toBe(1);
  await index([at("songs")], { to: at("saved") });
  expect(format()).toBe(3);
  const after = await listWorks(at("saved"));
  expect(after).toEqual(expect.arrayContaining(listed));
  // Their files are gone, so only the new work has been read by this release.
  expect(after.filter(({ outdated }) => !outdated)).toMatchObject([
    { work: expect.stringContaining("20.mid") },
  ]);
});
