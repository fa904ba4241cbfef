import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { scan } from "../../src/api/index.ts";
import { book, setUp } from "../support/catalogues.ts";
import { reprise } from "../support/cli.ts";
import { borrowing, midi, tune, tunes } from "../support/collections.ts";
import { writeFiles } from "../support/folders.ts";

const expected = { title: "Für Élise; no. 1", artist: "Trad.", year: 1867 };
const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["commas", 'file,title,artist,year\nsongs/0.mid, "Für Élise; no. 1" ,Trad.,1867\n'],
  [
    "semicolons, a mark and capitals",
    '\ufeffFile;TITLE;Artist;Year\r\n0.mid;"Für Élise; no. 1";Trad.;1867\r\n;;;\r\n',
  ],
  [
    "tabs, in UTF-16",
    utf16(
      "Year\tFile name\tTitle\tArtist\r\n01/05/1867\tsongs\\0.mid\tFür Élise; no. 1\tTrad.\r\n",
    ),
  ],
  [
    "a line that names the delimiter",
    'sep=;\nnotes, mine, own, all;path;title;artist;year\n;0;"Für Élise; no. 1"; Trad. ;1867.0',
  ],
  [
    "lines above the header",
    'Our "best" songs, 1850 to now, all of them\nID;7\n\nFile Name;Song Title;Composer;Date\n0.mid;"Für Élise; no. 1";Trad.;18670501',
  ],
  [
    "other names for its columns",
    "Export,,,\nFILE_NAME,Title,Writer(s),Release Year\n0.mid,Für Élise; no. 1,Trad.,c. 1867",
  ],
])("a sheet is read with %s", async (_, csv) => {
  const { at, update, described, notices } = setUp({ ...tunes("songs", 0, 2), "a.csv": csv });
  await update({ metadata: at("a.csv") });
  expect(await described()).toEqual({ "songs/0.mid": expected, "songs/1.mid": {} });
  expect(notices).toEqual([]);
});

test("it is added later, outlasts a change of its file, and shows with its other columns", async () => {
  const { root, at, update, described } = setUp({
    ...tunes("songs", 0, 9),
    "a.csv":
      'file,title,year,Publisher,Date added,ISWC\n7.mid,"Made up" (live),1950,=Acme,2020-01-01,',
    "new.mid": midi(borrowing(500, 7)),
  });
  await update();
  expect(await update({ metadata: at("a.csv") })).toMatchObject({ updated: 1, unchanged: 8 });
  expect(await update({ metadata: at("a.csv") })).toMatchObject({ updated: 0 });
  writeFiles(root, { "songs/7.mid": midi(tune(7, 20)) });
  await update();
  expect((await described())["songs/7.mid"]).toEqual({
    title: '"Made up" (live)',
    year: 1950,
    other: { Publisher: "=Acme", "Date added": "2020-01-01" },
  });
  const run = (line) => reprise(line.split(" "), { cwd: root }).stdout;
  const shown = '7.mid ("Made up" (live), 1950; Publisher: =Acme; Date added: 2020-01-01)';
  expect(run("scan new.mid --in saved --before 1951 --csv hits.csv")).toContain(shown);
  expect(run("index --list --to saved")).toContain(shown);
  expect(readFileSync(at("hits.csv"), "utf8")).toContain('"Publisher: =Acme; Date added');
});

test("doubtful rows are reported and not used, and a bad file is refused first", async () => {
  const { at, update, described, notices } = setUp({
    ...tunes("songs/a", 0, 5),
    ...tunes("songs/b", 0, 1),
    "a.csv": [
      "file,title,year",
      "0.mid,,1950",
      "9.mid,,1960",
      "a/0.mid,,soon",
      "1.mid,One,1950",
      "songs/a/1,Another,1951",
      "2.mid,Hello, Dolly,",
      "3.mid,Twice,1953",
      "3.mid,Twice,1953",
    ].join("\n"),
    "b.csv": "song,when\n",
    "c.csv": Buffer.from("file,title\n0.mid,Für", "latin1"),
  });
  await expect(update({ metadata: at("b.csv") })).rejects.toThrow(/b\.csv: it has no header/);
  await expect(update({ metadata: at("c.csv") })).rejects.toThrow(/c\.csv: it is not UTF-8/);
  await update({ metadata: at("a.csv") });
  expect(notices).toEqual([
    'a.csv: rows that have more cells than the header, and were not used: 7 ("2.mid").',
    'a.csv: rows that have a date that is not a year of four digits: 4 ("soon").',
    'a.csv: rows that name no work in the catalogue: 3 ("9.mid").',
    'a.csv: rows that name several files, and were not used: 2 ("0.mid").',
    'a.csv: rows that say different things of one file, and were not used: 5 ("1.mid"), 6 ("songs/a/1").',
  ]);
  const known = Object.entries(await described()).filter(([, each]) => Object.keys(each).length);
  expect(known).toEqual([["songs/a/3.mid", { title: "Twice", year: 1953 }]]);
});

test("a year is cleared by a dash, or by emptying the cell that gave it", async () => {
  const { root, at, update, described, notices } = setUp({
    ...tunes("songs", 0, 3),
    "a.csv": "file,year\n0.mid,1950\n1.mid,1951\n2.mid,1952",
    "b.csv": "file,year\n1.mid,-\n2.mid,",
  });
  await update({ metadata: at("a.csv") });
  writeFiles(root, { "a.csv": "file,year\n0.mid,\n1.mid,1951\n2.mid,1952" });
  for (const sheet of ["a.csv", "b.csv"]) await update({ metadata: at(sheet) });
  expect(Object.values(await described())).toEqual([{}, {}, { year: 1952 }]);
  expect(notices).toEqual([expect.stringMatching(/write - to clear it\): 3 \("2.mid"\)/)]);
  const [{ searched }] = await scan([at("songs/0.mid")], { in: [at("saved")], before: 2000 });
  expect(searched).toBe(1);
});

test("rows are joined by a column that holds a file's name, a title or a known value", async () => {
  const { at, update, described, notices } = setUp({
    ...tunes("songs", 0, 1),
    "songs/book.abc": book(["The Mill", "CEGc|"], ["Reel", "DFAd|"], ["Reel", "EGBe|"]),
    "a.csv": "Cat. no.,ISWC\n0,T-1",
    "b.csv": "Year,iswc\n1950,T-1",
    "c.csv": "Song,Year\nthe  mill,1850\nReel,1860",
  });
  await expect(update({ metadata: at("a.csv"), join: "no" })).rejects.toThrow(/a column "no"/);
  for (const [sheet, join] of Object.entries({ a: "cat no", b: "ISWC", c: "song" }))
    await update({ metadata: at(`${sheet}.csv`), join });
  expect(Object.values(await described()).map(({ year }) => year)).toEqual([
    1950,
    1850,
    undefined,
    undefined,
  ]);
  expect(notices).toEqual([expect.stringMatching(/several files.*"Reel"/)]);
});

test("a file's own credits fill a sheet's gaps, in a folder as in a catalogue", async () => {
  const kern = (records) => `${records}\n**kern\n*M4/4\n4c\n4e\n4g\n4cc\n=2\n4b\n4a\n2g\n*-\n`;
  const { root, at, update, described } = setUp({
    "songs/dated.krn": kern("!!!OTL: The Mill\n!!!COM: Trad.\n!!!ODT: 1850"),
    "songs/encoded.krn": kern("!!!OTL: The Well\n!!!END: 1994/01/02"),
    "new.mid": midi(tune(1)),
    "a.csv": "file,title,year\ndated,The Old Mill,",
  });
  await update({ metadata: at("a.csv") });
  expect(await described()).toEqual({
    "songs/dated.krn": { title: "The Old Mill", artist: "Trad.", year: 1850 },
    "songs/encoded.krn": { title: "The Well" },
  });
  const dated = (source) => scan([at("new.mid")], { in: [at(source)], before: 2000 });
  for (const source of ["songs", "saved"]) expect((await dated(source))[0].searched).toBe(1);
  writeFiles(root, { "a.csv": "file,year\ndated,-" });
  await update({ metadata: at("a.csv") });
  await expect(dated("saved")).rejects.toThrow(/2 have no year/);
});

test("a name may leave out two extensions, unless a file has it with one", async () => {
  const files = ["a.v2.mid", "b.mid", "b.1.mid"].map((name, i) => [`songs/${name}`, midi(tune(i))]);
  const { at, update, described } = setUp({
    ...Object.fromEntries(files),
    "a.csv": "file,year\na,1950\nb,1951",
  });
  await update({ metadata: at("a.csv") });
  expect(await described()).toEqual({
    "songs/a.v2.mid": { year: 1950 },
    "songs/b.1.mid": {},
    "songs/b.mid": { year: 1951 },
  });
});
