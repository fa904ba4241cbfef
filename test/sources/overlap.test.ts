import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { audit, index, inspect, scan } from "../../src/api/index.ts";
import { borrowing, midi, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

const root = tempFolder({
  ...tunes("songs/a", 0, 5),
  ...tunes("songs/b", 5, 10),
  ...tunes("songs/c", 10, 15),
  "songs/b/book.abc": "X:1\nK:C\nCDEF|\n\nX:2\nK:G\nGABc|\n",
  "years.csv": "file,year\nb/7.mid,1950\n",
  "new.mid": midi(borrowing(500, 7)),
});
const at = (...paths) => paths.map((path) => join(root, path));
const make = (name, sources, options) =>
  index(at(...sources), { to: join(root, name), threads: 1, ...options });
/** Without the provenance, which names the sources. */
const search = async (sources, options) => ({
  ...(await scan(at("new.mid"), { in: at(...sources), threads: 1, ...options }))[0],
  provenance: undefined,
});

beforeAll(async () => {
  await make("ab", ["songs/a", "songs/b"]);
  await make("bc", ["songs/b", "songs/c"]);
  await make("dated", ["songs/b"], { metadata: join(root, "years.csv") });
});

test.each([[["ab", "bc"]], [["ab", "songs"]], [["songs/b/book.abc#2", "bc", "songs/a", "ab"]]])(
  "%j count each work once",
  async (sources) => {
    expect(await search(sources)).toEqual(await search(["songs"]));
    const trainedOn = async (train) =>
      (await audit(at("new.mid"), { train: at(...train), keys: "same", threads: 1 })).training;
    expect(await trainedOn(sources)).toEqual(await trainedOn(["songs"]));
  },
);

test.each([[["ab", "dated"]], [["dated", "songs"]]])(
  "%j keep the year that one knows",
  async (sources) => {
    const { hits } = await search(sources, { before: 1960 });
    expect(hits).toMatchObject([{ metadata: { year: 1950 } }]);
  },
);

test("different music that lay at one path is searched twice", async () => {
  const [path] = at("changing.mid");
  for (const number of [3, 7]) {
    writeFileSync(path, midi(tune(number)));
    await make(`held-${number}`, ["changing.mid"]);
  }
  const { searched, hits } = await search(["held-3", "held-7"]);
  expect([searched, hits[0].level, hits[0].work]).toEqual([
    2,
    "strong",
    expect.stringContaining(`${path}~`),
  ]);
});

test("shared files are found among more keys than are compared at once", async () => {
  const names = Array.from({ length: 1300 }, (_, i) => `${i}.abc`);
  const folder = tempFolder(Object.fromEntries(names.map((name) => [name, "X:1\nK:C\nCDEF|\n"])));
  const shards = [(i) => i % 2 || i > 1200, (i) => i % 3 && i < 1250];
  for (const [s, holds] of shards.entries()) {
    const files = names.filter((_, i) => holds(i)).map((name) => join(folder, name));
    await index(files, { to: join(root, `many-${s}`), threads: 1 });
  }
  const works = await inspect(at("many-0", "many-1"), { threads: 1 });
  expect(works).toHaveLength(names.filter((_, i) => shards.some((holds) => holds(i))).length);
});
