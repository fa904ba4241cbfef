import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { audit } from "../../src/index.ts";
import { passagesAgainstPeople } from "../../src/originality/against-people.ts";

/** `copied` has the bars that are copied of each piece that copies. */
const showingOf = (copied, pieces, barsPerPiece = 16) => ({ pieces, copied, barsPerPiece });
const showing = (copying, ...sizes) => showingOf(new Array(copying).fill(4), ...sizes);
const verdict = (model, human) => passagesAgainstPeople(model, human).copies;

test.each([
  [0, 0, 100, "alike"],
  [0, 0, 4, "unclear"],
  [4, 0, 4, "unclear"],
  [1, 0, 100, "unclear"],
  [8, 0, 100, "more"],
  [0, 8, 100, "less"],
  [3, 8, 100, "alike"],
  [301, 300, 10_000, "alike"],
])("%i copied passages against people's %i, of %i pieces: %s", (ours, theirs, pieces, copies) => {
  expect(verdict(showing(ours, pieces), showing(theirs, pieces))).toBe(copies);
});

test("longer pieces have more chances", () => {
  expect(verdict(showing(10, 100), showing(1, 100))).toBe("more");
  expect(verdict(showing(10, 100, 160), showing(1, 100))).toBe("unclear");
});

test("whole songs outweigh a short likeness, and one whole song does not outweigh many", () => {
  const whole = showingOf(new Array(8).fill(16), 51);
  expect(verdict(whole, showingOf([4], 32))).toBe("more");
  expect(verdict(whole, showingOf([16], 32))).toBe("unclear");
  expect(verdict(showing(20, 100), showingOf([80], 100, 80))).toBe("more");
  expect(verdict(showingOf([16, 16], 50), showing(2, 40))).toBe("unclear");
});

test("equal rates are called more in at most 2.5% of runs", () => {
  const random = seededRandom(1);
  const drawn = (pieces) =>
    showingOf(
      Array.from({ length: pieces }, random).flatMap((lot) =>
        lot < 0.2 ? 2 + 400 * lot ** 2 : [],
      ),
      pieces,
    );
  const runs = Array.from({ length: 400 }, () => verdict(drawn(60), drawn(30)));
  expect(runs.filter((each) => each === "more").length).toBeLessThanOrEqual(10);
});

test.each([
  [showing(0, 2), showing(0, 40), { generated: 3, human: 0 }],
  [showing(8, 51), showing(0, 10), { generated: 0, human: 20 }],
  [showing(1, 10), showing(0, 100), { generated: 5, human: 0 }],
])(
  "where it is unclear, it says how many more pieces would settle it: %#",
  (model, human, needed) => {
    expect(passagesAgainstPeople(model, human)).toMatchObject({ copies: "unclear", needed });
  },
);

test("two copied melodies in six get no all-clear", async () => {
  const result = await audit(["examples/generated"], {
    train: ["examples/catalogue"],
    human: ["examples/held-out.abc"],
    promptBars: 4,
  });
  expect([result.passageShare, result.human.passageShare]).toEqual([2 / 6, 0]);
  expect(result.humanLeaks).toEqual([
    { work: "examples/held-out.abc#7", source: "examples/catalogue/greensleeves.abc" },
  ]);
  expect(result.againstPeople.copies).toBe("unclear");
});
