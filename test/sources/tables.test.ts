import { readdirSync, readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { tempFolder } from "../support/folders.ts";
import { abcOf, midiOf, pitchesOf, readerIn } from "./support.ts";

const SIX = [1, 2, 3, 4, 5, 6];
const written = Object.fromEntries(
  readdirSync("test/sources/tables").map((name) => [
    name,
    readFileSync(`test/sources/tables/${name}`),
  ]),
);
const json = JSON.stringify;
const lines = (rows) => `${rows.map((row) => json(row)).join("\n")}\n`;
const rows = SIX.map((n) => ({
  Title: `Tune ${n}`,
  composer: "Made Up",
  year: 1900 + n,
  text: abcOf(n),
}));
const csv = (delimiter, end = "\n") =>
  [Object.keys(rows[0]), ...rows.map((row) => Object.values(row).map((cell) => `"${cell}"`))]
    .map((cells) => cells.join(delimiter))
    .join("\n")
    .replaceAll("\n", end);
const muspy = (n) => ({
  metadata: { title: `Tune ${n}`, creators: ["Made Up"] },
  resolution: 24,
  tracks: [{ notes: pitchesOf(n).map((pitch, i) => ({ time: 24 * i, duration: 24, pitch })) }],
});

const described = {
  "rows.jsonl": lines(rows),
  "lines.json": lines(rows),
  "rows.jsonl.gz": gzipSync(lines(rows)),
  "list.json": json(rows, null, 2),
  "inside.json": json({ info: { version: 1 }, tags: ["folk"], tunes: rows }),
  "keyed.json": json(Object.fromEntries(rows.map((row) => [row.Title, row]))),
  "rows.csv": csv(","),
  "csv-without-extension": csv(","),
  "excel.csv": `\ufeffsep=;\r\n${csv(";", "\r\n")}`,
  "unicode.tsv": Buffer.from(`\ufeff${csv("\t")}`, "utf16le"),
};
const bare = {
  "texts.json": json(SIX.map(abcOf)),
  "by-id.json": json(Object.fromEntries(SIX.map((n) => [`id${n}`, abcOf(n)]))),
  "headless.csv": SIX.map((n) => `"${abcOf(n)}"\n`).join(""),
  "escaped.csv": `abc\n${SIX.map((n) => abcOf(n).replaceAll("\n", "\\n")).join("\n")}`,
  "base64.jsonl": lines(SIX.map((n) => ({ midi: Buffer.from(midiOf(n)).toString("base64") }))),
  "fenced.jsonl": lines(SIX.map((n) => ({ reply: `Here:\n\`\`\`abc\n${abcOf(n)}\`\`\`\nEnjoy.` }))),
  "python.jsonl": SIX.map((n) => `{"loss": NaN, "abc": ${json(abcOf(n))}}\n`).join(""),
  "muspy.jsonl": lines(SIX.map(muspy)),
  "session.jsonl": lines(
    SIX.map((n) => ({
      meter: "4/4",
      mode: "Cmajor",
      abc: abcOf(n).split("\n")[3].replace(/\w{3}/g, "$&|"),
    })),
  ),
};
const read = readerIn(
  tempFolder({
    ...written,
    ...described,
    ...bare,
    "two.jsonl": lines(SIX.map((n) => ({ prompt: abcOf(n + 1), output: abcOf(n) }))),
    "gaps.jsonl": `${json({ abc: abcOf(1) })}\n{"abc": null}\n{"abc": "Sorry."}\n{"abc": "X:1\n${json({ abc: abcOf(5) })}`,
    "book.jsonl": lines([{ abc: abcOf(1) }, { abc: `${abcOf(2)}\n${abcOf(3)}` }]),
    "cut.json": json(rows).slice(0, -20),
    "cut.arrow": written["nested.arrow"].subarray(0, -100),
    "cut.parquet": written["snappy.parquet"].subarray(0, -100),
    "tokens.json": json({ ids: [Array(40).fill(7)], programs: [[0, false]] }),
    "song.json": json(muspy(1)),
    "mixed/song.json": json(muspy(1)),
    "mixed/labels.csv": "file,year\nsong.json,1900\n",
    "mixed/config.json": json({ layers: [1, 2] }),
    "mixed/broken.json": '{"a": [',
    "mixed/tokens.parquet": written["tokens.parquet"],
  }),
);
const FLAT = Object.keys(written).filter((name) => /^(snappy|gzip|brotli|zstd|lz4)\./.test(name));

test.each([...FLAT, ...Object.keys(described)])(
  "%s gives each row with its facts",
  async (name) => {
    const { ids, pitches, pieces, skipped } = await read(name);
    expect(ids).toEqual(SIX.map((n) => `${name}#${n}`));
    expect(pitches).toEqual(SIX.map(pitchesOf));
    expect(pieces).toMatchObject(
      SIX.map((n) => ({ title: `Tune ${n}`, artist: "Made Up", year: 1900 + n })),
    );
    expect(skipped).toEqual([]);
    expect((await read(`${name}#5`)).pitches).toEqual([pitchesOf(5)]);
  },
);

test.each([...Object.keys(bare), "chat.parquet"])("%s gives each row", async (name) => {
  expect(await read(name)).toMatchObject({ pitches: SIX.map(pitchesOf), skipped: [] });
});

test.each([
  ["nested.parquet", 130],
  ["nested.arrow", 6],
])("%s keeps its rows' numbers across nulls, pages and batches", async (name, length) => {
  const numbers = Array.from({ length }, (_, i) => i + 1).filter((n) => n !== 3);
  const { ids, pitches, pieces, skipped } = await read(name);
  expect(ids).toEqual(numbers.map((n) => `${name}#${n}`));
  expect(pitches).toEqual(numbers.map(pitchesOf));
  expect(pieces.at(-1)).toMatchObject({ title: `Tune ${length}`, artist: "Made Up" });
  expect(skipped).toEqual([`${name}#3: it has nothing in the column "audio.bytes"`]);
  expect((await read([`${name}#${length}`, `${name}#2`])).pitches).toEqual(
    [2, length].map(pitchesOf),
  );
});

test("a row of several tunes gives each an id that names it again", async () => {
  expect((await read("book.jsonl")).ids).toEqual([
    "book.jsonl#1",
    "book.jsonl#2#1",
    "book.jsonl#2#2",
  ]);
  expect(await read("book.jsonl#2#2")).toMatchObject({ pitches: [pitchesOf(3)], skipped: [] });
});

test("where two columns hold music, the user picks one", async () => {
  await expect(read("two.jsonl")).rejects.toThrow(/"prompt", "output" all hold music.*--column/);
  const { pitches } = await read(["two.jsonl", "rows.csv"], { column: ["output"] });
  expect(pitches).toEqual([...SIX, ...SIX].map(pitchesOf));
});

test("a bad row is named, and costs no other", async () => {
  expect(await read("gaps.jsonl")).toMatchObject({
    ids: ["gaps.jsonl#1", "gaps.jsonl#5"],
    skipped: [/#2: it has nothing/, /#3: it is not MIDI/, /#4: the line is not JSON/].map(
      (reason) => expect.stringMatching(reason),
    ),
  });
});

test.each([
  ["cut.json", 5],
  ["cut.arrow", 3],
])("%s gives the rows before the cut, and says that it is cut off", async (name, whole) => {
  const { ids, skipped } = await read(name);
  expect(ids).toHaveLength(whole);
  expect(skipped.at(-1)).toMatch(`${name}: it is a damaged or cut-off`);
});

test.each([
  ["cut.parquet", /damaged or cut-off Parquet table/],
  ["tokens.parquet", /"input_ids" holds token ids.*decode them/],
  ["tokens.json", /"ids" holds token ids.*decode them/],
  ["mixed/labels.csv", /no column holds MIDI.*"file", "year"/],
  ["rows.csv#7", /rows.csv#7: there is no such row/],
])("%s is refused with its cause", (name, cause) => expect(read(name)).rejects.toThrow(cause));

test("in a folder, settings and labels are passed over, but no table that cannot be read", async () => {
  expect(await read("mixed")).toMatchObject({
    ids: ["mixed/song.json"],
    skipped: [/broken.json: it is a damaged/, /tokens.parquet: .*token ids/].map((reason) =>
      expect.stringMatching(reason),
    ),
  });
});

test("MusPy's JSON is one piece, with its chords, its pickup and no grace notes", async () => {
  const music = muspy(1);
  music.time_signatures = [{ time: 0, numerator: 3, denominator: 4 }];
  music.barlines = [0, 24, 96, 168, 240].map((time) => ({ time }));
  music.tracks.push({
    is_drum: false,
    notes: [{ time: 0, duration: 6, pitch: 50, is_grace: true }],
    chords: [{ time: 24, duration: 12, pitches: [48, 55] }],
  });
  const [piece] = await readPieces(Buffer.from(json(music)));
  expect(piece).toMatchObject({ title: "Tune 1", artist: "Made Up", downbeats: [1, 4, 7, 10] });
  expect(piece.parts.map(({ notes }) => [...notes.pitch])).toEqual([pitchesOf(1), [48, 55]]);
  expect([...piece.parts[1].notes.duration]).toEqual([0.5, 0.5]);
});

test.each([
  "snappy.parquet",
  "nested.arrow",
  "lz4.feather",
  "rows.csv",
  "rows.jsonl",
  "muspy.jsonl",
])("the bytes of %s never pass for one piece", (name) =>
  expect(readPieces(Buffer.from({ ...written, ...described, ...bare }[name]))).rejects.toThrow(
    /not one piece/,
  ),
);
