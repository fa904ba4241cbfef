import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { compare, index, scan } from "../../src/api/index.ts";
import { seededRandom } from "../../src/base/random.ts";
import { CHANCES, scoreOf } from "../../src/match/score/chance.ts";
import { expectAmong, SAMPLE_SIZE } from "../../src/search/expect.ts";
import { bars, borrowing, midi, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

/** Log odds with an exponential tail: each nat is e times rarer. */
const tail = [...CHANCES.map((chance) => -Math.log(chance)), -100];
function sampleOf(size, lift = () => 0) {
  const random = seededRandom(1);
  return Array.from({ length: size }, (_, i) => ({
    fingerprint: random(),
    score: scoreOf(lift(i) - Math.log((i + 0.5) / size)),
    tail,
  }));
}
const at12 = (searched, sample) => expectAmong(searched, sample)({ score: scoreOf(12) });

test("a sample that scores as the model says gives the model's expect, for all the works", () => {
  expect(at12(10_000, sampleOf(SAMPLE_SIZE)) / (10_000 * Math.exp(-12))).toBeCloseTo(1, 0);
  expect(at12(20_000, sampleOf(SAMPLE_SIZE))).toBe(2 * at12(10_000, sampleOf(SAMPLE_SIZE)));
});

test("a query that is like most of the works expects more, and one that is unlike them less", () => {
  const [less, usual, more] = [-2, 0, 1.5].map((lift) =>
    at12(
      1000,
      sampleOf(SAMPLE_SIZE, () => lift),
    ),
  );
  expect(more / usual).toBeGreaterThan(3);
  expect(less / usual).toBeLessThan(0.4);
});

test("true versions do not raise it, even where they are a third of the works", () => {
  const withVersions = sampleOf(SAMPLE_SIZE, (i) => (i % 3 ? 0 : 40));
  expect(at12(1000, withVersions) / at12(1000, sampleOf(SAMPLE_SIZE))).toBeCloseTo(1, 0);
});

const root = tempFolder({
  "a.zip": zipSync(tunes("a", 0, 450), { level: 0 }),
  "b.zip": zipSync(tunes("b", 450, 700), { level: 0 }),
  "new.mid": midi(borrowing(5000, 7)),
  "honest.mid": midi(tune(5001)),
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
