import fc from "fast-check";
import { expect, test } from "vitest";
import { judge, madeUp, moved, song } from "../support/songs.ts";

const within = (rows, from, to) => rows.filter(([onset]) => onset >= 4 * from && onset < 4 * to);

/** Some phrases of eight bars, each one of a few that both songs draw on, perhaps varied. */
const form = fc.array(
  fc.record({
    phrase: fc.integer({ min: 1, max: 5 }),
    bars: fc.constantFrom(2, 4, 8, 8),
    every: fc.constantFrom(4, 9, 1000),
  }),
  { minLength: 1, maxLength: 5 },
);

function songOf(phrases, semitones) {
  let start = 0;
  const rows = phrases.flatMap(({ phrase, bars, every }) => {
    const notes = moved(within(madeUp(phrase, 8), 0, bars), { start, semitones });
    start += 4 * bars;
    return notes.map(([at, length, pitch], i) => [at, length, pitch + (i % every === 3 ? 2 : 0)]);
  });
  return song(rows);
}

const statements = (passages, side) =>
  passages.map(({ [side]: { from, to, repeats } }) => [from, to, repeats.length].join()).sort();

test("with the songs swapped, the level, the odds, the shares and the repeats are the same", async () => {
  const levels = new Set();
  const property = fc.asyncProperty(form, form, async (ours, theirs) => {
    const [a, b] = [songOf(ours, 0), songOf(theirs, 3)];
    const [there, back] = [await judge(a, b), await judge(b, a)];
    levels.add(there.level);
    expect([back.level, back.expect, back.score]).toEqual([there.level, there.expect, there.score]);
    expect(back.share).toEqual({ query: there.share.source, source: there.share.query });
    expect(statements(back.passages, "query")).toEqual(statements(there.passages, "source"));
    expect(statements(back.passages, "source")).toEqual(statements(there.passages, "query"));
  });
  await fc.assert(property, { seed: 1, numRuns: 80 });
  expect(levels.size).toBeGreaterThan(2);
});
