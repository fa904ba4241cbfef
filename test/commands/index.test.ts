import { cpSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { basename, join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import {
  audit,
  compare,
  dedupe,
  inspect,
  listWorks,
  motifs,
  removeWorks,
  scan,
} from "../../src/api/index.ts";
import { openCatalogue } from "../../src/catalogue/open.ts";
import { unpackSong } from "../../src/catalogue/record.ts";
import { seedsOf } from "../../src/catalogue/seeds.ts";
import { postingsOf } from "../../src/catalogue/segment.ts";
import { book, setUp } from "../support/catalogues.ts";
import { reprise } from "../support/cli.ts";
import { borrowing, midi, moved, tune, tunes } from "../support/collections.ts";
import { writeFiles } from "../support/folders.ts";

const [FIRST, SECOND, THIRD] = ["CEGc|BAGE|", "DFAd|cAFD|", "EGBe|dBGE|"];

test("indexing adds, replaces and leaves alone, and removes nothing", async () => {
  const { root, at, update, listed } = setUp({
    ...tunes("songs", 0, 4),
    "songs/book.abc": book(FIRST, SECOND),
    "songs/more.zip": zipSync(tunes("in", 4, 6)),
    "songs/broken.mid": "MThd",
    "songs/notes.txt": "not music",
  });
  expect(await update()).toEqual({ added: 8, updated: 0, unchanged: 0, skipped: 1, works: 8 });
  expect(await update()).toEqual({ added: 0, updated: 0, unchanged: 8, skipped: 1, works: 8 });

  rmSync(at("songs/0.mid"));
  utimesSync(at("songs/1.mid"), 1e9, 1e9);
  writeFiles(root, {
    "songs/2.mid": midi(tune(20)),
    "songs/3.mid": "MThd",
    "songs/book.abc": book(FIRST, THIRD, SECOND),
    "songs/more.zip": zipSync({ ...tunes("in", 4, 5), "in/5.mid": midi(tune(21)) }),
    "20.mid": midi(tune(20)),
    "2.mid": midi(tune(2)),
  });
  expect(await update()).toEqual({ added: 1, updated: 3, unchanged: 3, skipped: 2, works: 9 });
  expect(await listed()).toEqual(
    [
      "0.mid",
      "1.mid",
      "2.mid",
      "3.mid",
      "book.abc#1",
      "book.abc#2",
      "book.abc#3",
      "more.zip/in/4.mid",
      "more.zip/in/5.mid",
    ].map((name) => `songs/${name}`),
  );
  const [now, before] = await scan([at("20.mid"), at("2.mid")], { in: [at("saved")], threads: 1 });
  expect(now.hits[0]).toMatchObject({ work: at("songs/2.mid"), level: "same" });
  expect(before.hits.filter(({ level }) => level !== "possible")).toEqual([]);
});

test("a change that keeps a file's size and time is noticed", async () => {
  const { root, at, update } = setUp({});
  for (const semitones of [0, 1]) {
    writeFiles(root, { "songs/a.mid": midi(moved(tune(1), { semitones })) });
    utimesSync(at("songs/a.mid"), 1e9, 1e9);
    expect((await update()).updated).toBe(semitones);
  }
});

test("works are removed by id, file or folder, even when those are gone", async () => {
  const { at, update, listed } = setUp({
    ...tunes("songs/old", 0, 2),
    ...tunes("songs/older", 2, 4),
    "songs/book.abc": book(FIRST, SECOND, THIRD),
  });
  await update();
  rmSync(at("songs/old"), { recursive: true });
  const remove = (...paths) => removeWorks(paths.map(at), { from: at("saved") });
  await expect(remove("songs/old", "songs/ol")).rejects.toThrow(
    /songs.ol: .* no such work; nothing was removed/,
  );
  expect(await remove("songs/old", "songs/older/2.mid", "songs/book.abc#2")).toEqual({
    removed: 4,
    works: 3,
  });
  expect(await listed()).toEqual(["songs/book.abc#1", "songs/book.abc#3", "songs/older/3.mid"]);
  expect(await update({}, ["songs/book.abc#2"])).toMatchObject({ added: 1, works: 4 });
});

test("a catalogue may lie among its files, have long paths, and be copied into another", async () => {
  const deep = `songs/${`${"é".repeat(120)}/`.repeat(9)}`;
  const { at, update } = setUp(tunes(deep, 0, 2));
  for (const added of [2, 0])
    expect(await update({ to: at("songs/saved") })).toMatchObject({ added, skipped: 0 });
  expect(await update({}, ["songs/saved"])).toMatchObject({ added: 2 });
  expect(await listWorks(at("saved"))).toEqual(await listWorks(at("songs/saved")));
});

test("every command gives a folder's results from its catalogue, with the files gone", async () => {
  const { root, at, update } = setUp({
    ...tunes("songs", 0, 12),
    "songs/band.mid": midi(moved(tune(3), { later: 1 }), {
      Bass: moved(tune(40), { semitones: -24, later: 1 }),
    }),
    "songs/book.abc": book(FIRST, SECOND),
    "new.mid": midi(borrowing(500, 7)),
  });
  const query = [at("new.mid")];
  const results = async (source, barlines) => {
    const options = { threads: 1, barlines };
    const all = await Promise.all([
      ...["reprise", "jaccard", "edit"].map((method) =>
        scan(query, { ...options, in: [source], all: true, method }),
      ),
      audit(query, { ...options, train: [source], perBar: true }),
      compare(query[0], query[0], { ...options, ignore: [source] }),
      ...[inspect, motifs, dedupe].map((command) => command([source], options)),
    ]);
    // It names the source.
    return all.flat().map((result) => ({ ...result, provenance: undefined }));
  };
  const expected = [await results(at("songs")), await results(at("songs"), "file")];
  await update();
  rmSync(at("songs"), { recursive: true });
  expect([await results(at("saved")), await results(at("saved"), "file")]).toEqual(expected);

  for (const args of [["scan", "new.mid", "--in"], ["audit", "new.mid", "--train"], ["dedupe"]]) {
    const { status, stderr } = reprise([...args, "saved", "--html", "report.html"], { cwd: root });
    expect([status, stderr]).toEqual([0, expect.stringContaining("Wrote report.html")]);
    expect(readFileSync(at("report.html")).length).toBeGreaterThan(10_000);
  }
});

test("the command adds, lists and removes", () => {
  const { root } = setUp(tunes("songs", 0, 3));
  const run = (...args) => reprise(["index", ...args, "--to", "songs.reprise"], { cwd: root });
  expect(run("songs", "--json").json).toEqual({
    added: 3,
    updated: 0,
    unchanged: 0,
    skipped: 0,
    works: 3,
  });
  expect(run("--remove", "songs/1.mid").stdout).toBe(
    "Removed 1 work. songs.reprise holds 2 works.\n",
  );
  expect(run("--list").stdout).toBe(`${join(root, "songs/0.mid")}\n${join(root, "songs/2.mid")}\n`);
  expect(run("songs", "--barlines", "file")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/--barlines auto/),
  });
});

// Users have such catalogues, so this test and its fixture never change.
test("a catalogue of format 1 is still read, searched by its seeds and updated", async () => {
  const { at, update } = setUp({ "new.mid": midi(borrowing(500, 7)), ...tunes("songs", 20, 21) });
  cpSync("test/catalogue/format-1", at("saved"), { recursive: true });
  const [{ hits, searched }] = await scan([at("new.mid")], { in: [at("saved")], before: 2000 });
  expect([searched, basename(hits[0].work), hits[0].metadata]).toEqual([
    2,
    "7.mid",
    { title: "Seventh", year: 1950 },
  ]);
  const { catalogue, close } = await openCatalogue(at("saved"));
  const [segment] = catalogue.segments;
  const { hashes, places } = seedsOf(unpackSong(catalogue.record(0)));
  expect(Array.from(hashes, (hash) => postingsOf(segment, hash)[0])).toEqual([...places]);
  expect(segment.sizes[0]).toBe(hashes.length);
  await close();
  expect(await update()).toMatchObject({ added: 1, works: 9 });
});

// As above: this test and its fixture never change.
test("a catalogue of format 2 keeps its metadata, words, chords and recordings", async () => {
  const { at, update } = setUp({ "new.mid": midi(borrowing(500, 7)), ...tunes("songs", 20, 21) });
  cpSync("test/catalogue/format-2", at("saved"), { recursive: true });
  const firstHit = async (query) => (await scan([query], { in: [at("saved")] }))[0].hits[0];
  expect(await firstHit(at("new.mid"))).toMatchObject({
    work: "/tmp/made-up-tunes/7.mid",
    metadata: { title: "Seventh", year: 1950, other: { label: "Own" } },
  });
  expect(await firstHit("examples/catalogue/greensleeves.abc")).toMatchObject({
    work: "/tmp/made-up-tunes/hum.mp3",
    level: "strong",
  });
  const { catalogue, close } = await openCatalogue(at("saved"));
  const { piece } = unpackSong(catalogue.record(3));
  expect([piece.lyrics[0][2].text, piece.chords.length, piece.sections.length]).toEqual([
    "the",
    4,
    1,
  ]);
  await close();
  expect(await update()).toMatchObject({ added: 1, works: 5 });
});

// As above: this test and its fixture never change.
test("a catalogue of format 3 keeps its metadata, its recordings' sound, and what it could not read", async () => {
  const { at, update } = setUp({ "new.mid": midi(borrowing(500, 7)), ...tunes("songs", 20, 21) });
  cpSync("test/catalogue/format-3", at("saved"), { recursive: true });
  const [{ hits, unchecked }] = await scan([at("new.mid")], { in: [at("saved")] });
  expect(hits[0]).toMatchObject({
    work: "/tmp/made-up-tunes/7.mid",
    metadata: { title: "Seventh", year: 1950, other: { label: "Own" } },
  });
  expect(unchecked.map(({ work }) => work)).toEqual(["/tmp/made-up-tunes/broken.mid"]);
  const [bySound] = await scan(["examples/hum.mp3"], { in: [at("saved")], method: "sound" });
  expect(bySound.hits[0]).toMatchObject({
    work: "/tmp/made-up-tunes/hum.mp3",
    level: "same",
    passages: [{ kind: "sound", semitones: 0, tempo: 1 }],
  });
  expect(await update()).toMatchObject({ added: 1, works: 3 });
});
