import { expect, test } from "vitest";
import { edit, sumCommon, tversky, ukkonen } from "../../src/match/baselines/intervals.ts";
import { madeUp, moved, song } from "../support/songs.ts";
import { rows } from "../support/tunes.ts";

const score = (method, a, b) => method.score(method.prepare(song(a)), method.prepare(song(b)));

// Intervals: 2 2 1 2 2 2 1 2 (the 4-gram 2 2 1 2 twice, in five), and 2 2 1 2 −7 (two 4-grams).
const long = rows("C4 D4 E4 F4 G4 A4 B4 C5 D5");
const short = rows("F4 G4 A4 Bb4 C5 F4");

test("each measure has the value that its definition gives", () => {
  expect(score(ukkonen, long, short).score).toBeCloseTo(1 - 5 / 7);
  expect(score(sumCommon, long, short).score).toBeCloseTo(3 / 7);
  expect(score(edit, long, short).score).toBeCloseTo(1 - 4 / 8);
});

test("tversky counts a shared rare figure for more than a shared common one", () => {
  const [common, rare] = ["E4 D4 C4 D4", "E4 Bb4 C#4 D4"];
  const sharing = (figure) =>
    score(tversky, rows(`${figure} G4 A4 G4 E4`), rows(`${figure} D4 C4 A3 C4`)).score;
  expect(sharing(rare)).toBeGreaterThan(1.5 * sharing(common));
});

test.each([ukkonen, sumCommon, tversky, edit])(
  "$name is 1 for a transposed copy, and 0 for one note",
  (method) => {
    const tune = madeUp(1, 16);
    const copy = score(method, moved(tune, { semitones: 3 }), tune);
    expect(copy.score).toBeCloseTo(1);
    expect(copy.chance).toBeLessThan(0.003);
    expect(score(method, rows("C4"), rows("C4"))).toEqual({ score: 0, chance: 1 });
  },
);
