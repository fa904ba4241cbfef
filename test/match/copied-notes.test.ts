import { expect, test } from "vitest";
import { pick, seededRandom } from "../../src/base/random.ts";
import { noteForNote } from "../../src/match/notes/method.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { notesFrom } from "../../src/music/notes.ts";
import { plainPiece } from "../../src/music/piece.ts";
import { analyse, drumTrack, withoutLines } from "../../src/music/song.ts";
import { between } from "../support/band.ts";

function areStrong(ours, theirs, drums = false) {
  const [a, b] = [ours, theirs].map((rows) => {
    const piece = plainPiece([{ name: "", drums, notes: notesFrom(rows) }]);
    return noteForNote.prepare(withoutLines(drumTrack(piece) ?? analyse(piece)));
  });
  return noteForNote.score(a, b).chance <= STRONG;
}

const eighths = (pitches, late = 0) =>
  pitches.map((pitch, i) => [i / 2 + (i % 2) * late, 0.3, pitch]);

test.each([1, 2, 3])(
  "drums that never repeat are a copy from two bars, and not before (%i)",
  (seed) => {
    const random = seededRandom(seed);
    const drums = eighths(
      Array.from({ length: 128 }, () => pick([36, 38, 42, 45, 48, 49], random)),
    );
    expect([1.5, 2].map((bars) => areStrong(between(drums, 0, 4 * bars), drums, true))).toEqual([
      false,
      true,
    ]);
  },
);

test("a rock beat is no copy, however long", () => {
  const beat = [[36, 42], [42], [38, 42], [42], [36, 42], [36, 42], [38, 42], [46]];
  const rows = Array.from({ length: 8 * 32 }, (_, i) =>
    beat[i % 8].map((drum) => [i / 2, 0.2, drum]),
  ).flat();
  expect(areStrong(rows, rows, true)).toBe(false);
});

const overBlues = (figure) =>
  [0, 0, 0, 0, 5, 5, 0, 0, 7, 5, 0, 7].flatMap((root) => figure.map((tone) => root + tone));

test.each([
  ["a boogie in octaves", overBlues([0, 12, 4, 16, 7, 19, 9, 21])],
  ["a boogie with a blue third", overBlues([0, 0, 3, 4, 7, 0, 9, 7])],
  [
    "a walking blues with no two bars alike",
    [0, 4, 7, 6, 5, 9, 12, 11, 12, 10, 9, 7, 0, 2, 3, 4, 5, 9, 12, 9, 5, 3, 2, 1].concat([
      0, 4, 5, 7, 9, 8, 9, 4, 2, 5, 9, 8, 7, 5, 4, 2, 0, 4, 9, 8, 2, 6, 7, -1,
    ]),
  ],
])("%s is no copy, even or swung", (_, tones) => {
  for (const late of [0, 1 / 6]) {
    const [inC, inE] = [36, 40].map((key) =>
      eighths(
        tones.map((tone) => key + tone),
        late,
      ),
    );
    expect(areStrong(inC, inE)).toBe(false);
  }
});
