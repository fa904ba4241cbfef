import { describe, expect, test } from "vitest";
import { excerpt } from "../../src/music/excerpt.ts";
import { judge, madeUp, moved, song } from "../support/songs.ts";
import { rows } from "../support/tunes.ts";

const hook = madeUp(1, 8);
/** The hook is bars 9 to 16. */
const source = song([...madeUp(2, 8), ...moved(hook, { start: 32 }), ...madeUp(3, 8, 64)]);
/** The borrowing begins in bar 5. */
const borrowing = (rows, bars = 8) =>
  song([...madeUp(4, 4), ...moved(rows, { start: 16 }), ...madeUp(5, 8, 16 + 4 * bars)]);
const every = (n, change) => hook.flatMap((note, i) => (i % n === 2 ? change(note, i) : [note]));

function expectBars({ fromBar, toBar }, from, to) {
  expect(Math.abs(fromBar - from)).toBeLessThanOrEqual(1);
  expect(Math.abs(toBar - to)).toBeLessThanOrEqual(1);
}

describe("a borrowed passage is strong, and in its place", () => {
  test.each([
    ["in another key", moved(hook, { semitones: 5 }), { semitones: 5, stretch: 1 }],
    ["two octaves and a tone down", moved(hook, { semitones: -26 }), { semitones: -26 }],
    ["at double note values", moved(hook, { stretch: 2 }), { stretch: 2 }, 16],
    ["at half note values", moved(hook, { stretch: 0.5 }), { stretch: 0.5 }, 4],
    ["with changed notes", every(4, ([t, d, p]) => [[t, d, p + 2]]), { semitones: 0 }],
    ["with dropped notes", every(4, () => []), { semitones: 0 }],
    [
      "with split notes",
      every(3, ([t, d, p]) => [
        [t, d / 2, p],
        [t + d / 2, d / 2, p],
      ]),
      { semitones: 0 },
    ],
    [
      "with turns",
      every(5, ([t, d, p]) => [0, 2, 0, -1].map((by, k) => [t + (k * d) / 4, d / 4, p + by])),
      { semitones: 0 },
    ],
    [
      "syncopated",
      hook.map(([t, d, p], i) => [t % 2 === 0 && hook[i - 1]?.[1] >= 0.5 ? t - 0.25 : t, d, p]),
      { semitones: 0 },
    ],
    [
      "in the minor",
      hook.map(([t, d, p]) => [t, d, [4, 9, 11].includes(p % 12) ? p - 1 : p]),
      { semitones: 0 },
    ],
    [
      "played by hand",
      hook.map(([t, d, p], i) => [t + 0.05 * Math.sin(i * 2.4), d * 0.8, p]),
      { semitones: 0 },
    ],
  ])("%s", async (_, rows, expected, bars = 8) => {
    const { level, passages } = await judge(borrowing(rows, bars), source);
    expect(level).toBe("strong");
    expect(passages[0]).toMatchObject(expected);
    expectBars(passages[0].query, 5, 4 + bars);
    expectBars(passages[0].source, 9, 16);
  });
});

test("a waltz is found in four-four", async () => {
  const waltz = madeUp(6, 16)
    .filter(([t]) => t % 4 < 3)
    .map(([t, d, p]) => [t - Math.floor(t / 4), Math.min(d, 0.5), p]);
  const inFour = waltz.map(([t, d, p]) => [
    4 * Math.floor(t / 3) + (t % 3 < 1 ? 2 * (t % 3) : (t % 3) + 1),
    d,
    p,
  ]);
  const { level, passages } = await judge(
    song(inFour),
    song(waltz, { meters: [{ time: 0, beats: 3, unit: 4 }] }),
  );
  expect(level).toBe("same");
  expectBars(passages[0].query, 1, 16);
});

test("sections in another order are the same melody, with a passage for each", async () => {
  const [a, b, c] = [7, 8, 9].map((seed) => madeUp(seed, 8));
  const joined = (...sections) =>
    song(sections.flatMap((rows, k) => moved(rows, { start: 32 * k })));
  const { level, passages } = await judge(joined(c, b, a), joined(a, b, c));
  expect(level).toBe("same");
  const sectionOf = ({ fromBar }) => Math.round((fromBar - 1) / 8);
  expect(passages.map(({ query, source }) => [sectionOf(query), sectionOf(source)]).sort()).toEqual(
    [
      [0, 2],
      [1, 1],
      [2, 0],
    ],
  );
  expect((await judge(joined(a, a, b, b, a, a, b, b), joined(a, b))).level).toBe("same");
  expect((await judge(joined(a, b), joined(a, a, b, b, a, a, b, b))).level).toBe("same");
  expect((await judge(joined(a, b), joined(a, b, c, madeUp(10, 8)))).level).toBe("strong");
});

test("a passage stated many times is one finding that lists them", async () => {
  const many = Array.from({ length: 60 }, (_, k) => [
    ...moved(hook, { start: 40 * k }),
    ...madeUp(100 + k, 2, 40 * k + 32),
  ]);
  const { passages } = await judge(song(many.flat()), source);
  expect(passages).toHaveLength(1);
  expect(passages[0].query.repeats).toHaveLength(59);
  expect(passages[0].query.recurring).toBe(true);
});

test("a very long tune matches itself in one passage", async () => {
  const long = song(madeUp(11, 600));
  const { level, passages } = await judge(long, long);
  expect(level).toBe("same");
  expect(passages.map(({ query }) => [query.fromBar, query.toBar])).toEqual([[1, 600]]);
});

test("a short excerpt finds its place in a whole song", async () => {
  const { level, passages } = await judge(
    excerpt(source, [11, 14]),
    song([...madeUp(12, 60), ...moved(hook, { start: 240 })]),
  );
  expect(level).toBe("strong");
  expect(passages[0].source).toMatchObject({ fromBar: 63, toBar: 66 });
});

test("a tune is found in the bass of another arrangement", async () => {
  const band = song({
    melody: moved(madeUp(13, 16), { semitones: 12 }),
    bass: moved([...madeUp(14, 8), ...moved(hook, { start: 32 })], { semitones: -24 }),
  });
  const { level, passages } = await judge(band, source);
  expect(level).toBe("strong");
  expect(passages[0]).toMatchObject({ semitones: -24, query: { part: "bass" } });
});

test("pitches and rhythms are counted apart, and a few notes are marked as telling", async () => {
  const changed = hook.map(([t, d, p], i) => [
    i === 12 ? t + d / 2 : t,
    d / 2,
    i === 6 || i === 20 ? p + 1 : p,
  ]);
  const [passage] = (await judge(song(changed), song(hook))).passages;
  expect(passage).toMatchObject({
    notes: hook.length,
    equalPitches: hook.length - 2,
    equalRhythms: hook.length - 2,
  });
  const telling = passage.pairs.filter((pair) => pair.telling);
  const rest = passage.pairs.filter((pair) => !pair.telling && pair.equalPitch);
  expect(telling).toHaveLength(8);
  expect(Math.min(...telling.map(({ weight }) => weight))).toBeGreaterThanOrEqual(
    Math.max(...rest.map(({ weight }) => weight)),
  );
});

test("unrelated tunes are chance, and either order gives much the same score", async () => {
  const levels = [];
  for (let seed = 20; seed < 60; seed++)
    levels.push((await judge(song(madeUp(seed, 24)), source)).level);
  expect(levels).not.toContain("strong");
  expect(levels.filter((level) => level === "chance").length).toBeGreaterThanOrEqual(30);
  const query = borrowing(every(4, () => []));
  expect((await judge(query, source)).score).toBeCloseTo((await judge(source, query)).score, 0);
});

test.each([
  [
    "Twinkle, Twinkle",
    "C4 C4 G4 G4 A4 A4 G4:2 F4:1 F4 E4 E4 D4 D4 C4:2 G4:1 G4 F4 F4 E4 E4 D4:2 G4:1 G4 F4 F4 E4 E4 D4:2",
  ],
  [
    "Mary Had a Little Lamb",
    "E4 D4 C4 D4 E4 E4 E4:2 D4:1 D4 D4:2 E4:1 G4 G4:2 E4:1 D4 C4 D4 E4 E4 E4 E4 D4 D4 E4 D4 C4:4",
  ],
  [
    "Ode to Joy",
    "E4 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4 E4:1.5 D4:0.5 D4:2 E4:1 E4 F4 G4 G4 F4 E4 D4 C4 C4 D4 E4 D4:1.5 C4:0.5 C4:2",
  ],
  [
    "Frère Jacques",
    "C4 D4 E4 C4 C4 D4 E4 C4 E4 F4 G4:2 E4:1 F4 G4:2 G4:0.5 A4 G4 F4 E4:1 C4 G4:0.5 A4 G4 F4 E4:1 C4 C4 G3 C4:2 C4:1 G3 C4:2",
  ],
])("a tune as plain as %s is the same as itself in another key", async (_, text) => {
  expect((await judge(song(rows(text, { semitones: 7 })), song(text))).level).toBe("same");
});

test("a jig made of broken chords is still a tune", async () => {
  // "Cherish the Ladies", traditional.
  const jig = `D5:0.5 F#4 F#4 A4 G4 F#4 D4 F#4 A4 A4 F#4 A4 B4 E4 E4 G4 E4 E4 B4 D5 B4 A4 F#4 A4
    D5 F#4 F#4 A4 G4 F#4 D4 F#4 A4 A4 F#4 A4 B4 C#5 D5 E5 F#5 G5 F#5 D5 D5 D5:1.5`;
  const inSixEight = (notes) => song(notes, { meters: [{ time: 0, beats: 6, unit: 8 }] });
  const {
    level,
    score,
    expect: chance,
  } = await judge(inSixEight(rows(jig, { semitones: 5 })), inSixEight(jig));
  expect(level).toBe("same");
  expect(score).toBeGreaterThan(10);
  // Different folk tunes do share eight bars now and then, which bounds how rare this can be called.
  expect(chance).toBeLessThan(1e-4);
});

test("one long and unusual rhythm under different pitches is not strong", async () => {
  const onsets = madeUp(70, 16).flatMap(([t, d], i) => (i % 3 ? t : [t, t + d / 3]));
  const tune = (seed) =>
    song(
      madeUp(seed, 40)
        .slice(0, onsets.length)
        .map(([, , pitch], i) => [onsets[i], 0.1, pitch]),
    );
  for (let seed = 71; seed < 81; seed++) {
    expect(["chance", "possible"]).toContain((await judge(tune(seed), tune(seed + 10))).level);
  }
});
