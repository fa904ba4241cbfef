import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { audit } from "../../src/index.ts";
import { againstPeople } from "../../src/originality/against-people.ts";

/** Melodies: every resampling has a lowest tenth of 0, and the same mean. */
const melodies = (copying, pieces) => ({
  resampled: Array(1000).fill({ mean: 0.3, lowest10: 0, morr: null }),
  pieces,
  copying,
});

test.each([
  [0, 0, 100, "alike"],
  [1, 0, 100, "unclear"],
  [8, 0, 100, "more"],
  [2, 8, 100, "alike"],
  [301, 300, 10_000, "alike"],
])("%i copied passages against people's %i, of %i pieces: %s", (ours, theirs, pieces, copies) => {
  const found = againstPeople(melodies(ours, pieces), melodies(theirs, pieces), seededRandom(1));
  expect(found.copies).toBe(copies);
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
