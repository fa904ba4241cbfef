// Data sets as programs really write them give what their tidy twins do.
import { gzipSync } from "node:zlib";
import { tableFromArrays, tableToIPC } from "@uwdata/flechette";
import { zipSync } from "fflate";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { PlainJson } from "../../src/formats/json.ts";
import { tempFolder } from "../support/folders.ts";
import { sung, wav } from "../support/sound.ts";
import { abcOf, midiOf, pitchesOf, readerIn, tarOf } from "./support.ts";

const THREE = [1, 2, 3];
const json = JSON.stringify;
const lines = (rows) => rows.map((row) => `${json(row)}\n`).join("");
const rows = THREE.map((n) => ({ title: `Tune ${n}`, year: null, abc: abcOf(n) }));
const csv = (sign) =>
  ["title", "year", "abc"].join(sign) +
  rows.map((row) => `\n${row.title}${sign}${sign}"${row.abc}"`).join("");
const arrow = (columns) => Buffer.from(tableToIPC(tableFromArrays(columns), { format: "stream" }));
const column = (name, all = rows) => all.map((row) => row[name]);
const parquet = (schema, columns) =>
  Buffer.from(
    parquetWriteBuffer({
      schema: [{ name: "root", num_children: Object.keys(columns).length }, ...schema],
      columnData: Object.entries(columns).map(([name, data]) => ({ name, data })),
    }),
  );
const leaf = (name, type = "BYTE_ARRAY", more = { converted_type: "UTF8" }) => ({
  name,
  type,
  repetition_type: "OPTIONAL",
  ...more,
});
const group = (name, num_children) => ({ name, num_children, repetition_type: "OPTIONAL" });
const list = (name) => [
  { ...group(name, 1), converted_type: "LIST" },
  { name: "list", num_children: 1, repetition_type: "REPEATED" },
];

const said = (role, content) => ({ role, content });
const chats = [
  [said("user", "A reel, please."), said("assistant", abcOf(1))],
  [said("system", "Be brief."), said("user", "A jig."), said("assistant", abcOf(2))],
  [...Array(40).fill(said("user", "Hello?")), said("user", `Name this:\n${abcOf(3)}`)],
].map((messages, i) => ({ title: `Tune ${i + 1}`, messages }));
const sample = (n, name = `${n}.mid`) => ({
  [`${n}.json`]: `{"title": "Tune ${n}", "bpm": NaN}`,
  [name]: midiOf(n),
});
const tar = await tarOf(Object.assign({}, ...THREE.map((n) => sample(n))));
const stream = arrow({ title: column("title"), abc: column("abc") });
const MARK = Buffer.of(255, 255, 255, 255);
const batchAt = stream.indexOf(MARK, 8 + stream.readInt32LE(4));

const TWINS = {
  "nan.json": json(rows, null, 1).replace("null", "NaN").replace("null", "-Infinity"),
  "nan-in-list.jsonl": lines(rows).replaceAll("null", "[1, NaN]"),
  "list.jsonl": json(rows),
  "indented-list.jsonl": json(rows, null, 2),
  "indented-rows.jsonl": rows.map((row) => json(row, null, 2)).join("\n"),
  "title.csv": `My tunes,,\n,,\n${csv(",")}\n,,\n`,
  "bare-title.csv": `Tunes, reels, and jigs\nSaved today\n\n${csv(";")}`,
  "spaces.csv": csv(",").replace("\n", "\n  \n"),
  "returns.jsonl": lines(rows).replaceAll("\n", "\r"),
  "data-urls.jsonl": lines(
    THREE.map((n) => ({
      title: `Tune ${n}`,
      midi: `data:audio/midi;base64,${Buffer.from(midiOf(n)).toString("base64")}`,
    })),
  ),
  "chat.jsonl": lines(chats),
  "chat-as-text.csv": `title,messages${chats.map((chat) => `\n${chat.title},"${json(chat.messages).replaceAll('"', '""')}"`).join("")}`,
  "sharegpt.json": json(chats).replaceAll('"role"', '"from"').replaceAll('"content"', '"value"'),
  "chat.arrow": arrow({ title: column("title"), messages: column("messages", chats) }),
  "chat.parquet": parquet(
    [leaf("title"), ...list("messages"), group("element", 2), leaf("role"), leaf("content")],
    { title: column("title"), messages: column("messages", chats) },
  ),
  "tokens-beside.parquet": parquet(
    [leaf("title"), leaf("abc"), ...list("ids"), leaf("element", "INT32", {})],
    { title: column("title"), abc: column("abc"), ids: THREE.map((n) => Array(99).fill(n)) },
  ),
  "midi-as-numbers.parquet": parquet(
    [leaf("title"), ...list("midi"), leaf("element", "INT32", {})],
    { title: column("title"), midi: THREE.map((n) => [...midiOf(n)]) },
  ),
  "before-0.15.arrow": Buffer.concat([
    stream.subarray(4, batchAt),
    stream.subarray(batchAt + 4, -8),
  ]),
  "packed.arrow.gz": gzipSync(stream),
  "keys.tar": await tarOf(Object.assign({}, ...THREE.map((n) => sample(n, `${n}.lead.mid`)))),
  "joined.tar": Buffer.concat(await Promise.all(THREE.map((n) => tarOf(sample(n))))),
  "no-end.tar": tar.subarray(0, -1024),
  "junk-after.tar": Buffer.concat([tar, Buffer.from("A signature.")]),
};

const hums = THREE.map((n) =>
  wav(
    sung(
      pitchesOf(n).map((pitch, i) => [i, 1, pitch]),
      { pace: 0.3 },
    ),
  ),
);
const broken = Buffer.from(tar).fill(1, 1024, 1040);
const read = readerIn(
  tempFolder({
    ...TWINS,
    "audio.parquet": parquet([group("audio", 2), leaf("bytes", "BYTE_ARRAY", {}), leaf("path")], {
      audio: hums.map((bytes, i) => ({ bytes, path: `${i}.wav` })),
    }),
    "samples.parquet": parquet(
      [
        group("audio", 2),
        ...list("array"),
        leaf("element", "FLOAT", {}),
        leaf("sampling_rate", "INT32", {}),
      ],
      {
        audio: [
          {
            array: [
              ...sung([
                [0, 1, 60],
                [1, 1, 64],
                [2, 1, 67],
                [3, 1, 62],
              ]),
            ],
            sampling_rate: 22_050,
          },
        ],
      },
    ),
    "both.parquet": parquet([leaf("sound", "BYTE_ARRAY", {}), leaf("abc")], {
      sound: hums,
      abc: column("abc"),
    }),
    "dialogue.jsonl": lines(
      THREE.map((n) => ({ messages: [said("user", abcOf(9)), said("model", abcOf(n))] })),
    ),
    "turns.jsonl": lines([{ messages: THREE.map((n) => said("model", abcOf(n))) }]),
    "titles.tar": await tarOf({ "Mr. A.json": '{"title": "A"}', "Mr. B.mid": midiOf(1) }),
    "broken.tar": broken,
    "cut.jsonl.gz": gzipSync(lines(rows)).subarray(0, -9),
    "tunes.pickle": `\x80\x04\0\0${abcOf(1)}`,
  }),
);

test.each(Object.keys(TWINS))("%s gives every work with its title", async (name) => {
  expect(await read(name)).toMatchObject({
    pitches: THREE.map(pitchesOf),
    pieces: THREE.map((n) => ({ title: `Tune ${n}` })),
    skipped: [],
  });
});

test("NaN is found wherever a text is cut, and never inside a string", () => {
  const text = '[NaN,"NaN \\" NaN\\\\",-Infinity,{"a":Infinity},-1E3,true]';
  for (let at = 0; at < text.length; at++) {
    const plain = new PlainJson();
    const whole = plain.of(text.slice(0, at)) + plain.of(text.slice(at), true);
    expect(JSON.parse(whole)).toEqual([null, 'NaN " NaN\\', null, { a: null }, -1000, true]);
  }
});

test("a column of sound is found by its content, unless one of notes stands beside it", async () => {
  const formats = async (name, column) =>
    (await read(name, { recordings: true, threads: 1, column })).pieces.map(({ format }) => format);
  expect(await formats("audio.parquet")).toEqual(Array(3).fill("audio"));
  expect(await formats("audio.parquet#2", ["audio"])).toEqual(["audio"]);
  expect(await formats("both.parquet")).toEqual(Array(3).fill("abc"));
  expect(await formats("both.parquet#1", ["sound"])).toEqual(["audio"]);
});

test("a list of samples is heard at the rate beside it", async () => {
  const { pitches } = await read("samples.parquet", { recordings: true, threads: 1 });
  expect(pitches).toEqual([[60, 64, 67, 62]]);
});

test("a master in an archive may be larger than a file of notes", async () => {
  const padding = Buffer.alloc(8 + 2 ** 26);
  padding.write("JUNK\0\0\0\x04", "latin1");
  const files = { "a.wav": Buffer.concat([hums[0], padding]) };
  const root = tempFolder({ "a.zip": zipSync(files, { level: 0 }), "a.tar": await tarOf(files) });
  for (const name of ["a.zip", "a.tar"]) {
    const { pieces } = await readerIn(root)(name, { recordings: true, threads: 1 });
    expect(pieces).toMatchObject([{ format: "audio" }]);
  }
});

test("where a prompt and its reply both hold a tune, the user picks a speaker or a place", async () => {
  await expect(read("dialogue.jsonl")).rejects.toThrow('"messages.user", "messages.model" all');
  for (const name of ["messages.model", "messages.1.content"])
    expect((await read("dialogue.jsonl", { column: [name] })).pitches).toEqual(
      THREE.map(pitchesOf),
    );
  expect((await read("dialogue.jsonl", { column: ["messages"] })).ids).toHaveLength(6);
  expect((await read("chat.parquet#1", { column: ["messages.1.content"] })).pitches).toEqual([
    pitchesOf(1),
  ]);
  expect((await read("turns.jsonl")).pitches).toEqual(THREE.map(pitchesOf));
});

test("a title with a dot is no WebDataset key", async () => {
  expect((await read("titles.tar")).pieces[0].title).not.toBe("A");
});

test.each([
  ["broken.tar", [2, 3], /a header cannot be read/],
  ["cut.jsonl.gz", THREE, /cut-off/],
])("%s gives all that is whole, and is named", async (name, numbers, cause) => {
  const { pitches, skipped } = await read(name);
  expect(pitches).toEqual(numbers.map(pitchesOf));
  expect(skipped).toEqual([expect.stringMatching(cause)]);
});

test("a binary file that holds a tune among its bytes is not ABC", () =>
  expect(read("tunes.pickle")).rejects.toThrow(/is not MIDI/));

test("a table in Excel's code page keeps its accents", async () => {
  const csv = Buffer.from(`title,abc\nFrère Jacques,"${abcOf(1)}"\n`, "latin1");
  const { pieces } = await readerIn(tempFolder({ "set.csv": csv }))("set.csv");
  expect(pieces[0].title).toBe("Frère Jacques");
});
