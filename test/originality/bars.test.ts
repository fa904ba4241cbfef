import fc from "fast-check";
import { expect, test } from "vitest";
import { notesFrom } from "../../src/music/notes.ts";
import { barNote, barsOf, setAt, setsFrom } from "../../src/originality/bars.ts";
import { clustersOf } from "../../src/originality/repeats.ts";

test("a bar is a set of onsets and pitches, measured from its downbeat", () => {
  const grid = { downbeats: Float64Array.of(1.1, 5.1, 8.1, 12.1), origin: "annotation" };
  const tune = notesFrom([
    [0.1, 1, 55],
    [1.1, 1, 60],
    [2.45, 1, 62],
    [5.08, 1, 64],
    [12.6, 1, 65],
  ]);
  const doubling = notesFrom([
    [1.11, 4, 60],
    [1.1, 1, 48],
  ]);
  const bars = barsOf([{ notes: tune }, { notes: doubling }], grid);
  expect([...bars.numbers]).toEqual([0, 1, 2, 4]);
  expect([0, 1, 2, 3].map((i) => [...setAt(bars, i)])).toEqual([
    [barNote(36, 55)],
    [barNote(0, 48), barNote(0, 60), barNote(16, 62)],
    [barNote(0, 64)],
    [barNote(6, 65)],
  ]);
});

test("repeat counts equal the sizes of the groups that J ≥ 0.8 joins", () => {
  const bar = fc.subarray([1, 2, 3, 130, 131, 132, 260, 261, 999, 1000], { minLength: 1 });
  fc.assert(
    fc.property(fc.array(bar, { minLength: 1, maxLength: 60, size: "max" }), (bars) => {
      const alike = (a, b) =>
        5 * a.filter((note) => b.includes(note)).length >= 4 * new Set([...a, ...b]).size;
      const groupOf = (start) => {
        const group = new Set([start]);
        for (const i of group)
          for (const j of bars.keys()) if (alike(bars[i], bars[j])) group.add(j);
        return group.size;
      };
      expect([...clustersOf(setsFrom(bars)).repeats]).toEqual([...bars.keys()].map(groupOf));
    }),
  );
});
