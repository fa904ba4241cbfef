import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { judge, madeUp, moved, song } from "../support/songs.ts";

const evenly = (pitches, gap) => pitches.map((pitch, i) => [i * gap, gap, pitch]);
const times = (count, pitches) => Array.from({ length: count }, () => pitches).flat();
const upAndDown = (pitches) => [...pitches, ...pitches.slice(1, -1).reverse()];
const octaves = (count, degrees) => [
  ...times(count, degrees).map((degree, i) => 48 + degree + 12 * Math.floor(i / degrees.length)),
  48 + 12 * count,
];
const POP_LOOP = [
  [48, 52, 55],
  [43, 47, 50],
  [45, 48, 52],
  [41, 45, 48],
];
const CLASSICAL = [
  [48, 52, 55],
  [47, 50, 55],
  [48, 52, 55],
  [48, 53, 57],
  [48, 52, 55],
  [47, 53, 55],
  [48, 52, 55],
  [48, 52, 55],
];
const TWELVE_BARS = [0, 0, 5, 0, 7, 0];

const FIGURES = {
  "a major scale": evenly(times(2, upAndDown(octaves(2, [0, 2, 4, 5, 7, 9, 11]))), 0.5),
  "a scale of one octave, its top note twice": evenly(
    times(2, [60, 62, 64, 65, 67, 69, 71, 72, 72, 71, 69, 67, 65, 64, 62, 60]),
    1,
  ),
  "a harmonic minor scale": evenly(times(2, upAndDown(octaves(2, [0, 2, 3, 5, 7, 8, 11]))), 0.5),
  "a pentatonic scale": evenly(times(2, upAndDown(octaves(2, [0, 2, 4, 7, 9]))), 0.5),
  "a chromatic scale": evenly(upAndDown(octaves(2, [...Array(12).keys()])), 0.25),
  "a scale in dotted rhythm": upAndDown(octaves(2, [0, 2, 4, 5, 7, 9, 11])).map((pitch, i) => [
    Math.floor(i / 2) + 0.75 * (i % 2),
    0.25,
    pitch,
  ]),
  "five-finger runs": evenly(times(6, upAndDown([60, 62, 64, 65, 67])), 0.5),
  "an arpeggio": evenly(times(4, upAndDown(octaves(2, [0, 4, 7]))), 0.5),
  "a seventh arpeggio": evenly(times(3, upAndDown(octaves(2, [0, 4, 7, 10]))), 0.5),
  "repeated notes": evenly(times(64, [67]), 0.5),
  "repeated notes in a gallop": times(16, [0, 0.5, 0.75]).map((at, i) => [
    Math.floor(i / 3) + at,
    0.25,
    67,
  ]),
  "a trill": evenly(times(32, [71, 72]), 0.25),
  "an Alberti bass": evenly(
    CLASSICAL.flatMap(([low, mid, top]) => times(2, [low, top, mid, top])),
    0.5,
  ),
  "a boogie bass": evenly(
    TWELVE_BARS.flatMap((root) => [0, 4, 7, 9, 10, 9, 7, 4].map((by) => 36 + root + by)),
    1,
  ),
  "a boogie bass of doubled notes": evenly(
    TWELVE_BARS.flatMap((root) => [0, 0, 4, 4, 7, 7, 9, 7].map((by) => 48 + root + by)),
    0.5,
  ),
  "the same, swung and written from middle C": TWELVE_BARS.flatMap((root, bar) =>
    [0, 0, 4, 4, 7, 7, 9, 7].map((by, i) => [
      4 * bar + (i >> 1) + ((i % 2) * 2) / 3,
      0.3,
      60 + root + by,
    ]),
  ),
  "a triad in three, three and two": TWELVE_BARS.flatMap((root, bar) =>
    [0, 4, 7].map((by, i) => [4 * bar + 1.5 * i, 1, 36 + root + by]),
  ),
  "a shuffle": TWELVE_BARS.flatMap((root, bar) =>
    [7, 7, 9, 9, 7, 7, 9, 9].map((by, i) => [
      4 * bar + (i >> 1) + ((i % 2) * 2) / 3,
      0.3,
      40 + root + by,
    ]),
  ),
  "a walking blues bass in eighths": evenly(
    [0, 4, 7, 9, 10, 9, 7, 4, 0, 4, 7, 9, 12, 10, 9, 7, 5, 9, 12, 14, 15, 14, 12, 9]
      .concat([0, 4, 7, 9, 10, 9, 7, 4, 7, 11, 14, 11, 5, 9, 12, 9, 0, 4, 5, 6, 7, 5, 4, 2])
      .map((by) => 48 + by),
    0.5,
  ),
  "a walking bass": evenly(
    times(2, [36, 40, 43, 44, 45, 43, 40, 37, 38, 41, 45, 44, 43, 41, 40, 38]),
    1,
  ),
  "a walking bass of chord tones": evenly(
    times(
      2,
      POP_LOOP.flatMap(([root, third, fifth]) => [root, third, fifth, third]),
    ),
    1,
  ),
  "a chord loop, broken": evenly(
    times(
      2,
      POP_LOOP.flatMap(([root, third, fifth]) => [
        root,
        fifth,
        root + 12,
        third + 12,
        fifth + 12,
        third + 12,
        root + 12,
        fifth,
      ]),
    ),
    0.5,
  ),
  "a chord loop's roots": evenly(
    times(
      4,
      POP_LOOP.flatMap(([root]) => times(8, [root])),
    ),
    0.5,
  ),
  "a chord loop, held": times(4, POP_LOOP).flatMap((chord, bar) =>
    chord.map((pitch) => [4 * bar, 4, pitch + 12]),
  ),
  "a chord loop, strummed": times(4, POP_LOOP).flatMap((chord, bar) =>
    [0, 1, 1.5, 2.5, 3, 3.5].flatMap((at) => chord.map((pitch) => [4 * bar + at, 0.5, pitch + 12])),
  ),
};
const NOT_STRONG = ["chance", "possible"];

describe.each(Object.entries(FIGURES))("%s is never strong", (_, rows) => {
  const end = 4 * Math.ceil((rows.at(-1)[0] + 0.1) / 4);

  test("on its own", async () => {
    expect(NOT_STRONG).toContain(
      (await judge(song(moved(rows, { semitones: 2 })), song(rows))).level,
    );
  });

  test("inside two different tunes", async () => {
    const around = (seed) =>
      song([...madeUp(seed, 8), ...moved(rows, { start: 32 }), ...madeUp(seed + 1, 8, 32 + end)]);
    expect(NOT_STRONG).toContain((await judge(around(30), around(40))).level);
  });

  test("under two different tunes", async () => {
    const under = (seed) =>
      song({ melody: moved(madeUp(seed, end / 4), { semitones: 12 }), backing: rows });
    expect(NOT_STRONG).toContain((await judge(under(50), under(60))).level);
  });
});

test("a whole tune of broken chords is the same as itself, and not as another of its kind", async () => {
  const jig = (roots) =>
    evenly(
      roots
        .flatMap((root, bar) =>
          [
            [0, 4, 0],
            [4, 7, 4],
            [7, 4, 0],
          ][bar % 3].flatMap((step) => 60 + root + step),
        )
        .flatMap((pitch, i, all) => (i % 3 === 2 ? [pitch, ...all.slice(i - 2, i + 1)] : pitch)),
      0.5,
    );
  const tune = jig([0, 5, 7, 0, 2, 9, 7, 5, 0, 7, 2, 5, 9, 0, 7, 0]);
  expect((await judge(song(moved(tune, { semitones: 2 })), song(tune))).level).toBe("same");
  expect(NOT_STRONG).toContain(
    (await judge(song(jig([0, 7, 0, 5, 9, 5, 2, 7, 9, 2, 0, 7, 5, 2, 9, 0])), song(tune))).level,
  );
});

test("random walks within a fifth are not taken for each other", async () => {
  const walk = (seed) => {
    const random = seededRandom(seed);
    let degree = 2;
    const step = () => {
      degree += degree === 0 || (degree < 4 && random() < 0.5) ? 1 : -1;
      return [60, 62, 64, 65, 67][degree];
    };
    return song(evenly(Array.from({ length: 64 << (seed % 3) }, step), 0.5));
  };
  for (let seed = 1; seed <= 30; seed++)
    expect(NOT_STRONG).toContain((await judge(walk(seed), walk(seed + 300))).level);
});
