import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { networkContender } from "../../src/experiments/mpd-s/contenders.ts";
import { trial } from "../../src/experiments/mpd-s/trial.ts";
import { parameterCount } from "../../src/neural/layers.ts";
import { plot } from "../../src/neural/plot.ts";
import { startRuntime } from "../../src/neural/runtime.ts";
import { readTensorFile, writeTensorFile } from "../../src/neural/safetensors.ts";
import { backbones } from "../../src/neural/siamese/backbones.ts";
import { embedderOf } from "../../src/neural/siamese/embedder.ts";
import { fixedCopies, paperExamples } from "../../src/neural/siamese/examples.ts";
import { readSiameseModel, shippedModelPath } from "../../src/neural/siamese/model.ts";
import { buildNetwork } from "../../src/neural/siamese/network.ts";
import { PRESETS } from "../../src/neural/siamese/presets.ts";
import { examplesOf } from "../../src/neural/siamese/task.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp } from "./songs.ts";

test("SimpleCNN has the shapes and parameter counts of the paper's Table 2", () => {
  const { encoder, head } = buildNetwork({ backbone: "simple", form: "paper" });
  const leaves = (layer) => (layer.steps ? Object.values(layer.steps).flatMap(leaves) : [layer]);
  const layers = [encoder, head].flatMap(leaves).filter((layer) => layer.parameters.length);
  expect(layers.map((layer) => [layer.output, parameterCount(layer.parameters)])).toEqual([
    [[63, 159, 16], 144],
    [[63, 159, 16], 32],
    [[31, 79, 64], 9216],
    [[31, 79, 64], 128],
    [[15, 39, 128], 73_728],
    [[15, 39, 128], 256],
    [[13, 37, 128], 147_456],
    [[13, 37, 128], 256],
    [[11, 35, 256], 294_912],
    [[11, 35, 256], 512],
    [[4096], 403_701_760],
    [[4096], 8192],
    [[512], 2_097_152],
    [[512], 1024],
    [[1], 512],
  ]);
});

test("a `paper` model of format 1 is read by the names and shapes that it was saved with", () => {
  const { parameters } = buildNetwork({ backbone: "simple", form: "full" });
  const shapes = Object.fromEntries(parameters.map(({ name, shape }) => [name, shape]));
  expect(shapes).toMatchObject({
    "backbone.layer5.conv.weight": [9, 128, 256],
    "head.linear1.weight": [98_560, 4096],
    "head.linear2.weight": [4096, 512],
    "head.norm2.variance": [512],
  });
});

// The totals are torchvision's, for three colours and a classifier of 1,000 classes.
test.each([
  ["resnet", 25_557_032, 2048],
  ["resnext", 25_028_904, 2048],
  ["efficientnet", 5_288_548, 1280],
])("the full %s has the published number of parameters", (backbone, total, features) => {
  const layer = backbones[backbone]("paper")([224, 224, 3], "");
  expect(layer.output).toEqual([1, 1, features]);
  expect(parameterCount(layer.parameters) + 1000 * (features + 1)).toBe(total);
});

test("the paper's batch is originals, their copies, and other windows", () => {
  const windows = [madeUp(1), madeUp(2)];
  const batch = paperExamples(fixedCopies(windows, 9, seededRandom(1)), 8, seededRandom(1));
  for (const [i, original] of batch.slice(0, 8).entries()) {
    const known = new Set(original.map(String));
    const kept = batch[8 + i].filter((note) => known.has(String(note))).length / known.size;
    expect(kept > 0.6 && kept < 1).toBe(true);
    expect(batch[16 + i]).toBe(windows.find((window) => window !== original));
  }
});

test("the paper's presets learn from one fixed copy of each window, 17,695 at most", () => {
  expect([PRESETS.paper.copies, PRESETS["paper-narrow"].copies]).toEqual([17_695, 17_695]);
  const songs = (from) => Array.from({ length: 60 }, (_, i) => madeUp(from + i));
  const split = { training: songs(0), validation: songs(100) };
  const distinct = (copies, side) => {
    const examples = examplesOf({ ...PRESETS.paper, copies, seed: 1 }, split)[side];
    const batches = Array.from({ length: 80 }, (_, step) => examples(seededRandom(step)));
    return [0, 16].map(
      (at) => new Set(batches.flatMap((batch) => batch.slice(at, at + 16).map(String))).size,
    );
  };
  expect(distinct(50, "training")).toEqual([40, 40]);
  expect(distinct(50, "validation")).toEqual([5, 5]);
  expect(distinct(17_695, "training")).toEqual([60, 60]);
});

describe("the model that ships", () => {
  test("is a finished run of the small preset, under 8 MB", () => {
    expect(readSiameseModel(shippedModelPath())).toMatchObject({
      finished: true,
      settings: { ...PRESETS.small, backbone: "simple" },
    });
    expect(statSync(shippedModelPath()).size).toBeLessThan(8e6);
  });

  test("finds copies, in another key and with their halves exchanged too", async () => {
    await startRuntime({ device: "cpu", threads: 1 });
    const pool = Array.from({ length: 200 }, (_, seed) => madeUp(seed));
    const rank = await networkContender(await embedderOf(readSiameseModel(shippedModelPath())))(
      pool,
    );
    for (const condition of ["headline", "newKey", "halves"]) {
      expect((await trial(rank, pool, condition)).top1).toBeGreaterThanOrEqual(0.987);
    }
  });
});

describe("a file of weights", () => {
  const path = join(tempFolder(), "m.safetensors");
  const file = {
    kind: "siamese model",
    about: { name: "é", rate: 1 },
    tensors: {
      a: { shape: [2, 2], data: Float32Array.of(1, -2, 0.5, 4) },
      b: { shape: [1], data: Int32Array.of(7) },
    },
  };

  test("is laid out as safetensors, and reads back", () => {
    writeTensorFile(path, file);
    const bytes = readFileSync(path);
    const start = 8 + Number(bytes.readBigUInt64LE());
    expect(JSON.parse(bytes.toString("utf8", 8, start))).toMatchObject({
      a: { dtype: "F32", shape: [2, 2], data_offsets: [0, 16] },
      b: { dtype: "I32", shape: [1], data_offsets: [16, 20] },
    });
    expect([start % 8, bytes.readFloatLE(start + 4), bytes.length - start]).toEqual([0, -2, 20]);
    expect(readTensorFile(path, "siamese model")).toMatchObject(file);
  });

  const replace = (from, to) => (text) => text.replace(from, to);
  test.each([
    ["it is not a safetensors file", () => ""],
    ["it is not a safetensors file", () => "MThd and so on"],
    ["it is damaged: it ends early", (text) => text.slice(0, 30)],
    ["it is damaged: it ends early", (text) => text.slice(0, -1)],
    ["it is damaged: its checksum is wrong", (text) => `${text.slice(0, -1)}x`],
    ["it is damaged: its checksum is wrong", replace(":1}", ":2}")],
    ["it is damaged: its header is not JSON", replace('"a":', '"a";')],
    ["it is damaged: its header contradicts itself", replace("[2,2]", "[9,2]")],
    ["it has format 9", replace('"version":"2"', '"version":"9"')],
    ["it is a another model, not a siamese model", replace("siamese", "another")],
    ["it holds another program's weights", replace("reprise", "pytorch")],
  ])("is refused by name when %s", (reason, damage) => {
    writeTensorFile(path, file);
    writeFileSync(path, damage(readFileSync(path, "latin1")), "latin1");
    expect(() => readTensorFile(path, "siamese model")).toThrow(`${path}: ${reason}`);
  });
});

test("a plot puts points on its axes, and keeps names as text", () => {
  const points = [
    [0, 0],
    [50, NaN],
    [100, 2],
  ];
  const svg = plot([{ title: "T", xLabel: "x", yLabel: "y", curves: [{ name: "<b>&", points }] }]);
  expect(svg).toContain('d="M64 272L456 36h0"');
  expect(svg).toContain("&#60;b&#62;&#38;");
});
