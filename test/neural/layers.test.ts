// The runtime has faults that leave a loss falling, so each layer is held to plain loops, compiled
// as it is in training.
import { beforeAll, describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { convolution, maxPool } from "../../src/neural/convolution.ts";
import { batchNorm, initialWeights, linear, relu, sequence } from "../../src/neural/layers.ts";
import {
  allToDevice,
  allToHost,
  startRuntime,
  toDevice,
  toHost,
} from "../../src/neural/runtime.ts";
import { bottleneck, mobileBlock } from "../../src/neural/siamese/backbones.ts";
import { contrastiveLoss, pairLoss, pairMargins } from "../../src/neural/siamese/losses.ts";
import { buildNetwork } from "../../src/neural/siamese/network.ts";
import { differentiate, Learner } from "../../src/neural/step.ts";
import { mapValues, sizeOf } from "../../src/neural/tensor.ts";
import { device } from "../support/device.ts";
import * as plain from "./plain.ts";

beforeAll(() => startRuntime({ device, threads: 1 }));

const random = seededRandom(1);
const noise = (shape, centre = 0) => ({
  shape,
  data: new Float32Array(sizeOf(shape)).map(() => centre + 2 * random() - 1),
});
const dot = (a, b) => a.data.reduce((sum, value, i) => sum + value * b.data[i], 0);

/** The loss, and its slope along a random direction of each tensor, against the plain loss's. */
async function expectSame(loss, plainLoss, fitted, running = {}) {
  const result = differentiate({ loss })(allToDevice(fitted), allToDevice(running), {});
  const value = (await toHost(result.loss)).data[0];
  const gradients = await allToHost(result.gradients);
  const expected = plainLoss(fitted);
  expect(Math.abs(value - expected)).toBeLessThan(2e-3 * (1 + Math.abs(expected)));
  const lengths = mapValues(gradients, (gradient) => Math.sqrt(dot(gradient, gradient)));
  const longest = Math.max(...Object.values(lengths));
  for (const [name, tensor] of Object.entries(fitted)) {
    const [direction, nudge] = [noise(tensor.shape), 1e-8];
    const moved = plain.map(tensor, (each, i) => each + nudge * direction.data[i]);
    const slope = (plainLoss({ ...fitted, [name]: moved }) - expected) / nudge;
    const error = Math.abs(dot(gradients[name], direction) - slope);
    expect(error, name).toBeLessThan(5e-3 * lengths[name] + 1e-5 * longest);
  }
}

/** `oracle(x, own)` is the layer in plain loops; `own(name)` gives one of its parameters. */
async function expectLayer(design, [batch, ...input], oracle, layer = design(input, "")) {
  const start = initialWeights(layer.parameters, random);
  const [fitted, running] = [{ x: noise([batch, ...input]) }, {}];
  for (const { name, shape, statistic, spread } of layer.parameters) {
    (statistic ? running : fitted)[name] = spread ? start[name] : noise(shape, 1.2);
  }
  const probe = noise([batch, ...layer.output]);
  const plainLoss = (values) => {
    const y = oracle(values.x, (name) => values[name] ?? values[`.${name}`]);
    expect(y.shape).toEqual(probe.shape);
    return dot(y, probe);
  };
  const loss = (_, pass) => layer.apply(pass.weights.x.ref, pass).mul(toDevice(probe)).sum();
  await expectSame(loss, plainLoss, fitted, running);
}

const plainUnit = (x, own, name, options) =>
  plain.normalise(
    plain.convolve(x, own(`${name}conv.weight`), options),
    own(`${name}norm.scale`),
    own(`${name}norm.shift`),
  );

describe("a convolution, batch norm and ReLU", () => {
  test.each([
    ["SimpleCNN's first", [2, 128, 320, 1], 16, { stride: 2, padding: 0 }],
    ["SimpleCNN's second", [1, 63, 159, 16], 64, { stride: 2, padding: 0 }],
    ["SimpleCNN's fourth", [1, 15, 39, 128], 128, { padding: 0 }],
    ["ResNet's stem", [1, 32, 80, 1], 64, { size: 7, stride: 2 }],
    ["a shortcut", [2, 8, 20, 32], 64, { size: 1, stride: 2 }],
    ["32 groups, at the shape that the library gets wrong", [4, 32, 80, 128], 128, { groups: 32 }],
    ["32 groups at stride 2", [2, 8, 20, 256], 256, { groups: 32, stride: 2 }],
    ["depthwise at stride 2", [2, 16, 40, 96], 96, { groups: 96, stride: 2 }],
    ["depthwise, 5 × 5, on odd sides", [2, 7, 9, 24], 24, { groups: 24, size: 5, stride: 2 }],
  ])("%s", (_, shape, channels, options) =>
    expectLayer(
      sequence({ conv: convolution(channels, options), norm: batchNorm(), relu }),
      shape,
      (x, own) => plain.relu(plainUnit(x, own, "", options)),
    ),
  );
});

test("max pooling", () =>
  expectLayer(sequence({ relu, maxPool }), [2, 16, 40, 8], (x) => plain.maxPool(plain.relu(x))));

test.each([80, 4620])("a linear layer of %i inputs", (inputs) =>
  expectLayer(linear(48, { bias: true }), [6, inputs], (x, own) =>
    plain.linear(x, own("weight"), own("bias")),
  ),
);

test.each([
  ["ResNet", 1],
  ["ResNeXt", 2],
])("a block of %s", (_, groups) =>
  expectLayer(bottleneck(24 * groups, 96, 2, groups), [3, 4, 32, 32], (x, own) => {
    const reduced = plain.relu(plainUnit(x, own, "sum.reduce.", { size: 1 }));
    const spatial = plain.relu(plainUnit(reduced, own, "sum.spatial.", { stride: 2, groups }));
    const shortcut = plainUnit(x, own, "sum.side.", { size: 1, stride: 2 });
    return plain.relu(plain.add(plainUnit(spatial, own, "sum.expand.", { size: 1 }), shortcut));
  }),
);

test("a block of EfficientNet", () =>
  expectLayer(mobileBlock(2, 48, 3, 1), [3, 2, 16, 48], (x, own) => {
    const expanded = plain.silu(plainUnit(x, own, "expand.", { size: 1 }));
    const y = plain.silu(plainUnit(expanded, own, "depthwise.", { groups: 96 }));
    const through = (z, name) =>
      plain.linear(z, own(`gated.side.${name}.weight`), own(`gated.side.${name}.bias`));
    const gate = plain.sigmoid(
      through(plain.silu(through(plain.meanPool(y), "squeeze")), "excite"),
    );
    const gated = plain.map(y, (v, i) => v * gate.data[Math.floor(i / (32 * 96)) * 96 + (i % 96)]);
    return plain.add(plainUnit(gated, own, "project.", { size: 1 }), x);
  }));

test("the whole encoder that ships", () => {
  const { encoder } = buildNetwork({ backbone: "simple", form: "narrow" });
  const oracle = (x, own) => {
    const features = [{ size: 1 }, { stride: 2 }, { size: 1 }].reduce(
      (y, options, i) => plain.relu(plainUnit(y, own, `backbone.layer${i + 1}.`, options)),
      x,
    );
    const half = 8 * 128;
    const folded = plain.map({ shape: [8, 2 * half], data: [] }, (_, i) => {
      const at = 2 * half * Math.floor(i / half) + (i % half);
      return features.data[at] + features.data[at + half];
    });
    const projected = plain.linear(folded, own("head.linear.weight"));
    const y = plain.normalise(projected, own("head.norm.scale"), own("head.norm.shift"));
    const lengths = [...Array(8).keys()].map((row) =>
      Math.hypot(...y.data.subarray(256 * row, 256 * (row + 1))),
    );
    return plain.map(y, (value, i) => (16 * value) / lengths[i >> 8]);
  };
  return expectLayer(undefined, [8, 4, 32, 24], oracle, encoder);
});

describe("the losses", () => {
  const logit = ({ x, slopes, bias }, a, b) =>
    slopes.data.reduce(
      (sum, slope, k) => sum + slope * Math.abs(x.data[a * 32 + k] - x.data[b * 32 + k]),
      bias.data[0],
    );
  const surprise = (value) => Math.log(1 + Math.exp(-value));
  const mean = (values) => values.reduce((a, b) => a + b) / values.length;
  const inRuntime =
    (loss) =>
    (_, { weights: w }) =>
      loss(w.x.ref, { slopes: w.slopes.ref, bias: w.bias.ref });

  test("cross-entropy of pairs", () => {
    const plainLoss = (values) =>
      mean(
        [0, 1, 2, 3]
          .flatMap((i) => [logit(values, i, 4 + i), -logit(values, i, 8 + i)])
          .map(surprise),
      );
    const values = { x: noise([12, 32]), slopes: noise([32]), bias: noise([1]) };
    const throughHead = (x, { slopes, bias }) =>
      pairLoss(pairMargins(x, (distances) => distances.mul(slopes).sum(1).add(bias)));
    return expectSame(inRuntime(throughHead), plainLoss, values);
  });

  test("the contrastive loss, whose second term moves only the bias", () => {
    const start = { x: noise([12, 32]), slopes: noise([32], -1), bias: noise([1], 20) };
    const rows = [0, 1, 2, 3, 4, 5];
    const plainLoss = (values) => {
      const ranking = rows.map((i) =>
        Math.log(
          6 * mean(rows.map((j) => Math.exp(logit(values, 6 + i, j) - logit(values, 6 + i, i)))),
        ),
      );
      const held = (i, j) => logit({ ...start, bias: values.bias }, 6 + i, j);
      const mistaken = rows.flatMap((i) => rows.map((j) => (i === j ? 0 : surprise(-held(i, j)))));
      return mean(ranking) + (mean(rows.map((i) => surprise(held(i, i)))) + mean(mistaken)) / 2;
    };
    return expectSame(inRuntime(contrastiveLoss), plainLoss, start);
  });
});

test("batch norm follows its input's mean and variance, and then uses them", async () => {
  const layer = batchNorm()([4], "n");
  const objective = { ...layer, loss: ({ x }, pass) => layer.apply(x, pass).sum() };
  const settings = { steps: 150, learningRate: 0, weightDecay: 0 };
  const learner = new Learner(objective, settings, initialWeights(layer.parameters, random));
  const x = { shape: [2, 4], data: Float32Array.of(1, 2, 3, 4, 3, 6, 9, 12) };
  for (let step = 1; step <= 150; step++) await learner.step([{ x }], step);
  const weights = await allToHost(learner.weights);
  const near = (values) => values.map((value) => expect.closeTo(value, 3));
  expect([...weights["n.mean"].data]).toEqual(near([2, 4, 6, 8]));
  expect([...weights["n.variance"].data]).toEqual(near([2, 8, 18, 32]));
  const y = await toHost(layer.apply(toDevice(x), { weights: learner.weights }));
  expect([...y.data.subarray(4)]).toEqual(near(Array(4).fill(Math.SQRT1_2)));
});

test("Adam follows its formula, with decay, clipping, a schedule and two batches a step", async () => {
  const objective = {
    parameters: [{ name: "w", shape: [2], start: 1 }],
    loss: ({ pull }, { weights }) => weights.w.ref.mul(weights.w.ref).mul(pull).sum(),
  };
  const settings = {
    steps: 6,
    learningRate: 0.2,
    weightDecay: 0.5,
    clip: 5,
    warmUp: 2,
    cosine: true,
  };
  const learner = new Learner(objective, settings, initialWeights(objective.parameters, random));
  const batches = [
    [1, -3],
    [5, 1],
  ].map((pull) => ({ pull: { shape: [2], data: Float32Array.from(pull) } }));
  const [w, m, v] = [
    [1, 1],
    [0, 0],
    [0, 0],
  ];
  for (let t = 1; t <= 6; t++) {
    expect(await learner.step(batches, t)).toBeCloseTo(3 * w[0] ** 2 - w[1] ** 2, 4);
    const raw = [6 * w[0], -2 * w[1]];
    const rate = (0.2 * Math.min(t / 2, 1) * (1 + Math.cos((Math.PI * (t - 1)) / 6))) / 2;
    for (const i of [0, 1]) {
      const g = raw[i] * Math.min(1, 5 / Math.hypot(...raw)) + 0.5 * w[i];
      m[i] = 0.9 * m[i] + 0.1 * g;
      v[i] = 0.999 * v[i] + 0.001 * g * g;
      w[i] -= (rate * m[i]) / (1 - 0.9 ** t) / (Math.sqrt(v[i] / (1 - 0.999 ** t)) + 1e-8);
    }
  }
});
