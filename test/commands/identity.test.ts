// A work stays itself as its file is edited, moved, merged or deleted.
import { cpSync, mkdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { inspect, removeWorks, scan, scanReport } from "../../src/api/index.ts";
import { decode } from "../../src/report/html/page.ts";
import { book, setUp } from "../support/catalogues.ts";
import { reprise } from "../support/cli.ts";
import { borrowing, midi, tune, tunes } from "../support/collections.ts";
import { writeFiles } from "../support/folders.ts";
import { sung, wav } from "../support/sound.ts";

const [A, B, C] = [
  "CEGc|BAGE|DFAd|cAFD|EGBe|dBGE|FAcA|G2C2|",
  "G2FE|D/E/FG2|c3B|AGA2|E2DC|F/G/AB2|e3d|cBc2|",
  "ccGG|AAG2|E/F/E/D/CE|D3G|ceg2|fdB2|A/B/c/d/eB|c4|",
];
const years = (works) =>
  Object.fromEntries(Object.entries(works).map(([id, { year }]) => [id.slice(6), year]));

describe("metadata follows the music", () => {
  test("and not the path, where another song has taken its place", async () => {
    const { root, at, update, described, notices } = setUp({
      "songs/edited.mid": midi(tune(1)),
      "songs/replaced.mid": midi(tune(2)),
      "songs/borrower.mid": midi(tune(4)),
      "query.mid": midi(tune(3)),
      "a.csv": "file,year\nedited.mid,1901\nreplaced.mid,1902\nborrower.mid,1903",
    });
    await update({ metadata: at("a.csv") });
    writeFiles(root, {
      "songs/edited.mid": midi(
        tune(1).map(([at, length, pitch], i) => [at, length, pitch + (i === 20 ? 3 : 2)]),
      ),
      "songs/borrower.mid": midi(borrowing(5, 4)),
      "songs/replaced.mid": midi(tune(3)),
    });
    const [{ hits }] = await scan([at("query.mid")], { in: [at("songs"), at("saved")] });
    expect([hits[0].work, hits[0].metadata]).toEqual([at("songs/replaced.mid"), undefined]);
    expect(await update()).toMatchObject({ added: 0, updated: 3 });
    expect(years(await described())).toEqual({ "edited.mid": 1901 });
    expect(notices).toEqual([expect.stringMatching(/music has gone, with its metadata: 2,/)]);
  });

  test("of a recording, which may be encoded again", async () => {
    const { root, at, update, described } = setUp({
      "songs/a.wav": wav(sung(tune(1, 8))),
      "songs/b.wav": wav(sung(tune(2, 8))),
      "a.csv": "file,year\na.wav,1901\nb.wav,1902",
    });
    await update({ metadata: at("a.csv") });
    writeFiles(root, {
      "songs/a.wav": wav(sung(tune(1, 8)).map((sample) => sample / 2)),
      "songs/b.wav": wav(sung(tune(3, 8))),
    });
    await update();
    expect(years(await described())).toEqual({ "a.wav": 1901 });
  });

  test("as tunes are put into a book, edited and taken out", async () => {
    const { root, at, update, described, notices } = setUp({
      "songs/book.abc": book(A, B),
      "songs/one.abc": book("EDCD|EEE2|DDD2|EGG2|"),
      "a.csv": "file,year\nbook.abc#1,1850\nbook.abc#2,1950\none.abc,1700",
    });
    const metadata = at("a.csv");
    await update({ metadata });
    writeFiles(root, {
      "songs/book.abc": book(C, A, B.replace("cBc2", "cde2")),
      "songs/one.abc": book("EDCD|EEE2|DDD2|EGG2|", "gfed|ceAc|"),
    });
    const after = { "book.abc#2": 1850, "book.abc#3": 1950, "one.abc#1": 1700 };
    expect(await update()).toMatchObject({ added: 2, updated: 3, works: 5 });
    expect(years(await described())).toEqual(after);

    // The sheet is given again as it was, and then with its numbers put right.
    await update({ metadata });
    expect(years(await described())).toEqual(after);
    expect(notices).toEqual([expect.stringMatching(/number a tune as it was before/)]);
    writeFiles(root, { "a.csv": "file,year\nbook.abc#1,2000\nbook.abc#2,1850\nbook.abc#3,1951" });
    await update({ metadata });
    expect(years(await described())).toEqual({ ...after, "book.abc#1": 2000, "book.abc#3": 1951 });

    writeFiles(root, { "songs/book.abc": book("gege|fdfd|", C), "songs/own.abc": book(A) });
    await update();
    expect(years(await described())).toEqual({
      "book.abc#2": 2000,
      "one.abc#1": 1700,
      "own.abc": 1850,
    });
    expect(notices.at(-1)).toMatch(/has gone, with its metadata: 1, such as songs.book\.abc#3/);
  });

  test("as files are renumbered", async () => {
    const { root, at, update, described } = setUp({
      ...tunes("songs", 0, 2),
      "a.csv": "file,year\n0.mid,1950\n1.mid,1951",
    });
    await update({ metadata: at("a.csv") });
    const [first, second, third] = [9, 0, 1].map((n) => midi(tune(n)));
    writeFiles(root, { "songs/0.mid": first, "songs/1.mid": second, "songs/2.mid": third });
    await update();
    expect(years(await described())).toEqual({ "1.mid": 1950, "2.mid": 1951 });

    renameSync(at("songs/2.mid"), at("songs/3.mid"));
    renameSync(at("songs/1.mid"), at("songs/2.mid"));
    renameSync(at("songs/0.mid"), at("songs/1.mid"));
    expect(await update()).toMatchObject({ works: 3 });
    expect(years(await described())).toEqual({ "2.mid": 1950, "3.mid": 1951 });
  });

  test("as a folder is renamed, though a copy is a work of its own", async () => {
    const { root, at, update, described, notices } = setUp({
      ...tunes("songs/a", 0, 2),
      ...tunes("songs/b", 0, 1),
      "songs/book.abc": book(A, B),
      "songs/more.zip": zipSync(tunes("in", 4, 5)),
      "a.csv": "file,year\na/0.mid,1950\n1.mid,1951\nb/0.mid,1952\nbook.abc#2,1953\n4.mid,1954",
    });
    const metadata = at("a.csv");
    await update({ metadata });
    const before = years(await described());
    renameSync(at("songs"), at("tunes"));
    writeFiles(root, { "tunes/a/1.mid": midi(tune(1, 20)) });
    expect(await update({}, ["tunes"])).toMatchObject({ added: 0, updated: 6, works: 6 });
    expect(years(await described())).toEqual(before);
    expect(Object.keys(await described()).filter((id) => !id.startsWith("tunes"))).toEqual([]);
    expect(await update({ metadata }, ["tunes"])).toMatchObject({ unchanged: 6 });
    expect(notices).toEqual(["Files that have moved: 5."]);

    cpSync(at("tunes"), at("songs"), { recursive: true });
    expect(await update()).toMatchObject({ added: 6, works: 12 });
  });
});

describe("two catalogues", () => {
  test("with different music at one path keep both, apart", async () => {
    const { root, at, update, described } = setUp({
      ...tunes("songs", 0, 9),
      "new.mid": midi([
        ...borrowing(500, 7),
        ...borrowing(501, 20).map(([t, ...n]) => [t + 64, ...n]),
      ]),
    });
    await update({ to: at("a") });
    writeFiles(root, { "songs/7.mid": midi(tune(20)) });
    await update({ to: at("b") });
    const hitsIn = async (...names) => {
      const options = { in: names.map(at), threads: 1 };
      const scans = await scan([at("new.mid")], options);
      const [{ hits }] = (await scanReport(scans, [at("new.mid")], options)).scans;
      expect(new Set(hits.map(({ tune }) => tune.work)).size).toBe(hits.length);
      const strong = scans[0].hits.filter(({ level }) => level === "strong");
      return strong.map(({ work }) => work).sort();
    };
    const both = await hitsIn("a", "b");
    expect(both).toEqual([at("songs/7.mid"), expect.stringMatching(/songs.7\.mid~[\da-f]{8}$/)]);

    await update({ to: at("once") }, ["a", "b"]);
    for (const name of ["a", "b", "b", "once", "songs"]) await update({}, [name]);
    expect(Object.keys(await described())).toHaveLength(10);
    expect(await described("once")).toEqual(await described());
    expect(await hitsIn("saved")).toEqual(both);
    expect(await removeWorks([both[1]], { from: at("saved") })).toEqual({ removed: 1, works: 9 });
    expect(await hitsIn("saved")).toEqual([both[0]]);
  });

  test("merge the latest correction in any order, and all the tunes that either has", async () => {
    const { root, at, update, described } = setUp({
      "songs/book.abc": book(A, B),
      "a.csv": "file,title,year\nbook.abc#2,Second,1950",
    });
    await update({ to: at("old"), metadata: at("a.csv") });
    writeFiles(root, { "a.csv": "file,year\nbook.abc#2,1850" });
    await update({ to: at("new"), metadata: at("a.csv") }, ["songs/book.abc#2"]);
    const orders = [[["old"], ["new"]], [["new"], ["old"]], [["old", "new"]], [["new", "old"]]];
    for (const [n, commands] of orders.entries()) {
      for (const sources of commands) await update({ to: at(`merged${n}`) }, sources);
      expect(await described(`merged${n}`)).toEqual({
        "songs/book.abc#1": {},
        "songs/book.abc#2": { title: "Second", year: 1850 },
      });
    }
  });
});

describe("with the originals gone", async () => {
  const { root, at, update } = setUp({
    ...tunes("Client/songs/old", 0, 9),
    "Client/songs/book.abc": book(A, B),
    "Client/new.mid": midi(borrowing(500, 7)),
  });
  await update({}, ["Client/songs"]);
  rmSync(at("Client/songs"), { recursive: true });
  const run = (...args) => reprise(args, { cwd: root });
  const [query, id] = [at("Client/new.mid"), at("Client/songs/old/7.mid")];
  const pageText = () =>
    JSON.stringify(decode(readFileSync(at("page.html"), "utf8").match(/text\/plain">([^<]+)/)[1]));

  test("a page names works from the indexed folder down", () => {
    run("scan", query, "--in", at("saved"), "--html", "page.html");
    expect(pageText()).toContain('"songs/old/7.mid"');
    expect(pageText()).not.toMatch(/Client|reprise-\w{6}\//);
  });

  test("a hit is compared by its id, or by the name on the page", async () => {
    const compared = run("compare", query, id, "--in", "saved", "--json", "--html", "page.html");
    expect([compared.status, compared.json.level]).toEqual([0, "strong"]);
    expect(pageText()).toContain('"songs/old/7.mid"');
    expect(pageText()).not.toContain("Client");
    expect(run("compare", query, "saved/songs/old/7.mid", "--json").json.score).toBe(
      compared.json.score,
    );
    expect(await inspect([at("saved/book.abc#2")])).toMatchObject([
      { work: at("Client/songs/book.abc#2") },
    ]);
    await expect(inspect([at("saved/book.abc#3")])).rejects.toThrow(/holds no such work/);
  });

  test("the lists of a split can be read, from any folder", () => {
    const { split } = run("dedupe", "saved", "--split", "3:1", "--out", "lists", "--json").json;
    mkdirSync(at("elsewhere"));
    const read = split.map(({ file }) =>
      reprise(["inspect", `@${at(file)}`, "--json"], { cwd: at("elsewhere") }).lines.map(
        ({ work }) => work,
      ),
    );
    expect(read.map(({ length }) => length)).toEqual(split.map(({ works }) => works));
    expect(new Set(read.flat()).size).toBe(11);
    const [{ searched }] = run("scan", query, "--in", `@${split[0].file}`, "--json").lines;
    expect(searched).toBe(split[0].works);
  });
});

test("--fail-on does not clear a song that it could not read", () => {
  const { root } = setUp({
    ...tunes("songs", 0, 9),
    "songs/cut.mid": "MThd",
    "new/own.mid": midi(tune(600)),
    "new/notes.txt": "not music",
  });
  const run = (...more) =>
    reprise(["scan", "new", "--in", "songs", "--json", ...more], { cwd: root });
  const gate = ["--fail-on", "strong", "--allow-unchecked", "1"];
  expect(run(...gate).status).toBe(0);
  writeFiles(root, { "new/empty.mid": "", "new/other.mid": midi(tune(601)) });
  const { status, lines, stderr } = run(...gate);
  expect([status, lines.length]).toEqual([2, 2]);
  expect(stderr).toMatch(/empty\.mid[\s\S]*2 inputs were not checked/);
  expect(run().status).toBe(0);
});
