import { describe, expect, test } from "vitest";
import { audit } from "../../src/api/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp, moved } from "../support/songs.ts";
import { piece, rows } from "../support/tunes.ts";

const isTune = ([onset, , pitch]) => pitch >= 60 && onset % 0.25 === 0;
const midi = (notes, overrides = {}) =>
  writeMidi(
    piece(
      { Melody: notes.filter(isTune), Piano: notes.filter((note) => !isTune(note)) },
      overrides,
    ),
  );
/** A tune over a triplet figure that follows it, so that every bar is large and off the sixteenths. */
function arranged(seed, bars = 12) {
  const tune = madeUp(seed, bars);
  const backing = tune
    .filter(([t]) => t % 2 === 0)
    .flatMap(([t, , p]) =>
      [0, 7, 12].map((by, k) => [t + (2 * k) / 3, k ? 0.5 : t % 4 ? 1 : 3, p - 24 + by]),
    );
  return [...tune, ...backing];
}
const set = (folder, seeds, make) =>
  Object.fromEntries(seeds.map((seed) => [`${folder}/${seed}.mid`, make(seed)]));
const TRAIN = [1, 2, 3, 4, 5, 6];
const cwd = tempFolder({
  ...set("train", TRAIN, (seed) => midi(arranged(seed))),
  ...set("moved", TRAIN, (seed) => midi(moved(arranged(seed), { semitones: 2 }))),
  ...set("human", [11, 12, 13, 14, 15, 16], (seed) => midi(arranged(seed))),
  ...set("prompted", TRAIN, (seed) =>
    midi([...arranged(seed).filter(([t]) => t < 16), ...moved(arranged(seed + 20), { start: 16 })]),
  ),
  ...set("rebacked", TRAIN, (seed) =>
    writeMidi(
      piece({
        Melody: madeUp(seed, 12),
        Piano: moved(
          arranged(seed + 30).filter(([, , p]) => p < 58),
          {},
        ),
      }),
    ),
  ),
  "version/1.mid": midi(moved(arranged(1), { semitones: 5 })),
});
const run = (...args) => reprise(["audit", ...args], { cwd });
const json = (...args) => run(...args, "--train", "train", "--barlines", "file", "--json").json;

test("the figures are those of the definitions", () => {
  const motif = "C4 D4 E4 F4 | ".repeat(5);
  const folder = tempFolder({
    // Five motif bars and one other; the triplet keeps the generated set off any coarser grid.
    "train.mid": midi(rows(`${motif} G4:1/3 A4 B4 C5:3`)),
    "new.mid": writeMidi(
      piece({ Melody: "C4 D4 E4 G4 | r:4 | A4:1/3 B4 C#5 D5:3", drums: "C2 D2 C2 D2" }),
    ),
  });
  const { json } = reprise(
    ["audit", "new.mid", "--train", "train.mid", "--barlines", "file", "--json", "--per-bar"],
    { cwd: folder },
  );
  expect(json.perBar).toMatchObject([
    { bar: 1, sameKey: 1 - 3 / 5, anyKey: 1 - 3 / 5, sourceBar: 1, shift: 0 },
    { bar: 3, sameKey: 1, anyKey: 0, sourceBar: 6, shift: 2 },
  ]);
  expect(json).toMatchObject({
    bars: 2,
    sameKey: { mean: 0.7, lowest10: 0.4, morr: 1 / (5 / 6) },
    anyKey: { mean: 0.2, lowest10: 0, morr: 0 },
  });
});

test("a transposed copy is original in the same key, and a copy in any key", () => {
  const result = json("moved", "--human", "human");
  expect(result.anyKey.mean).toBe(0);
  expect(result.sameKey.mean).toBeGreaterThan(0.5);
  expect(result.copies[0]).toMatchObject({ originality: 0, shift: 2, songs: 1 });
  expect(result.copies[0].source).toBe(result.copies[0].work.replace("moved", "train"));
  expect(result.runs[0]).toMatchObject({ fromBar: 1, toBar: 12, fromSource: 12 });
  expect([result.runShares[8], result.human.runShares[8]]).toEqual([1, 0]);
  expect(result.againstPeople.copies).toBe("more");
  const [low, high] = result.human.anyKey.intervals.mean;
  expect(low).toBeLessThan(result.human.anyKey.mean);
  expect(high).toBeGreaterThan(result.human.anyKey.mean);
});

test("the default view leads with a plain verdict, and then the evidence", () => {
  const { stdout } = run("moved", "--train", "train", "--human", "human");
  expect(stdout).toMatch(
    /^6 of 6 generated pieces hold a passage .* The model copies its training set more than people do.*Copied passages.*moved.1\.mid +bars 1–12 +train.1\.mid +bars 1–12.*Originality in any key: mean 0\.000/s,
  );
  expect(stdout).toMatch(/\| Measure +\| Model +\| Human +\|\n\| --- /);
});

test("--prompt-bars leaves the prompt out", () => {
  expect(json("prompted")).toMatchObject({ bars: 96, runShares: { 4: 1 } });
  expect(json("prompted", "--prompt-bars", "4", "--human", "human")).toMatchObject({
    melodicShare: 0,
    bars: 72,
    runShares: { 4: 0 },
    againstPeople: { copies: "alike" },
  });
  expect(run("prompted", "--train", "train", "--prompt-bars", "99")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/after bar 99/),
  });
});

test("--keys same leaves the any-key figures out, and --candidates can only miss", () => {
  const exact = json("human", "--keys", "same");
  expect(exact).not.toHaveProperty("anyKey");
  expect(json("human", "--keys", "same", "--candidates", "1").sameKey.mean).toBeGreaterThan(
    exact.sameKey.mean,
  );
  expect(json("human", "--keys", "same", "--candidates", "999").sameKey.mean).toBe(
    exact.sameKey.mean,
  );
});

test("a melody copied over new backing shows in the melody's figures", () => {
  const { anyKey, melody, melodicShare, melodicMatches, human } = json(
    "rebacked",
    "--human",
    "human",
  );
  expect([melodicShare, human.melodicShare]).toEqual([1, 0]);
  expect(melodicMatches[0].source).toBe(melodicMatches[0].work.replace("rebacked", "train"));
  expect(melody.anyKey.mean).toBeLessThan(anyKey.mean / 2);
});

test("versions of one training song count once", () => {
  const { copies } = json("moved/1.mid", "--train", "version");
  expect(copies.map(({ songs }) => songs)).toEqual(new Array(10).fill(1));
});

test("--json prints what the library returns, and --seed moves only the intervals", async () => {
  const printed = run(`${cwd}/human`, "--train", `${cwd}/train`, "--json").json;
  expect(printed).toEqual(await audit([`${cwd}/human`], { train: [`${cwd}/train`], threads: 1 }));
  const reseeded = run(`${cwd}/human`, "--train", `${cwd}/train`, "--json", "--seed", "2").json;
  expect(reseeded.anyKey.mean).toBe(printed.anyKey.mean);
  expect(reseeded.anyKey.intervals).not.toEqual(printed.anyKey.intervals);
});

describe.each([4, 8])(
  "training songs rounded to %i steps a beat, their meters dropped",
  (steps) => {
    const waltz = (seed) =>
      arranged(seed, 16)
        .filter(([t]) => t % 4 < 3)
        .map(([t, d, p]) => [1 + t - Math.floor(t / 4), d, p]);
    const meters = [
      { time: 0, beats: 1, unit: 4 },
      { time: 1, beats: 3, unit: 4 },
    ];
    const tokenised = (notes) =>
      midi(
        notes.map(([t, d, p]) => [Math.round(t * steps) / steps, d, p]),
        { meters: [] },
      );
    const folder = tempFolder({
      ...set("train", TRAIN, (seed) =>
        seed % 2 ? midi(arranged(seed)) : midi(waltz(seed), { meters }),
      ),
      ...set("out", TRAIN, (seed) => tokenised(seed % 2 ? arranged(seed) : waltz(seed))),
    });
    const audited = (...flags) =>
      reprise(["audit", "out", "--train", "train", "--json", ...flags], { cwd: folder });

    test("still audit as copies, and the grid is named", () => {
      const { json, stderr } = audited();
      expect(json.grid).toBe(steps);
      expect(json.sameKey.mean).toBeLessThan(0.05);
      expect(stderr).toContain(`${steps} steps a beat`);
    });

    test("would not, on the grid that --grid forces", () => {
      expect(audited("--grid", "12").json.sameKey.mean).toBeGreaterThan(0.05);
    });
  },
);

test("two copied pieces among many new ones are never an all-clear", () => {
  const { stdout } = run(
    "moved/1.mid",
    "moved/2.mid",
    "prompted",
    "--prompt-bars",
    "4",
    "--train",
    "train",
    "--human",
    "human",
    "--barlines",
    "file",
  );
  expect(stdout).not.toMatch(/does not measurably|less than people/);
  expect(stdout).toMatch(/^2 of 8 generated pieces hold a passage/);
});

test("a copy cut at the training set's wrong annotations is still a copy", () => {
  const late = moved(arranged(1, 24), { start: 1 });
  const folder = tempFolder({
    "train/song.mid": midi(late),
    "train/beat_midi.txt": Array.from({ length: 25 }, (_, bar) => `${2 * bar} 1 1`).join("\n"),
    "copy.mid": midi(late),
  });
  const inFolder = (...args) => reprise([...args, "--json"], { cwd: folder }).json;
  expect(inFolder("inspect", "copy.mid").downbeats[0]).toBe(1);
  expect(inFolder("audit", "copy.mid", "--train", "train").sameKey.mean).toBe(0);
});

test.each([
  ["keeps its file's bars", 0],
  ["has its bars found", 1.5],
])("a copy without its song's beat_midi.txt, which %s, is a copy", (_, start) => {
  const notes = moved(arranged(1, 24), { start });
  const bytes = writeMidi(piece({ Piano: notes }));
  // At 120 quarters a minute, with the downbeats a beat early.
  const beats = Array.from({ length: 96 }, (_, i) => `${(start + i) / 2} 0 ${+(i % 4 === 3)}`);
  const folder = tempFolder({
    "train/1.mid": bytes,
    "train/beat_midi.txt": beats.join("\n"),
    "copy.mid": bytes,
  });
  const { json } = reprise(["audit", "copy.mid", "--train", "train", "--json"], { cwd: folder });
  expect(json.sameKey.mean).toBe(0);
});

test("--fail-on gates on a copied passage, on the verdict, and on a piece that was not read", () => {
  const status = (...args) => run(...args, "--train", "train", "--keys", "same").status;
  expect(status("human", "--fail-on", "strong")).toBe(0);
  expect(status("prompted", "--fail-on", "strong")).toBe(1);
  expect(status("prompted", "--fail-on", "same")).toBe(0);
  expect(status("moved", "--human", "human", "--fail-on", "more")).toBe(1);
  expect(
    status(
      "moved/1.mid",
      "prompted",
      "--prompt-bars",
      "4",
      "--human",
      "human",
      "--fail-on",
      "more",
    ),
  ).toBe(0);
  expect(status("moved", "--fail-on", "more")).toBe(2);
  expect(status("human", tempFolder({ "cut.mid": "MThd" }), "--fail-on", "strong")).toBe(2);
});
