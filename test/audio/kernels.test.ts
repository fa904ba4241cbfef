import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { expect, test } from "vitest";
import {
  CONTOUR_BINS,
  contouring,
  FIRST_BIN,
  FRAME_SAMPLES,
  KEPT_FRAMES,
  MARGIN,
  WINDOW_SAMPLES,
} from "../../src/audio/basic-pitch.ts";
import { filtersWith } from "../../src/audio/filters.ts";
import { resampling } from "../../src/audio/resample.ts";
import { seededRandom } from "../../src/base/random.ts";
import { madeUp } from "../support/songs.ts";
import { played } from "../support/sound.ts";

const sum = (length, term) => Array.from({ length }, (_, i) => term(i)).reduce((a, b) => a + b);
const worst = (values, expected) =>
  values.reduce((most, value, i) => Math.max(most, Math.abs(value - expected(i))), 0);

test("the filters give what plain sums do", () => {
  const { kernel, x, weights, out } = filtersWith({ x: 400, weights: 8 * 24, out: 8 * 12 });
  const random = seededRandom(1);
  for (const values of [x, weights]) values.set(values.map(() => random() - 0.5));
  const [xAt, weightsAt, outAt] = [x, weights, out].map(({ byteOffset }) => byteOffset);

  kernel.filter(xAt, 12, 96, weightsAt, 24, out.fill(1).byteOffset);
  expect(worst(out, (i) => 1 + sum(24, (k) => x[3 * i + k] * weights[k]))).toBeLessThan(1e-5);

  kernel.filterBank(xAt, 20, 12, weightsAt, 21, out.fill(1).byteOffset);
  const banked = (i) => 1 + sum(21, (k) => x[5 * (i >> 3) + k] * weights[8 * k + (i & 7)]);
  expect(worst(out, banked)).toBeLessThan(1e-5);

  kernel.differences(xAt + 4 * 200, 40, 96, outAt);
  const apart = (lag, first = 200 - ((40 + lag) >> 1)) =>
    sum(40, (k) => (x[first + k] - x[first + k + lag]) ** 2);
  expect(worst(out, (lag) => apart(lag))).toBeLessThan(1e-4);
});

test.each([8000, 44_100, 48_000, 192_000])(
  "a tone at %i Hz is resampled, and one too high is dropped",
  (from) => {
    const tone = (hertz, rate) => (i) => Math.sin((2 * Math.PI * hertz * i) / rate);
    const input = Float32Array.from(
      { length: from },
      (_, i) => tone(1000, from)(i) + (from > 30_000 ? tone(15_000, from)(i) : 0),
    );
    const output = [];
    const sink = resampling(from, 22_050, { push: (samples) => output.push(...samples), end() {} });
    for (let at = 0; at < from; at += 777) sink.push(input.subarray(at, at + 777));
    sink.end();
    expect(Math.abs(output.length - 22_050)).toBeLessThanOrEqual(1);
    expect(worst(output.slice(100, -100), (i) => tone(1000, 22_050)(i + 100))).toBeLessThan(0.005);
  },
);

test("the contours are those of Basic Pitch's own model under TensorFlow.js", async () => {
  const require = createRequire(import.meta.resolve("@spotify/basic-pitch"));
  const tf = require("@tensorflow/tfjs");
  tf.env().set("PROD", true);
  const { modelTopology, weightsManifest } = require("../model/model.json");
  const weights = readFileSync(require.resolve(`../model/${weightsManifest[0].paths[0]}`));
  const model = await tf.loadGraphModel(
    tf.io.fromMemory({
      modelTopology,
      weightSpecs: weightsManifest[0].weights,
      weightData: new Uint8Array(weights).buffer,
    }),
  );
  const sound = played(madeUp(1, 2)).subarray(0, WINDOW_SAMPLES - MARGIN * FRAME_SAMPLES);
  const window = new Float32Array(WINDOW_SAMPLES);
  window.set(sound, MARGIN * FRAME_SAMPLES);
  const theirs = model
    .execute(tf.tensor(window, [1, WINDOW_SAMPLES, 1]), "Identity")
    .arraySync()[0];

  const ours = [];
  contouring((strengths) => ours.push(...strengths)).push(sound);
  expect(ours).toHaveLength(KEPT_FRAMES * CONTOUR_BINS);
  expect(Math.max(...ours)).toBeGreaterThan(0.5);
  const expected = (i) =>
    theirs[MARGIN + Math.floor(i / CONTOUR_BINS)][FIRST_BIN + (i % CONTOUR_BINS)];
  expect(worst(ours, expected)).toBeLessThan(1e-3);
});
