import fc from "fast-check";
import { expect, test } from "vitest";
import { randomIndex, seededRandom } from "../../src/base/random.ts";
import { barNote, setsFrom } from "../../src/originality/bars.ts";
import { CandidateIndex } from "../../src/originality/candidates.ts";
import { BarIndex } from "../../src/originality/nearest.ts";

function plainNearest(training, counts, query, reach) {
  const scored = training.map((bar, id) => {
    const held = new Set(bar);
    let best = { id, j: 0, shift: 0 };
    for (let step = 0; step <= 2 * reach; step++) {
      const shift = step % 2 ? (step + 1) / 2 : 0 - step / 2;
      const shared = query.filter(
        (note) => (note - shift) >> 7 === note >> 7 && held.has(note - shift),
      ).length;
      const j = shared / (bar.length + query.length - shared);
      if (j > best.j) best = { id, j, shift };
    }
    return best;
  });
  const j = scored.reduce((most, each) => Math.max(most, each.j), 0);
  const tied = scored
    .filter((each) => j > 0 && each.j === j)
    .sort((a, b) => Math.abs(a.shift) - Math.abs(b.shift));
  return {
    j,
    bar: tied[0]?.id ?? 0,
    shift: tied[0]?.shift ?? 0,
    ties: tied.reduce((sum, { id }) => sum + counts[id], 0),
  };
}

function check(training, queries, reach) {
  const counts = training.map((_, id) => 1 + (id % 3));
  const index = new BarIndex({ ...setsFrom(training), counts });
  const results = index.nearest(setsFrom(queries), reach, index.nearest(setsFrom(queries), 0));
  const quick = new BarIndex(setsFrom(training), false);
  const untied = quick.nearest(setsFrom(queries), reach, quick.nearest(setsFrom(queries), 0));
  for (const [q, query] of queries.entries()) {
    const [shared, union, bar, shift, ties] = results.subarray(6 * q);
    expect(untied[6 * q] / untied[6 * q + 1]).toBe(shared / union);
    expect({ j: shared / union, bar, shift, ties }).toEqual(
      plainNearest(training, counts, query, reach),
    );
  }
}

const asSet = (notes) => [...new Set(notes)].sort((a, b) => a - b);
const note = fc
  .tuple(fc.nat(7), fc.constantFrom(0, 1, 58, 60, 61, 62, 64, 65, 67, 72, 126, 127))
  .map(([at, pitch]) => barNote(at, pitch));
const bar = fc
  .oneof(...[4, 120].map((maxLength) => fc.array(note, { minLength: 1, maxLength, size: "max" })))
  .map(asSet);

test("the kernel equals the plain search, ties included", () => {
  const bars = (maxLength) => fc.array(bar, { minLength: 1, maxLength, size: "max" });
  fc.assert(fc.property(bars(200), bars(4), fc.constantFrom(0, 12), check), { numRuns: 60 });
});

const random = seededRandom(1);
const randomBars = (count, places) =>
  Array.from({ length: count }, () =>
    asSet(
      Array.from({ length: 1 + randomIndex(random, 12) }, () =>
        barNote(randomIndex(random, places), 55 + randomIndex(random, 20)),
      ),
    ),
  );

test.each([8, 3000])("it is exact across segments, with %i places in a bar", (places) => {
  const training = randomBars(20_000, places);
  check(training, [...randomBars(4, places), training[19_999].map((each) => each + 3)], 12);
});

test("the paper's search misses the nearest bar when larger bars take its place", () => {
  const training = setsFrom([
    [1, 2, 3, 4, 5, 6, 7, 8, 9],
    [1, 2],
  ]);
  const best = (candidates) => [
    ...new CandidateIndex(training, candidates).nearest(setsFrom([[1, 2, 3]]), 0).subarray(0, 3),
  ];
  expect([best(1), best(2)]).toEqual([
    [3, 9, 0],
    [2, 3, 1],
  ]);
});
