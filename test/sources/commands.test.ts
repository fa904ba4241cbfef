// Data sets as the commands and the server meet them.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { InputError } from "../../src/base/errors.ts";
import { audit, index, listWorks } from "../../src/index.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, treeOf, writeFiles } from "../support/folders.ts";
import { startServer, upload } from "../support/server.ts";
import { abcOf, midiOf, readerIn, tarOf } from "./support.ts";

const written = (name) => readFileSync(`test/sources/tables/${name}`);
const song = readFileSync("examples/new-song.mid");
const cwd = tempFolder({
  "song.mid": song,
  "train.tar.gz": gzipSync(await tarOf({ "1.mid": midiOf(1), "2.mid": song })),
  "set.parquet": written("snappy.parquet"),
  "two.jsonl": [1, 2]
    .map((n) => `${JSON.stringify({ prompt: abcOf(9), output: abcOf(n) })}\n`)
    .join(""),
  "samples.csv": `abc\n${abcOf(1).replaceAll("\n", "\\n")}\n`,
});

test("an audit finds a copy of an archive's later member", async () => {
  const { copiedPieces } = await audit([`${cwd}/song.mid`], { train: [`${cwd}/train.tar.gz`] });
  expect(copiedPieces).toMatchObject([{ source: `${cwd}/train.tar.gz/2.mid` }]);
});

test("a row's title, artist and year are its metadata", async () => {
  const to = `${tempFolder()}/catalogue`;
  await index([`${cwd}/set.parquet#2`], { to });
  expect(await listWorks(to)).toMatchObject([
    { work: `${cwd}/set.parquet#2`, title: "Tune 2", artist: "Made Up", year: 1902 },
  ]);
});

test.each(["samples.csv", "two.jsonl", "train.tar.gz"])("no report replaces %s", (name) => {
  const before = treeOf(cwd);
  expect(reprise(["motifs", "song.mid", "--csv", name], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is a data set/),
  });
  expect(treeOf(cwd)).toEqual(before);
});

test("the server takes uploaded containers, and reads their works again for a report", async () => {
  const { post } = await startServer();
  const fields = { query: upload(`${cwd}/two.jsonl`), in: upload(`${cwd}/set.parquet`), tune: "2" };
  expect(await (await post("scan", fields)).text()).toMatch(/all hold music/);
  const [{ query, hits }] = await (await post("scan", { ...fields, column: "output" })).json();
  expect([query, hits[0].work]).toEqual(["two.jsonl#2", "set.parquet#2"]);
  const report = await post("scan", { ...fields, column: "output", format: "report" });
  expect(await report.text()).toContain("Made Up");
});

test("a container with wrong bytes gives works or reasons, and no other error", async () => {
  const folder = tempFolder();
  const files = [
    ...["snappy.parquet", "lz4.parquet", "nested.arrow", "lz4.feather", "zstd.feather"].map(
      written,
    ),
    await tarOf({ "1.mid": midiOf(1), "set.parquet": written("chat.parquet") }),
  ];
  const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
  const property = fc.asyncProperty(fc.constantFrom(...files), changes, async (file, changed) => {
    const bytes = Uint8Array.from(file);
    for (const [at, byte] of changed) bytes[at % bytes.length] = byte;
    writeFiles(folder, { set: bytes });
    const outcome = await readerIn(folder)("set").catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
    else expect(outcome.skipped.join()).not.toMatch(/Reprise failed/);
  });
  await fc.assert(property, { seed: 1, numRuns: 150 });
});
