import { expect, test } from "vitest";
import { barQuality } from "../../../src/neural/composer/quality.ts";

const bar = (...notes) =>
  notes.map(([time, track, pitch, duration]) => ({ time, track, pitch, duration }));
const all = (value) => ({
  f1Note: value,
  f1PianoRoll: value,
  groove: value,
  chroma: value,
  pitchRange: value,
});
const truth = bar([0, 0, 72, 12], [0, 2, 48, 24], [24, 0, 76, 12], [36, 0, 79, 24]);

test("a bar equals itself, and an empty bar scores nothing", () => {
  expect(barQuality(truth, truth)).toEqual(all(1));
  expect(barQuality(truth.slice(0, 2), truth.slice(0, 2))).toEqual(all(1));
  expect(barQuality([], truth)).toEqual(all(0));
  expect(barQuality(truth, [])).toEqual(all(0));
  expect(barQuality([], [])).toEqual(all(0));
});

test("each measure follows its definition", () => {
  const quality = barQuality(bar([0, 0, 72, 6], [0, 1, 48, 24], [36, 0, 79, 96]), truth);
  // The bass is on the wrong track.
  expect(quality.f1Note).toBeCloseTo((2 * 2) / (3 + 4));
  // Tracks are merged, and both last notes are cut to 12 steps.
  expect(quality.f1PianoRoll).toBeCloseTo((2 * 42) / (42 + 60));
  expect(quality.groove).toBeCloseTo((2 * 2 + 1) / Math.sqrt(5 * 6));
  expect(quality.chroma).toBeCloseTo((1 + 1 / Math.SQRT2) / 2);
  expect(quality.pitchRange).toBe(1);
});

test("a silent half bar counts as no likeness, and ranges are compared in semitones", () => {
  const quality = barQuality(bar([0, 0, 60, 12]), truth);
  expect(quality.chroma).toBe(0.5);
  expect(quality.pitchRange).toBeCloseTo(1 - 31 / 127);
});
