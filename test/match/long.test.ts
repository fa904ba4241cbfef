import { expect, test } from "vitest";
import { pairings } from "../../src/match/align/prefilter.ts";
import { reprise } from "../../src/match/reprise.ts";
import { judge, madeUp, moved, song } from "../support/songs.ts";

const BARS = 3000;
const within = (rows, from, to) => rows.filter(([onset]) => onset >= 4 * from && onset < 4 * to);
const source = madeUp(1, BARS);

test("two very long pieces are not aligned at every pair of encoded lines", () => {
  const [ours, theirs] = [madeUp(2, BARS), source].map((rows) => reprise.prepare(song(rows)));
  expect(theirs.length).toBeGreaterThan(12);
  expect(pairings(ours, theirs, 1)).toHaveLength(6 * ours.length);
});

test.each([
  [100, 2500, 1],
  [2200, 40, 2],
])("16 varied bars from %i are still found at %i, %i times as slow", async (from, at, stretch) => {
  const varied = within(source, from, from + 16).map(([onset, duration, pitch], i) => [
    onset - 4 * from,
    duration,
    pitch + (i % 9 ? 0 : 2),
  ]);
  const host = madeUp(2, BARS);
  const query = [
    ...within(host, 0, at),
    ...moved(varied, { start: 4 * at, semitones: 3, stretch }),
    ...within(host, at + 16 * stretch, BARS),
  ];
  const { level, passages } = await judge(song(query), song(source));
  expect(level).toBe("strong");
  expect(Math.abs(passages[0].source.fromBar - from - 1)).toBeLessThan(3);
  expect(passages[0].semitones).toBe(3);
});
