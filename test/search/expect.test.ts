import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { compare, index, scan } from "../../src/api/index.ts";
import { bars, borrowing, midi, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

const root = tempFolder({
  "a.zip": zipSync(tunes("a", 0, 450), { level: 0 }),
  "b.zip": zipSync(tunes("b", 450, 700), { level: 0 }),
  "new.mid": midi(borrowing(5000, 7)),
  "honest.mid": midi(tune(5002)),
  "old.mid": midi(tune(7)),
  "five.mid": midi(bars(tune(7), 1, 2).slice(0, 5)),
});
const at = (path) => join(root, path);

test("with more works than the sample, folders, catalogues, shards and --exhaustive agree", async () => {
  await index([at("a.zip")], { to: at("a") });
  await index([at("b.zip")], { to: at("b") });
  await index([at("b"), at("a")], { to: at("both") });
  const hits = async (sources, more) =>
    (await scan([at("new.mid")], { in: sources.map(at), ...more }))[0].hits;
  const expected = await hits(["a.zip", "b.zip"]);
  expect(expected).toMatchObject([{ work: at("a.zip/a/7.mid"), level: "strong" }]);
  for (const sources of [["both"], ["a", "b"], ["b", "a.zip"]])
    expect(await hits(sources)).toEqual(expected);
  expect(await hits(["both"], { exhaustive: true })).toEqual(expected);
});

test("expect grows with the works searched, and true versions among them do not raise it", async () => {
  const versions = Array.from({ length: 150 }, (_, n) => [
    `${n}.mid`,
    midi(borrowing(6000 + n, 5000)),
  ]);
  const expectIn = async (...sources) =>
    (await scan([at("new.mid")], { in: sources }))[0].hits[0].expect;
  const alone = await expectIn(at("a.zip"));
  const ratios = [at("b.zip"), tempFolder(Object.fromEntries(versions))].map(
    async (more) => (await expectIn(at("a.zip"), more)) / alone,
  );
  const [withOthers, withVersions] = await Promise.all(ratios);
  expect(withOthers / (700 / 450)).toBeCloseTo(1, 0);
  expect(withVersions / (600 / 450)).toBeCloseTo(1, 0);
});

test("a scan without hits shows the five nearest works, as chance", async () => {
  const [{ hits, nearest }] = await scan([at("honest.mid")], { in: [at("b.zip")] });
  const [all] = await scan([at("honest.mid")], { in: [at("b.zip")], all: true });
  expect(hits).toEqual([]);
  expect(nearest.map(({ level }) => level)).toEqual(new Array(5).fill("chance"));
  expect(nearest.every(({ passages }) => passages.length)).toBe(true);
  expect(nearest).toEqual(all.hits.slice(0, 5));
});

test("five notes are no finding, however exactly they agree", async () => {
  expect((await compare(at("five.mid"), at("old.mid"))).level).toBe("chance");
  const [{ hits, nearest }] = await scan([at("five.mid")], { in: [at("old.mid")] });
  expect([hits, nearest[0].passages[0].exactRun]).toEqual([[], 5]);
});
