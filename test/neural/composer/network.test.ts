import { beforeAll, describe, expect, test } from "vitest";
import { randomIndex, seededRandom } from "../../../src/base/random.ts";
import { attend } from "../../../src/neural/composer/cpu/attention.ts";
import { Decoder } from "../../../src/neural/composer/cpu/decoder.ts";
import { GradientWorkers } from "../../../src/neural/composer/cpu/gradient-workers.ts";
import { Workspace } from "../../../src/neural/composer/cpu/workspace.ts";
import { toBatch, toExamples } from "../../../src/neural/composer/examples.ts";
import { PRESETS } from "../../../src/neural/composer/presets.ts";
import { batchLoss } from "../../../src/neural/composer/task.ts";
import { VOCABULARY } from "../../../src/neural/composer/tokens.ts";
import { logitsOf, relativeAttention } from "../../../src/neural/composer/transformer.ts";
import {
  allToDevice,
  allToHost,
  jax,
  startRuntime,
  toDevice,
  toHost,
} from "../../../src/neural/runtime.ts";
import { differentiate } from "../../../src/neural/step.ts";
import { device } from "../../support/device.ts";
import { someWeights } from "./support.ts";

beforeAll(() => startRuntime({ device, threads: 1 }));

const random = seededRandom(7);
const noise = (length) => Float32Array.from({ length }, () => 2 * random() - 1);
const someTokens = (length) =>
  Int32Array.from({ length }, () => 1 + randomIndex(random, VOCABULARY - 1));
const example = (length) => ({
  tokens: someTokens(length),
  targets: someTokens(length),
  shares: noise(length).map((value) => (1.5 + value) / 300),
  seed: randomIndex(random, 2 ** 31),
});

function relativeError(actual, expected) {
  expect(actual.length).toBe(expected.length);
  const sum = (of) => expected.reduce((total, value, i) => total + of(value, i) ** 2, 0);
  return Math.sqrt(sum((value, i) => value - actual[i]) / sum((value) => value));
}

test.each([
  [1, 12, 40],
  [2, 5, 8],
  [7, 13, 24],
  [16, 32, 8],
])("a %i × %i × %i product is right with either side transposed", (rows, depth, columns) => {
  const space = new Workspace();
  const [a, b] = [noise(rows * depth), noise(depth * columns)];
  for (const flipA of [false, true]) {
    for (const flipB of [false, true]) {
      const held = (data, height, width, flip) => {
        const matrix = flip ? space.matrix(width, height) : space.matrix(height, width);
        space.values(matrix).set(data);
        const at = (i, j) => data[flip ? j * height + i : i * width + j];
        return [flip ? matrix.transposed : matrix, at];
      };
      const [[left, aAt], [right, bAt]] = [
        held(a, rows, depth, flipA),
        held(b, depth, columns, flipB),
      ];
      const twice = Array.from({ length: rows * columns }, (_, cell) => {
        let sum = 0;
        for (let k = 0; k < depth; k++)
          sum += aAt(Math.floor(cell / columns), k) * bAt(k, cell % columns);
        return 2 * sum;
      });
      const c = space.add(space.product(left, right), left, right);
      expect(relativeError(space.values(c), twice)).toBeLessThan(1e-6);
    }
  }
});

describe("relative attention equals softmax(q · (k + e[i − j]) ÷ √d) v", () => {
  // Long enough for a second block of queries.
  const [batch, length, heads, width, context] = [3, 531, 2, 16, 544];
  const size = width / heads;
  const projected = noise(batch * length * 3 * width).map((value) => 2 * value);
  const relative = noise(context * width);
  const direct = Array.from({ length: batch * length * width }, (_, cell) => {
    const [row, column] = [Math.floor(cell / width), cell % width];
    const [i, head] = [row % length, column - (column % size)];
    const at = (j, third, k) => projected[((row - i + j) * 3 + third) * width + k];
    let [sum, total] = [0, 0];
    for (let j = 0; j <= i; j++) {
      let score = 0;
      for (let k = head; k < head + size; k++) {
        score += at(i, 0, k) * (at(j, 1, k) + relative[(context - 1 - (i - j)) * width + k]);
      }
      sum += Math.exp(score / Math.sqrt(size)) * at(j, 2, column);
      total += Math.exp(score / Math.sqrt(size));
    }
    return sum / total;
  });

  test("on the runtime", async () => {
    const mixed = jax.jit((x, e) => relativeAttention(x, e, heads))(
      toDevice({ shape: [batch, length, 3 * width], data: projected }),
      toDevice({ shape: [context, width], data: relative }),
    );
    expect(relativeError((await toHost(mixed)).data, direct)).toBeLessThan(1e-5);
  });

  test("on the kernel, whatever lies in unused memory", () => {
    const space = new Workspace();
    const { top } = space;
    space.values(space.matrix(2000, 2000)).fill(NaN);
    space.top = top;
    const [x, e] = [space.matrix(length, 3 * width), space.matrix(context, width)];
    const out = space.matrix(length, width);
    space.values(x).set(projected.subarray(0, x.size));
    space.values(e).set(relative);
    const [queries, keys, values] = [0, 1, 2].map((i) => x.part(0, length, i * width, width));
    attend(space, out, { queries, keys, values, relative: e }, heads);
    expect(relativeError(space.values(out), direct.slice(0, out.size))).toBeLessThan(1e-5);
  });
});

test.each([
  ["tiny", [256, 1, 50, 97]],
  ["small", [401, 512, 49, 290]],
  ...(device === "gpu" ? [["paper", [2048, 1100]]] : []),
])("the kernel's gradient equals the runtime's at the %s preset", async (preset, lengths) => {
  const settings = { ...PRESETS[preset], labelSmoothing: 0.1 };
  const weights = someWeights(settings);
  const examples = lengths.map(example);
  const batch = toBatch(examples, settings.context);
  expect(toExamples(batch)).toEqual(examples);

  const ours = await new GradientWorkers(settings).gradients(examples, weights);
  const objective = { loss: (tensors, pass) => batchLoss(settings, pass.weights, tensors) };
  const theirs = differentiate(objective)(allToDevice(weights), {}, allToDevice(batch));
  expect(ours.loss).toBeCloseTo((await toHost(theirs.loss)).data[0], 3);
  for (const [name, { data }] of Object.entries(await allToHost(theirs.gradients))) {
    // A value within rounding of ReLU's corner may fall on either side of it.
    expect(relativeError(ours.gradients[name].data, data), name).toBeLessThan(2e-3);
  }
});

test("the gradient is the same on two threads as on one", async () => {
  const settings = { ...PRESETS.tiny, labelSmoothing: 0 };
  const [weights, examples] = [someWeights(settings), [30, 200, 90, 120].map(example)];
  const workers = new GradientWorkers(settings);
  const alone = await workers.gradients(examples, weights);
  await workers.start(2);
  const together = await workers.gradients(examples, weights).finally(() => workers.stop());
  expect(together).toEqual(alone);
});

test("the decoder's cache gives the logits of the runtime's whole pass", async () => {
  const shape = PRESETS.small;
  const weights = someWeights(shape);
  const length = 120;
  const sequences = [0, 1, 2].map(() => [...someTokens(length)]);
  const tokens = toDevice({ shape: [3, length], data: Int32Array.from(sequences.flat()) });
  const whole = await toHost(
    jax.jit((w, t) => logitsOf(shape, w, t))(allToDevice(weights), tokens),
  );

  const decoder = new Decoder(shape, weights);
  const caches = sequences.map(() => decoder.newCache());
  // A stale cache, long and short runs together, single steps, a repeat and a step back.
  decoder.next([{ cache: caches[0], tokens: [...sequences[0].slice(0, 9), ...sequences[1]] }]);
  for (const lengths of [
    [60, 1, 3],
    [61, 2, 4],
    [62, 110, 5],
    [62, 111, 2],
    [120, 50, 3],
  ]) {
    const requests = lengths.map((n, i) => ({
      cache: caches[i],
      tokens: sequences[i].slice(0, n),
    }));
    decoder.next(requests).forEach((logits, i) => {
      const start = (i * length + lengths[i] - 1) * VOCABULARY;
      const expected = whole.data.subarray(start, start + VOCABULARY);
      expect(relativeError(logits.subarray(0, VOCABULARY), expected)).toBeLessThan(1e-5);
    });
  }
});
