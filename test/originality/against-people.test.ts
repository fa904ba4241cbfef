import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { audit } from "../../src/index.ts";
import { passagesAgainstPeople } from "../../src/originality/against-people.ts";

const showing = (copying, pieces, barsEach = 16) => ({ pieces, copying, bars: pieces * barsEach });
const verdict = (model, human) => passagesAgainstPeople(model, human, seededRandom(1)).copies;

test.each([
  [0, 0, 100, "alike"],
  [0, 0, 4, "unclear"],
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

test("two copied melodies in six get no all-clear", async () => {
  const result = await audit(["examples/generated"], {
    train: ["examples/catalogue"],
    human: ["examples/held-out.abc"],
    promptBars: 4,
  });
  // One of the held-out tunes is a version of a training tune.
  expect([result.passageShare, result.human.passageShare]).toEqual([2 / 6, 1 / 7]);
  expect(result.againstPeople.copies).toBe("unclear");
});
