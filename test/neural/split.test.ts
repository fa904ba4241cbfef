import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { dedupe } from "../../src/index.ts";
import { loadCorpus } from "../../src/neural/composer/corpus.ts";
import { loadSplit } from "../../src/neural/siamese/corpus.ts";
import { midi, moved, tune } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

const ONE_THREAD = { threads: 1 };
const folderOf = (tunes) =>
  tempFolder(Object.fromEntries(tunes.map((notes, i) => [`${101 + i}.mid`, midi(notes)])));
const names = (songs) => songs.map(({ id }) => basename(id, ".mid"));
const twenty = Array.from({ length: 20 }, (_, i) => tune(i));

test("a song whose version trains does not validate", async () => {
  const songs = twenty.with(4, moved(tune(1), { semitones: 3 }));
  const { training, validation, test } = await loadCorpus([folderOf(songs)], ONE_THREAD);
  expect([names(validation), names(test)]).toEqual([["115"], ["110", "120"]]);
  expect(names(training)).toEqual(expect.arrayContaining(["102", "105"]));
});

test("where every song has a version, each side holds whole pairs", async () => {
  const pairs = twenty.slice(0, 8).flatMap((notes) => [notes, moved(notes, { semitones: 2 })]);
  const { training, validation, test } = await loadSplit([folderOf(pairs)], 1, ONE_THREAD);
  for (const side of [training, validation, test]) {
    const shapes = side.map((melody) => melody.map((note) => note[2] - melody[0][2]).join());
    expect(side.length).toBeGreaterThan(0);
    expect(new Set(shapes).size).toBe(side.length / 2);
  }
});

test("the lists of dedupe --split are the sides, by their folder or by name", async () => {
  const out = tempFolder();
  await dedupe([folderOf(twenty)], { split: [6, 2, 2], out, ...ONE_THREAD });
  const files = ["train", "valid", "test"].map((name) => join(out, `${name}.txt`));
  const listed = files.map((file) => readFileSync(file, "utf8").trim().split("\n"));
  for (const sources of [[out], files.map((file) => `@${file}`).reverse()]) {
    const { training, validation, test } = await loadCorpus(sources, ONE_THREAD);
    expect([training, validation, test].map((side) => side.map(({ id }) => id))).toEqual(listed);
  }
  const two = await loadSplit([`@${files[0]}`, `@${files[2]}`], 1, ONE_THREAD);
  expect([two.training, two.validation, two.test].map(({ length }) => length)).toEqual([11, 1, 4]);
});
