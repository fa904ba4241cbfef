import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { barPerplexities, perplexityRatio, trainComposer } from "../../../src/api/composer.ts";
import { readPieces } from "../../../src/formats/index.ts";
import { writeMidi } from "../../../src/formats/midi/write.ts";
import { analyse } from "../../../src/music/song.ts";
import { arrange } from "../../../src/neural/composer/arrangement.ts";
import { loadCorpus } from "../../../src/neural/composer/corpus.ts";
import { GradientWorkers } from "../../../src/neural/composer/cpu/gradient-workers.ts";
import { readComposer } from "../../../src/neural/composer/model.ts";
import { inCommonTime } from "../../../src/neural/composer/score.ts";
import { composerTask } from "../../../src/neural/composer/task.ts";
import { settingsOf } from "../../../src/neural/composer/train.ts";
import { startRuntime } from "../../../src/neural/runtime.ts";
import { train } from "../../../src/neural/train.ts";
import { reprise } from "../../support/cli.ts";
import { tempFolder } from "../../support/folders.ts";
import { piece } from "../../support/tunes.ts";
import { madeUpBars, madeUpPiece, songFolder } from "./support.ts";

const songs = songFolder(10);
const work = tempFolder();
const model = join(work, "tiny.safetensors");
let training;
beforeAll(() => {
  training = reprise([
    "train",
    "composer",
    songs,
    "--preset",
    "tiny",
    "--out",
    model,
    "--json",
  ]).json;
});

async function barsIn(file) {
  const [read] = await readPieces(readFileSync(file));
  expect(read.repairs).toEqual([]);
  expect(read.meters).toEqual([{ time: 0, beats: 4, unit: 4 }]);
  return inCommonTime(arrange(analyse(read, { barlines: "file" })));
}

describe("train composer", () => {
  const briefly = (name, options = {}) =>
    trainComposer([songs], {
      preset: "tiny",
      steps: 6,
      threads: 1,
      device: "cpu",
      out: join(work, name),
      ...options,
    });
  const weightsOf = (name) => readComposer(join(work, name)).weights;

  test("learns, validates every 200 steps, and names the songs that it held out", () => {
    expect(training).toMatchObject({
      finished: true,
      songs: { training: 8, validation: 1, test: 1 },
    });
    expect(training.heldOut).toEqual({
      validation: [`${songs}/05.mid`],
      test: [`${songs}/10.mid`],
    });
    expect(training.history.map(({ step }) => step)).toEqual([200, 300]);
    // Guessing within each kind of token would cost 2.9.
    expect(training.best.loss).toBeLessThan(1);
  });

  test("resumes to the same weights, and each mitigation gives others", async () => {
    await briefly("whole");
    const stopper = new AbortController();
    const onProgress = ({ stage, done }) =>
      stage.startsWith("Training") && done === 3 && stopper.abort();
    expect(await briefly("cut", { signal: stopper.signal, onProgress })).toMatchObject({
      finished: false,
      steps: 3,
    });
    await briefly("cut");
    expect(weightsOf("cut")).toEqual(weightsOf("whole"));
    for (const mitigation of [
      { labelSmoothing: 0.1 },
      { transpose: true },
      { weightRepeats: true },
    ]) {
      await expect(briefly("cut", mitigation)).rejects.toThrow(
        `differs in ${Object.keys(mitigation)}`,
      );
      await briefly("other", { ...mitigation, overwrite: true });
      expect(weightsOf("other")["output.in"]).not.toEqual(weightsOf("whole")["output.in"]);
    }
  });

  test("gives the same losses on the runtime, in groups, as on the kernel", async () => {
    await startRuntime({ device: "cpu", threads: 1 });
    const settings = { ...settingsOf({ preset: "tiny", steps: 4, weightRepeats: true }), batch: 8 };
    const split = await loadCorpus([songs], { threads: 1 });
    const { best: ours } = await train(
      composerTask(settings, split, new GradientWorkers(settings)),
      {
        out: join(work, "a"),
      },
    );
    const { best: theirs } = await train(composerTask(settings, split), { out: join(work, "b") });
    expect(theirs.trainingLoss).toBeCloseTo(ours.trainingLoss, 3);
    expect(theirs.loss).toBeCloseTo(ours.loss, 3);
  });

  test("keeps copies and drafts from leaking across the split, and needs two songs", async () => {
    const [one, two] = [1, 2].map((seed) => writeMidi(madeUpPiece(seed)));
    const folder = tempFolder({
      "001/001.mid": one,
      "001/versions/001-v1.mid": two,
      "again.mid": one,
    });
    await expect(loadCorpus([folder], { threads: 1 })).rejects.toThrow(
      "at least two different songs",
    );
  });

  test("makes a model that finds its training songs' motifs easier than their other bars", async () => {
    const bars = await barPerplexities(
      ["01.mid", "02.mid", "03.mid"].map((name) => join(songs, name)),
      { model, threads: 1 },
    );
    expect(bars.slice(0, 16).map(({ bar, repeats }) => [bar, repeats])).toEqual(
      Array.from({ length: 16 }, (_, i) => [i + 1, i % 3 ? 1 : 6]),
    );
    expect(perplexityRatio(bars).value).toBeLessThan(1);
  });
});

describe("generate", () => {
  const generate = (args, out = tempFolder()) =>
    reprise(["generate", "--model", model, "--out", out, "--json", ...args]);
  const bytes = (args) => generate(args).json.pieces.map(({ file }) => readFileSync(file, "hex"));

  test("writes valid files of so many bars, and replaces none", async () => {
    const out = tempFolder({ "piece-2.mid": "mine" });
    const { pieces } = generate(["--count", "2", "--bars", "9"], out).json;
    expect(readdirSync(out)).toEqual(["piece-1.mid", "piece-2.mid", "piece-3.mid"]);
    expect(readFileSync(join(out, "piece-2.mid"), "utf8")).toBe("mine");
    for (const { file, notes } of pieces) {
      const bars = await barsIn(file);
      expect([bars.length, bars.flat().length]).toEqual([9, notes]);
    }
  });

  test("repeats with a seed, and top-1 is greedy", () => {
    const [first, second] = bytes(["--count", "2"]);
    expect(first).not.toBe(second);
    expect(bytes([])).toEqual([first]);
    expect(bytes(["--seed", "2"])).not.toEqual([first]);
    expect(bytes(["--top-k", "1"])).toEqual(bytes(["--temperature", "0", "--seed", "2"]));
  });

  test("opens with the prompt", async () => {
    const [{ file, promptBars }] = generate([
      "--prompt",
      join(songs, "10.mid"),
      "--prompt-bars",
      "3",
      "--bars",
      "2",
      "--barlines",
      "file",
    ]).json.pieces;
    const bars = await barsIn(file);
    expect([file.slice(-7), promptBars, bars.length]).toEqual(["/10.mid", 3, 5]);
    expect(bars.slice(0, 3)).toEqual(madeUpBars(10, 3));
  });

  test("says when a prompt is not in 4/4", async () => {
    const waltz = piece({ Tune: "C5 E5 G5 | G5:3" }, { meters: [{ time: 0, beats: 3, unit: 4 }] });
    const prompt = join(tempFolder({ "waltz.mid": writeMidi(waltz) }), "waltz.mid");
    const { json, stderr } = generate(["--prompt", prompt, "--bars", "1", "--barlines", "file"]);
    expect(stderr).toContain("not 4/4");
    expect((await barsIn(json.pieces[0].file)).slice(0, 2).map((bar) => bar.length)).toEqual([
      3, 1,
    ]);
  });

  test("--avoid keeps out every bar that audit would call a copy", () => {
    const base = ["--count", "3", "--bars", "8", "--temperature", "0.2", "--barlines", "file"];
    const earlier = tempFolder();
    generate(base, earlier);
    const { pieces } = generate([...base, "--avoid", earlier, "--threshold", "0.6"]).json;
    const files = pieces.map(({ file }) => file);
    const { perBar } = reprise([
      "audit",
      ...files,
      "--train",
      earlier,
      "--grid",
      "12",
      "--barlines",
      "file",
      "--per-bar",
      "--json",
    ]).json;
    // The same seed first draws the very bars that it must avoid.
    expect(pieces.every(({ redrawnBars }) => redrawnBars > 0)).toBe(true);
    expect(perBar).toHaveLength(24);
    expect(perBar.filter(({ notes, anyKey }) => notes >= 6 && anyKey <= 0.4)).toEqual([]);
  });

  test("--avoid says when it finds nothing, and leaves rests", () => {
    // Every possible note is within an octave of one of these.
    const everything = Array.from({ length: 48 * 6 }, (_, i) => [
      Math.floor(i / 6) / 12,
      1 / 12,
      24 * (i % 6),
    ]);
    const avoid = tempFolder({ "all.mid": writeMidi(piece({ Noise: everything })) });
    const { json, stderr } = generate([
      "--bars",
      "2",
      "--barlines",
      "file",
      "--avoid",
      avoid,
      "--threshold",
      "0.001",
      "--min-notes",
      "1",
    ]);
    expect(json.pieces[0]).toMatchObject({ notes: 0, silentBars: [1, 2] });
    expect(stderr).toContain("every draw copied");
  });

  test.each([
    [["--temperature", "-1"], "must be 0 or more"],
    [["--bars", "5000"], "from 1 to 2,000"],
    [["--threshold", "0.5"], "need something to --avoid"],
    [["--avoid", "nowhere"], "nowhere"],
    [["--model", join(songs, "01.mid")], "01.mid: it is not a safetensors file"],
  ])("refuses %j, and writes nothing", (args, message) => {
    const out = join(tempFolder(), "new");
    const { status, stderr } = generate(args, out);
    expect([status, existsSync(out)]).toEqual([2, false]);
    expect(stderr).toContain(message);
  });
});

test("the shipped model composes at once, and does not loop on a bar", async () => {
  const { json } = reprise(["generate", "--count", "4", "--out", tempFolder(), "--json"]);
  expect(json.model).toMatchObject({ preset: "small", step: 6000 });
  for (const { file } of json.pieces) {
    const bars = await barsIn(file);
    expect(
      new Set(bars.map((bar) => String(bar.map(({ time, pitch }) => [time, pitch])))).size,
    ).toBeGreaterThan(12);
  }
});

test("reproduce motifs fills the table, says what it has not run, and never works twice", () => {
  const out = tempFolder();
  const run = (...more) =>
    reprise([
      "reproduce",
      "motifs",
      "--data",
      songs,
      "--preset",
      "tiny",
      "--steps",
      "60",
      "--out",
      out,
      ...more,
    ]);
  const { stdout } = run("--models", "baseline");
  expect(stdout).toMatch(
    /Baseline +ours( +[.\d]+){9}\n +95%.*\n +paper +\.590 +\.376 +\.759 +1\.46/,
  );
  expect(stdout).toMatch(/Transposition +not run/);
  expect(stdout).toMatch(/Memory of phrases +of bars +Difference/);
  expect(stdout).toMatch(/Repetition\nTest data( +[.\d]+){3}/);

  // A kept measurement is believed, which shows that it is not made again.
  const name = readdirSync(join(out, "measurements")).find((file) =>
    /^baseline-[\da-f]+\.json$/.test(file),
  );
  const kept = JSON.parse(readFileSync(join(out, "measurements", name), "utf8"));
  for (const each of kept.quality) each.groove = 0.25;
  writeFileSync(join(out, "measurements", name), JSON.stringify(kept));

  const { rows, models, figure, finished } = run("--json").json;
  expect(rows[1].ours.groove.value).toBe(0.25);
  expect(rows[0].ours).toMatchObject({ f1Note: { value: 1 }, pplr: null });
  for (const { ours } of rows) expect(ours.anyKey.mean.value).toBeLessThanOrEqual(ours.mean.value);
  expect(rows.at(-1).ours.copied.value).toBe(0);
  expect([finished, ...new Set(models.map(({ validationLoss }) => validationLoss))]).toHaveLength(
    5,
  );
  expect(readFileSync(figure, "utf8")).toContain("Weight repeats");
});
