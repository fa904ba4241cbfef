import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { networkContender } from "../../src/experiments/mpd-s/contenders.ts";
import { overfittingOf } from "../../src/experiments/mpd-s/overfitting.ts";
import { trial } from "../../src/experiments/mpd-s/trial.ts";
import { initialWeights } from "../../src/neural/layers.ts";
import { allToHost, startRuntime } from "../../src/neural/runtime.ts";
import { embedderOf } from "../../src/neural/siamese/embedder.ts";
import { PRESETS } from "../../src/neural/siamese/presets.ts";
import { siameseTask } from "../../src/neural/siamese/task.ts";
import { Learner } from "../../src/neural/step.ts";
import { device } from "../support/device.ts";
import { madeUp } from "./songs.ts";

test("the paper's score is highest for equal images, and soon ranks unseen originals first", async () => {
  await startRuntime({ device, threads: 1 });
  const settings = {
    ...PRESETS["paper-narrow"],
    pairs: 4,
    validateEvery: 40,
    learningRate: 2e-3,
    backbone: "simple",
    seed: 1,
    songs: "",
  };
  const songs = (from) => Array.from({ length: 24 }, (_, i) => madeUp(from + i));
  const task = siameseTask(settings, { training: songs(0), validation: songs(200) });
  const random = seededRandom(1);
  const learner = new Learner(task, settings, initialWeights(task.parameters, random));
  for (let step = 1; step <= 50; step++) await learner.step(task.batches(random), step);
  const { loss, accuracy, seenLoss, seenAccuracy } = await task.validate(learner.weights);
  expect(Math.min(accuracy, seenAccuracy)).toBeGreaterThan(0.9);
  expect(seenLoss).not.toBe(loss);
  const embedder = await embedderOf({ settings, weights: await allToHost(learner.weights) });
  const pool = songs(100);
  const features = await embedder.embed(pool);
  embedder.eachQuery(features, features, (logits, own) => {
    expect(logits[own]).toBe(Math.max(...logits));
    expect(logits[own]).toBeGreaterThan(1);
  });
  expect(
    (await trial(await networkContender(embedder)(pool), pool, "headline")).top1,
  ).toBeGreaterThan(0.8);
});

test("overfitting is judged on the second half of a run", () => {
  const history = [9, 7, 1, 3].map((loss, i) => ({
    step: i + 1,
    trainingLoss: 0,
    loss,
    accuracy: 1 - loss / 10,
    seenLoss: loss / 2,
    seenAccuracy: 1,
  }));
  expect(overfittingOf(history)).toEqual({
    loss: 2,
    accuracy: 0.8,
    seenLoss: 1,
    seenAccuracy: 1,
    worstLoss: 3,
  });
});
