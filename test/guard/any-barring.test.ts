import { expect, test } from "vitest";
import { groupBy } from "../../src/base/group.ts";
import { seededRandom } from "../../src/base/random.ts";
import { loadGuard } from "../../src/index.ts";
import { between } from "../support/band.ts";
import { reprise } from "../support/cli.ts";
import { midi } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp, moved } from "../support/songs.ts";

/** Two lines played by hand, from the middle of a beat. */
function played(seed) {
  const random = seededRandom(seed);
  const loosely = (notes) =>
    notes.map(([t, d, p]) => [Math.round(480 * (t + 1.3 + 0.1 * random())) / 480, d, p]);
  return [madeUp(seed, 16), moved(madeUp(seed + 50, 16), { semitones: -24 })].map(loosely);
}
const cwd = tempFolder(
  Object.fromEntries(
    [1, 2, 3].map((seed) => [`${seed}.mid`, midi(played(seed)[0], { Piano: played(seed)[1] })]),
  ),
);
const guard = await loadGuard([cwd], { threads: 1 });

function tokenised(seed, steps, quarters) {
  const notes = played(seed)
    .flat()
    .map(([t, d, p]) => [steps ? Math.round(t * steps) / steps : t, d, p]);
  return [...groupBy(notes, ([t]) => Math.floor(t / quarters))]
    .map(([bar, own]) => moved(own, { start: -bar * quarters }))
    .filter(({ length }) => length >= 6);
}

test.each([
  [4, 4],
  [4, 3],
  [6, 4],
  [8, 3.5],
  [12, 4],
  [32, 4],
  [0, 4],
])(
  "training bars at %i steps a beat and %d beats a bar are stopped, and unseen ones pass",
  (steps, quarters) => {
    const works = (seed, semitones = 0) =>
      tokenised(seed, steps, quarters).map(
        (bar) => guard.checkBar(moved(bar, { semitones }))?.work,
      );
    expect(new Set([...works(2), ...works(2, -5)])).toEqual(new Set([`${cwd}/2.mid`]));
    expect(new Set(works(9))).toEqual(new Set([undefined]));
  },
);

test("a grid as coarse as whole beats has to be named", async () => {
  const coarse = await loadGuard([cwd], { grid: 1, threads: 1 });
  const stopped = (by) => tokenised(2, 1, 8).map((bar) => !!by.checkBar(bar));
  expect(stopped(coarse)).not.toContain(false);
  expect(stopped(guard)).toContain(false);
});

test("the command answers each line, bars and one part's phrases alike", () => {
  const phrase = (seed) => moved(between(played(seed)[1], 16, 48), { start: -16, semitones: 2 });
  const lines = [
    { notes: moved(tokenised(3, 4, 4)[5], { semitones: 1 }) },
    { notes: tokenised(9, 4, 4)[5] },
    { notes: [] },
    { phrase: phrase(1) },
    { phrase: phrase(9) },
  ].map((line) => JSON.stringify(line));
  const ask = (input) => reprise(["guard", "--avoid", "1.mid", "--avoid", "3.mid"], { cwd, input });
  expect(ask(lines.join("\r\n"))).toMatchObject({
    status: 0,
    lines: [
      { copy: { work: "3.mid", bar: expect.any(Number), semitones: 1 } },
      { copy: null },
      { copy: null },
      { copy: { work: "1.mid", semitones: 2 } },
      { copy: null },
    ],
  });
  const faulty = ask(["{notes", "", "null", '{"notes": [[0, 1]]}', lines[1]].join("\n"));
  expect(faulty.status).toBe(2);
  expect(faulty.lines.map((line) => Object.keys(line).join())).toEqual([
    ...Array(4).fill("error"),
    "copy",
  ]);
});
