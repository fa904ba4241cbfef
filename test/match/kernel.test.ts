import fc from "fast-check";
import { expect, test } from "vitest";
import { aligner } from "../../src/match/align/aligner.ts";
import { encodeLine, MOST_ENCODED_NOTES } from "../../src/match/prepare/encode.ts";
import { notesFrom } from "../../src/music/notes.ts";
import { pathScore, plainAlign, plainSurvey } from "./oracle.ts";

const grid = {
  downbeats: Float64Array.from({ length: 4000 }, (_, bar) => 4 * bar),
  origin: "file",
};

function encoded(steps) {
  let time = 0;
  const rows = steps.map(([gap, pitch]) => {
    time += gap;
    return [time, gap, pitch];
  });
  return encodeLine({ notes: notesFrom(rows), role: "melody", parts: [0] }, 0, grid, {
    fold: false,
  })[0];
}

const step = fc.tuple(
  fc.constantFrom(0.25, 1 / 3, 0.5, 0.5, 1, 1, 1.5, 2, 30),
  fc.constantFrom(48, 60, 62, 63, 64, 65, 67, 74),
);
const steps = (least) => fc.array(step, { minLength: least, maxLength: 40, size: "max" });
// Both sides share a stretch, so that long paths and the survey's ceiling are reached.
const pair = fc
  .tuple(steps(1), steps(0), steps(0), steps(1), steps(0))
  .map(([a, shared, b, c, d]) => [
    encoded([...a, ...shared, ...b]),
    encoded([...c, ...shared, ...d]),
  ]);
const speed = fc.oneof(fc.constant(0), fc.integer({ min: -8, max: 8 }));

test("the survey equals its plain twin at every shift", () => {
  fc.assert(
    fc.property(pair, speed, ([query, source], speed) => {
      const scores = [];
      aligner().survey(query, source, speed, (_, nats) => scores.push(Math.floor(nats * 4) / 4));
      expect(scores).toEqual(plainSurvey(query, source, speed));
    }),
  );
});

test("the alignment equals its plain twin, and its path earns its score", () => {
  const shift = fc.oneof(fc.constant(0), fc.nat(11));
  fc.assert(
    fc.property(
      pair,
      shift,
      speed,
      fc.constantFrom(0, 0.5),
      fc.array(fc.nat(60)),
      ([query, source], shift, speed, toll, closed) => {
        const taken = new Uint8Array(query.length).map((_, i) => +closed.includes(i));
        const path = aligner().align(query, source, { shift, speed }, toll, { query: taken });
        expect(path.score).toBe(plainAlign(query, source, { shift, speed }, toll, taken));
        expect(pathScore(query, source, path, toll)).toBe(path.score);
        expect(path.query.filter((i) => taken[i])).toEqual([]);
      },
    ),
  );
});

test("the longest encoded line of the rarest notes does not overflow", () => {
  const wild = encoded(
    fc.sample(fc.tuple(fc.constantFrom(4, 8, 12), fc.integer({ min: 40, max: 90 })), {
      numRuns: MOST_ENCODED_NOTES,
      unbiased: true,
    }),
  );
  const path = aligner().align(wild, wild, { shift: 0, speed: 0 }, 0);
  expect(path.query).toHaveLength(MOST_ENCODED_NOTES);
  expect(path.score).toBe(pathScore(wild, wild, path, 0));
});
