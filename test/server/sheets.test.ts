import { zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { abcTitled, HOOK, HOOK_ABC, midi } from "../support/borrowing.ts";
import { startServer } from "../support/server.ts";

const song = midi({ Voice: HOOK });
const abc = abcTitled("Hook", HOOK_ABC);
const book = [1, 2].map((n) => abc.replace("X:1", `X:${n}`)).join("\n");
const bytes = (text) => new TextEncoder().encode(text);

let server;
beforeAll(async () => {
  server = await startServer();
});

async function found(files) {
  const reply = await server.post("find", {
    pattern: "C G A E B d",
    format: "report",
    in: Object.entries(files).map(([name, content]) => new File([content], name)),
  });
  const { result, report } = await reply.json();
  const years = result.hits.map(({ work, metadata }) => [work, metadata?.year]);
  return { years, notices: report.notices, shown: report.hits[0].clip.year };
}

test("a sheet dates files, a book's tunes and a table's rows", async () => {
  const { years, notices, shown } = await found({
    "songs/a.mid": song,
    "songs/book.abc": book,
    "songs/rows.csv": `id,year,abc\n7,,"${abc}"\n`,
    "years.csv":
      "File;Year\na.mid;1950\nbook.abc;1900\nbook.abc#2;1850\nrows.csv#1;1920\nb.mid;1\n",
  });
  expect(years).toEqual([
    ["songs/book.abc#2", 1850],
    ["songs/book.abc#1", 1900],
    ["songs/rows.csv#1", 1920],
    ["songs/a.mid", 1950],
  ]);
  expect(shown).toBe(1850);
  expect(notices).toEqual([
    'years.csv: rows that have a date that is not a year of four digits: 6 ("1").',
    expect.stringMatching(/^years.csv: rows that name no work.*: 6 \("b.mid"\)/),
  ]);
});

test("a sheet may lie in the zip", async () => {
  const zip = zipSync({ "old/a.mid": song, "old/years.csv": bytes("file,year\na.mid,1950\n") });
  expect(await found({ "songs.zip": zip })).toEqual({
    years: [["songs.zip/old/a.mid", 1950]],
    notices: [],
    shown: 1950,
  });
});

test("a sheet that cannot be used is named with its fault", async () => {
  const { years, notices } = await found({ "a.mid": song, "years.csv": "song,year\nHook,1950\n" });
  expect(years).toEqual([["a.mid", undefined]]);
  expect(notices).toEqual([
    expect.stringMatching(/^No years were taken from years.csv: .*column file/),
  ]);
});
