// No one file may hang or end a run.
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { bool, dictionary, list, tableFromArrays, tableToIPC, utf8 } from "@uwdata/flechette";
import fc from "fast-check";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { InputError } from "../../src/base/errors.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { abcOf, midiOf, readerIn, tarOf } from "./support.ts";

const written = (name) => readFileSync(`test/sources/tables/${name}`);
const rows = [1, 2, 3].map((n) => ({ title: `Tune ${n}`, abc: abcOf(n) }));
const tar = await tarOf({ "1.mid": midiOf(1), [`${"long ".repeat(30)}.abc`]: abcOf(2) });
const TABLES = ["snappy", "gzip", "brotli", "zstd", "lz4", "nested", "chat"];

const CONTAINERS = {
  ...Object.fromEntries(TABLES.map((name) => [`${name}.parquet`, written(`${name}.parquet`)])),
  "nested.arrow": written("nested.arrow"),
  "lz4.feather": written("lz4.feather"),
  "zstd.feather": written("zstd.feather"),
  "set.tar": tar,
  "set.tar.gz": gzipSync(tar),
  "tables.tar": await tarOf({ "set.parquet": written("chat.parquet") }),
  "set.zip": zipSync({ "1.mid": midiOf(1), "in.tar": tar }, { mtime: "2020-01-01" }),
  "set.json": Buffer.from(JSON.stringify({ tunes: rows })),
  "set.jsonl": Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")),
  "set.csv": Buffer.from(`title,abc\n${rows.map((row) => `${row.title},"${row.abc}"\n`).join("")}`),
};

test.each(Object.entries(CONTAINERS))(
  "%s with wrong bytes or a cut gives works or reasons, and no other error",
  async (name, file) => {
    const folder = tempFolder();
    const changes = fc.array(fc.tuple(fc.nat(), fc.nat(255)), { minLength: 1, maxLength: 4 });
    const property = fc.asyncProperty(changes, fc.nat(4), async (changed, whole) => {
      const bytes = Uint8Array.from(file);
      for (const [at, byte] of changed) bytes[at % bytes.length] = byte;
      writeFiles(folder, { [name]: whole ? bytes : file.subarray(0, changed[0][0] % file.length) });
      const outcome = await readerIn(folder)(name).catch((error) => error);
      if (outcome instanceof Error) expect(outcome).toBeInstanceOf(InputError);
      else expect(outcome.skipped.join()).not.toMatch(/Reprise failed/);
    });
    await fc.assert(property, { seed: 1, numRuns: 20 });
  },
);

/** Its one list claims more items than memory holds. */
function endlessArrow() {
  const file = Buffer.from(
    tableToIPC(
      tableFromArrays(
        { abc: [abcOf(1)], gaps: [Array(77).fill(true)] },
        { types: { gaps: list(bool()) } },
      ),
      {},
    ),
  );
  file.writeInt32LE(2 ** 31 - 1, file.lastIndexOf(Buffer.of(0, 0, 0, 0, 77, 0, 0, 0)) + 4);
  return file;
}

async function tarOfGigabytes(gigabytes) {
  const header = Buffer.from((await tarOf({ "large.bin": "" })).subarray(0, 512));
  header.fill(0, 124, 136).fill(32, 148, 156);
  header[124] = 128;
  header.writeUIntBE(gigabytes * 2 ** 30, 130, 6);
  header.write(`${header.reduce((sum, byte) => sum + byte).toString(8)}\0`, 148);
  return header;
}

const first = JSON.stringify({ abc: abcOf(1) });

test("files that would take all time or memory are named, and the rest are indexed", async () => {
  const cwd = tempFolder({
    "set/endless.arrow": endlessArrow(),
    "set/commas.csv.gz": gzipSync(`abc\n"${abcOf(1)}"\n${",".repeat(11e6)}`),
    "set/deep.jsonl": `${first}\n${"[".repeat(2e6)}${"]".repeat(2e6)}\n${first}`,
    "set/deep.json": `[${first},${"[".repeat(2e6)}`,
    "set/huge.tar.gz": gzipSync(await tarOfGigabytes(20)),
    "set/whole.parquet": written("snappy.parquet"),
  });
  const { json, stderr } = reprise(["index", "set", "--to", "catalogue", "--json"], { cwd });
  expect(json).toMatchObject({ added: 10, skipped: 5 });
  expect(stderr).toMatch(/endless.arrow: .*more time or memory/);
  expect(stderr).toMatch(/commas.csv.gz, .*deep.json: it has too many cells or values/);
  expect(stderr).toMatch(/deep.jsonl#2: it has too many cells or values/);
  expect(stderr).toMatch(/huge.tar.gz: it unpacks to too much/);
});

test("each batch of Arrow may have a dictionary of its own", async () => {
  const streams = [1, 2, 3].map((n) => {
    const types = { title: dictionary(utf8()) };
    return tableToIPC(tableFromArrays({ abc: [abcOf(n)], title: [`Tune ${n}`] }, { types }), {});
  });
  const afterSchema = (stream) => stream.subarray(8 + Buffer.from(stream).readInt32LE(4), -8);
  const file = Buffer.concat([streams[0].subarray(0, -8), ...streams.slice(1).map(afterSchema)]);
  const { pieces } = await readerIn(tempFolder({ "set.arrow": file }))("set.arrow");
  expect(pieces.map(({ title }) => title)).toEqual(["Tune 1", "Tune 2", "Tune 3"]);
});
