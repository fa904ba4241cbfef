import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { index, listWorks, removeWorks, scan } from "../../src/index.ts";
import { Feed } from "../../src/sources/feed.ts";
import { listSources } from "../../src/sources/listing.ts";
import { namesInPath } from "../../src/sources/path-names.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { abcOf, midiOf, pitchesOf, readerIn, tarOf } from "./support.ts";

const LONG = `${"a long name ".repeat(12)}茉莉花.mid`;
const songs = {
  "./set/Made Up/Tune 1.mid": midiOf(1),
  "set/README": "hello",
  "set/._a.mid": "junk",
  "set/cover.jpg": randomBytes(200_000),
  [`set/${LONG}`]: midiOf(2),
  "set/book.abc": `${abcOf(3)}\n${abcOf(4)}`,
};
const NAMES = ["set/Made Up/Tune 1.mid", `set/${LONG}`, "set/book.abc#1", "set/book.abc#2"];
const tar = await tarOf(songs);
const table = readFileSync("test/sources/tables/snappy.parquet");
const inner = {
  "a.tar.gz": gzipSync(await tarOf({ "1.mid": midiOf(1) })),
  "b.zip": zipSync({ "2.mid": midiOf(2), "c.zip": zipSync({ "3.mid.gz": gzipSync(midiOf(3)) }) }),
  "d.parquet": table,
};
const many = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`${n}.mid`, midiOf(n)]));
const LFS = "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 9\n";
const cwd = tempFolder({
  "songs.tar": tar,
  "songs.tgz": gzipSync(tar),
  "no-extension": gzipSync(tar),
  "outer.tar": await tarOf(inner),
  "outer.zip": zipSync(inner),
  "large.tar": await tarOf({
    "in.zip": zipSync({ "noise.bin": new Uint8Array(2 ** 24), "1.mid": midiOf(1) }, { level: 0 }),
  }),
  "many.tar": await tarOf(many),
  "cut.tar": (await tarOf({ "1.mid": midiOf(1), "b/2.mid": midiOf(2) })).subarray(0, 1540),
  "cut.tar.gz": gzipSync(tar).subarray(0, 150_000),
  "deep.gz": Array(9)
    .fill()
    .reduce((bytes) => gzipSync(bytes), tar),
  "twice.tar": await tarOf([1, 2].map((n) => ["a.mid", midiOf(n)])),
  "beats.tar": await tarOf({
    "1/a.mid": midiOf(1),
    "1/versions/b.mid": midiOf(1),
    "1/beat_midi.txt": "0.25 1 1\n1.75 1 1\n",
  }),
  "shard.tar": await tarOf({
    "01.json": '{"title": "First", "year": 1901}',
    "01.mid": midiOf(1),
    "02.mid": midiOf(2),
    "02.json": '{"title": "Second"}',
  }),
  "web/good.mid": midiOf(1),
  "web/empty.mid": "",
  "web/page1.mid": "<!DOCTYPE html><html>Not found</html>",
  "web/page2.mid": "<HTML><BODY>Moved</BODY></HTML>",
  "web/prose.abc": "To be written.",
  "web/pointer.mid": LFS,
  "web/pointer.jsonl": LFS,
  "web/pointer.parquet": LFS,
  "web/pointer.png": LFS,
  "web/index.html": "<html></html>",
  "web/songs.7z": Buffer.from("377abcaf271c0004", "hex"),
  "web/tar.mid": tar,
  "1.mid": midiOf(1),
});
const read = readerIn(cwd);

test.each(["songs.tar", "songs.tgz", "no-extension"])("%s gives every work", async (name) => {
  const { ids, pitches, pieces, skipped } = await read(name);
  expect(ids).toEqual(NAMES.map((inside) => `${name}/${inside}`));
  expect(pitches).toEqual([1, 2, 3, 4].map(pitchesOf));
  expect(pieces[0]).toMatchObject({ title: "Tune 1", artist: "Made Up" });
  expect(skipped).toEqual([]);
});

test.each(["songs.tgz", "outer.tar", "outer.zip"])("each id in %s is a SOURCE", async (name) => {
  const all = await read(name);
  for (const [i, id] of all.ids.entries()) {
    expect(await read(id)).toMatchObject({ ids: [id], pitches: [all.pitches[i]], skipped: [] });
  }
  expect((await read([all.ids[0], name])).ids).toEqual(all.ids);
});

test.each(["outer.tar", "outer.zip"])(
  "%s gives the works of the containers in it",
  async (name) => {
    const { ids, pitches } = await read(name);
    expect(ids.slice(0, 4)).toEqual(
      ["a.tar.gz/1.mid", "b.zip/2.mid", "b.zip/c.zip/3.mid.gz", "d.parquet#1"].map(
        (id) => `${name}/${id}`,
      ),
    );
    expect(pitches).toEqual([1, 2, 3, 1, 2, 3, 4, 5, 6].map(pitchesOf));
    expect((await read(`${name}/b.zip`)).ids).toEqual(ids.slice(1, 3));
  },
);

test("a zip in a tar may be larger than what is held in memory", async () => {
  expect((await read("large.tar")).ids).toEqual(["large.tar/in.zip/1.mid"]);
});

test.each([
  ["cut.tar", "1.mid"],
  ["cut.tar.gz", NAMES[0]],
])("%s gives the works before the cut, and says that it is cut off", async (name, first) => {
  const { ids, skipped } = await read(name);
  expect(ids).toEqual([`${name}/${first}`]);
  expect(skipped).toContainEqual(expect.stringMatching(`^${name}: it is a damaged or cut-off`));
});

test.each([
  ["songs.tgz/gone.mid", /gone.mid: the archive holds no such file/],
  ["songs.tgz/set/README", /README: it is not MIDI/],
  ["deep.gz", /inside too many archives/],
])("%s is refused with its cause", (name, cause) => expect(read(name)).rejects.toThrow(cause));

test("two members of one name are two works", async () => {
  expect((await read("twice.tar")).ids).toEqual(["twice.tar/a.mid", "twice.tar/a.mid (1)"]);
});

test("a member has the beats and the description beside it, whichever comes first", async () => {
  for (const source of ["beats.tar", "beats.tar/1/a.mid"])
    expect((await read(source)).downbeats[0].slice(0, 2)).toEqual([0.5, 3.5]);
  expect((await read("beats.tar")).downbeats[1][0]).toBe(0);
  expect(await read("shard.tar")).toMatchObject({
    pieces: [{ title: "First", year: 1901 }, { title: "Second" }],
    skipped: [],
  });
});

test("an archive is read only a little ahead of its works' turn", async () => {
  const feed = new Feed(listSources([`${cwd}/many.tar`]), 1, () => true);
  for (let i = 0; i < 300; i++) await feed.more();
  expect(feed.length).toBe(1024);
  expect(await feed.more()).toBeGreaterThan(0);
  await feed.close();
});

test("threads give the same works in the same order, and a pipe does too", () => {
  const inspect = (source, threads, input) =>
    reprise(["inspect", source, "--json", "--threads", threads], { cwd, input }).lines;
  const alone = inspect("many.tar", "1");
  expect(alone).toHaveLength(3000);
  expect(inspect("many.tar", "3")).toEqual(alone);
  expect(inspect("-", "1", gzipSync(tar)).map(({ work }) => work)).toEqual(
    NAMES.map((name) => `-/${name}`),
  );
});

test("no file with a music extension vanishes, and those with one cause share a line", () => {
  const { status, stderr } = reprise(["inspect", "web", "--json"], { cwd });
  expect(status).toBe(0);
  expect(stderr.trim().split("\n")).toEqual([
    "Skipped web/empty.mid: it is empty",
    expect.stringMatching(/^Skipped 2 alike, web.page1.mid, web.page2.mid: it is a web page/),
    expect.stringMatching(/^Skipped 3 alike, .*jsonl, .*mid, .*parquet: it is a Git LFS pointer/),
    expect.stringMatching(/prose.abc: it is not MIDI/),
    expect.stringMatching(/songs.7z: it is packed as 7z/),
    expect.stringMatching(/tar.mid: it is a tar archive, not one piece/),
  ]);
});

test("a catalogue follows a container's changes, and shares no work with it", async () => {
  const [source, to] = [`${cwd}/changing.tar`, `${cwd}/catalogue`];
  writeFileSync(
    source,
    await tarOf({ "1.mid": midiOf(1), "2.mid": midiOf(2), "t.parquet": table }),
  );
  expect(await index([source], { to })).toMatchObject({ added: 8, works: 8 });
  writeFileSync(
    source,
    await tarOf({ "1.mid": midiOf(1), "2.mid": midiOf(9), "t.parquet": table }),
  );
  expect(await index([source], { to })).toMatchObject({ added: 0, updated: 1, unchanged: 7 });
  const [{ searched }] = await scan([`${cwd}/1.mid`], { in: [to, source] });
  expect(searched).toBe(8);
  await removeWorks([`${source}/t.parquet#2`], { from: to });
  expect(await removeWorks([`${source}/t.parquet`], { from: to })).toEqual({
    removed: 5,
    works: 2,
  });
  expect((await listWorks(to)).map(({ work }) => work)).toEqual(
    [1, 2].map((n) => `${source}/${n}.mid`),
  );
});

test.each([
  ["clean_midi/The Band/Some Song.2.mid", { title: "Some Song", artist: "The Band" }],
  ["dataset/Ann_Writer/A_Song/A_Song.mxl", { title: "A Song", artist: "Ann Writer" }],
  ["歌手/茉莉花.mid", { title: "茉莉花", artist: "歌手" }],
  ["POP909/001/001.mid", undefined],
  ["POP909/001/versions/001-v1.mid", undefined],
  ["lmd_matched/A/TRAAAGR128F425B14B/1d9d16a9da90c090809c153754823c2b.mid", undefined],
  ["Songs/Tune.mid", undefined],
  ["Tune.mid", undefined],
])("the path %s names %o", (path, names) => expect(namesInPath(path)).toEqual(names));
