import { describe, expect, test } from "vitest";
import { noiseLike, played } from "../../bench/support/noise.ts";
import { seededRandom } from "../../src/base/random.ts";
import { barNote, setsFrom } from "../../src/originality/bars.ts";
import { musicalityOf } from "../../src/originality/musicality.ts";
import { repetitionOf, shuffledInPairs } from "../../src/originality/repetition.ts";
import { madeUp } from "../neural/songs.ts";

/** From `{ bar: [[twelfths, pitch]] }`. */
const barsFrom = (bars) => ({
  ...setsFrom(Object.values(bars).map((notes) => notes.map((note) => barNote(...note)))),
  numbers: Int32Array.from(Object.keys(bars), Number),
});

/** A song of four-bar phrases in the form AABA. */
function song(seed) {
  const bars = {};
  for (const [i, phrase] of [0, 0, 1, 0].entries()) {
    for (const [onset, , pitch] of madeUp(2 * seed + phrase, 4)) {
      const bar = 4 * i + Math.floor(onset / 4);
      bars[bar] = [...(bars[bar] ?? []), [12 * (onset % 4), pitch]];
    }
  }
  return barsFrom(bars);
}

test("the three standard measures follow MusPy's definitions", () => {
  // C, C, E, G, F sharp, F, C, C; bar 3 is empty.
  const piece = barsFrom({
    1: [
      [0, 48],
      [0, 60],
      [12, 64],
      [24, 67],
    ],
    2: [
      [0, 66],
      [36, 65],
    ],
    4: [
      [0, 60],
      [36, 72],
    ],
  });
  expect(musicalityOf([piece])).toEqual({
    scaleConsistency: 7 / 8,
    pitchClassEntropy: 2,
    grooveConsistency: 1 - (3 + 2 + 2) / (48 * 3),
    repetition: null,
    noise: null,
  });
  expect(musicalityOf([barsFrom({ 1: [[0, 60]] })]).grooveConsistency).toBeNull();
  expect(musicalityOf([barsFrom({})])).toBeUndefined();
});

test("a shuffle gives every order with the same pairs equally often", () => {
  const pitches = Int32Array.of(1, 2, 1, 3, 2, 3, 1, 2);
  const pairs = (order) => String(Array.from(order.slice(1), (p, i) => `${order[i]}${p}`).sort());
  const everyOrder = Array.from({ length: 3 ** 7 }, (_, code) => [
    1,
    ...Array.from(code.toString(3).padStart(7, "0"), (digit) => +digit + 1),
  ]);
  const wanted = everyOrder.filter((order) => pairs(order) === pairs(pitches)).map(String);
  const random = seededRandom(1);
  const drawn = Array.from({ length: 6000 }, () => String(shuffledInPairs(pitches, random)));
  expect([...new Set(drawn)].sort()).toEqual(wanted.sort());
  for (const order of wanted) {
    const often = (drawn.filter((each) => each === order).length * wanted.length) / drawn.length;
    expect(Math.abs(often - 1)).toBeLessThan(0.2);
  }
});

test("a plain loop is too plain to be called noise", () => {
  expect(
    repetitionOf(Int32Array.from({ length: 200 }, (_, i) => 60 + 2 * (i % 4))),
  ).toBeUndefined();
});

describe("noise", () => {
  const songs = Array.from({ length: 20 }, (_, seed) => song(seed));

  test("songs with a form are none", () => {
    expect(musicalityOf(songs).noise).toBe(false);
    expect(musicalityOf(songs.slice(0, 4)).noise).toBeNull();
  });

  test("excerpts of four songs are too few for a verdict, however many there are", () => {
    const from = (count) => songs.map((bars, i) => ({ ...bars, song: i % count }));
    expect(musicalityOf(from(4)).noise).toBeNull();
    expect(musicalityOf(from(5)).noise).toBe(false);
  });

  test.each(Object.entries(noiseLike(songs)))("%s", (_, player) => {
    const random = seededRandom(1);
    expect(musicalityOf(songs.map(() => played(player, 16, random))).noise).toBe(true);
  });
});
