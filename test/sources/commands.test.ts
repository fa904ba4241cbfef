// Data sets as the commands and the server meet them.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { audit, index, listWorks } from "../../src/index.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, treeOf } from "../support/folders.ts";
import { startServer, upload } from "../support/server.ts";
import { abcOf, midiOf, tarOf } from "./support.ts";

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
