import fc from "fast-check";
import { expect, test } from "vitest";
import { Trainer } from "../../bench/fit/trainer.ts";
import { seededRandom } from "../../src/base/random.ts";
import { poolRepeats } from "../../src/music/melody/repeats.ts";
import { ConvolutionalNetwork, UNITS, WINDOW } from "../../src/music/network.ts";
import { notesFrom } from "../../src/music/notes.ts";
import { band } from "../support/band.ts";
import { rows } from "../support/tunes.ts";

/** The same network in plain arithmetic. */
function plainOdds({ weights, layers, blocks }, rows) {
  const apply = ({ at, outputs }, row) =>
    Array.from({ length: outputs }, (_, o) =>
      row.reduce((sum, x, i) => sum + x * weights[at + (i + 1) * outputs + o], weights[at + o]),
    );
  const remember = (gates, from) => {
    let memory = new Array(UNITS).fill(0);
    return gates.map((row) => {
      memory = memory.map((old, unit) => {
        const u = row[from + unit];
        return old + (0.5 + (0.5 * u) / Math.hypot(1, u)) * (row[from + UNITS + unit] - old);
      });
      return memory;
    });
  };
  let features = rows.map((row) => apply(layers[0], row).map((sum) => Math.max(sum, 0)));
  for (let block = 0; block < blocks; block++) {
    const gates = features.map((row) => apply(layers[2 * block + 1], row));
    const forwards = remember(gates, 0);
    const backwards = remember(gates.toReversed(), 2 * UNITS).toReversed();
    features = features.map((row, t) => {
      const sums = apply(layers[2 * block + 2], [...row, ...forwards[t], ...backwards[t]]);
      return row.map((x, unit) => x + Math.max(sums[unit], 0));
    });
  }
  const output = weights.slice(-UNITS - 1);
  return features.map((row) => row.reduce((sum, x, i) => sum + x * output[i], output[UNITS]));
}

function expectAsPlain(width, blocks, length, seed) {
  const random = seededRandom(seed);
  const network = new ConvolutionalNetwork(width, blocks);
  network.weights.set(network.weights.map(() => (random() - 0.5) / 2));
  const rows = Array.from({ length }, () => Array.from({ length: width }, () => random() - 0.5));
  const odds = network.odds(Float32Array.from(rows.flat()));
  expect(odds).toHaveLength(length);
  for (const [i, plain] of plainOdds(network, rows).entries())
    expect(odds[i]).toBeCloseTo(plain, 3);
}

test("the kernel computes what plain arithmetic does", () => {
  const shape = [fc.integer({ min: 1, max: 53 }), fc.nat(3), fc.nat(12), fc.nat()];
  fc.assert(fc.property(...shape, expectAsPlain), { seed: 1, numRuns: 30 });
});

test("windows of a long sequence join without a seam", () => {
  expectAsPlain(3, 1, 2 * WINDOW + 7, 1);
});

test("the trainer's gradient is the slope of its loss", () => {
  const random = seededRandom(2);
  const trainer = new Trainer(5, 2, random);
  const inputs = Float32Array.from({ length: 5 * 9 }, () => 4 * random() - 2);
  const labels = Uint8Array.from({ length: 9 }, (_, i) => i % 2);
  trainer.learn(inputs, labels);
  const gradient = trainer.gradient.slice();
  const { weights, layers } = trainer.network;
  for (const { at, inputs: rows, outputs } of layers) {
    const ofLayer = gradient.subarray(at, at + (rows + 1) * outputs).map(Math.abs);
    const i = at + ofLayer.indexOf(Math.max(...ofLayer));
    const [above, below] = [0.0003, -0.0006].map((step) => {
      weights[i] += step;
      return trainer.learn(inputs, labels);
    });
    weights[i] += 0.0003;
    expect((above - below) / 0.0006 / gradient[i]).toBeCloseTo(1, 1);
  }
});

test("a doubtful note follows its other hearings, and a passage heard once keeps its odds", () => {
  const again = (by) => band.tune.map(([onset, duration, pitch]) => [onset + by, duration, pitch]);
  const notes = notesFrom([...band.tune, ...again(68), ...rows("C6 D6 E6", { start: 140 })]);
  const indices = Int32Array.from(notes.pitch.keys());
  const odds = new Float32Array(notes.length).fill(3).fill(-0.5, -3);
  odds[20] = -0.5;
  const pooled = poolRepeats(notes, { note: indices, chord: indices }, odds);
  expect(pooled[20]).toBeGreaterThan(0);
  expect([...pooled.slice(-3)]).toEqual([-0.5, -0.5, -0.5]);
});
