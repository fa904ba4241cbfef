import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { chainOf } from "../../src/music/barlines/chain.ts";
import { findGrid } from "../../src/music/barlines/index.ts";
import { musicalTime, writtenGrid } from "../../src/music/grid.ts";
import { AULD_LANG_SYNE, band, between } from "../support/band.ts";
import { madeUp, moved } from "../support/songs.ts";
import { piece, rows } from "../support/tunes.ts";

const meter = (beats, unit, time = 0) => ({ time, beats, unit });
const every = (length, from, count) => Array.from({ length: count }, (_, i) => from + i * length);
const twice = (notes, length) => [...notes, ...moved(notes, { start: length })];
const mapped = (parts, change) =>
  Object.fromEntries(Object.entries(parts).map(([name, notes]) => [name, change(notes)]));
const gridOf = (parts, meters = [meter(4, 4)]) => findGrid(piece(parts, { meters }), "auto");
const near = (times, digits = 1) => times.map((time) => expect.closeTo(time, digits));

/** 34 bars of 4/4. */
const SONG = mapped({ tune: band.tune, chords: band.pad, bass: band.bass }, (notes) =>
  twice(notes, 68),
);
const late = (by) => mapped(SONG, (notes) => moved(notes, { start: by }));
const WALTZ = {
  tune: rows(
    "E5:2 D5:1 | D5:3 | F5:2 D5:1 | C5:3 | C5:1 D5 F5 | E5:2 C5:1 | D5:2 B4:1 | C5:3 ".repeat(4),
  ),
  piano: rows(
    "CGGCFCGC"
      .repeat(4)
      .replace(
        /./g,
        (root) => `${root}2:1 ${`${{ C: "E3+G3", F: "F3+A3", G: "D3+B3" }[root]} `.repeat(2)}`,
      ),
  ),
};

describe("a wrong grid is replaced", () => {
  test.each([0.3, 0.5, 1, 1.77, 2, 3.25])("a start %f quarters late", (by) => {
    const grid = gridOf(late(by));
    expect([...grid.downbeats]).toEqual(near(every(4, by, 34)));
    expect(grid).toEqual({ downbeats: grid.downbeats, origin: "notes" });
  });

  test.each([
    ["1/4", [meter(1, 4)]],
    ["4/4 and at once 1/4", [meter(4, 4), meter(1, 4)]],
  ])("a meter of %s", (_, meters) => {
    expect([...gridOf(SONG, meters).downbeats]).toEqual(every(4, 0, 34));
  });

  test("a bare tune whose pickup is at tick 0", () => {
    const tune = rows(AULD_LANG_SYNE, { start: -3 });
    expect([...gridOf({ tune }, []).downbeats]).toEqual(every(4, 1, 16));
  });

  test("a pickup at tick 0 under the right meter", () => {
    const parts = mapped(WALTZ, (notes) => [[0, 1, 67], ...moved(notes, { start: 1 })]);
    expect([...gridOf(parts, [meter(3, 4)]).downbeats]).toEqual(every(3, 1, 32));
  });

  test.each([1, 2, 3])("an unmarked bar that is %i beats short", (short) => {
    const parts = mapped(SONG, (notes) => [
      ...between(notes, 0, 68 - short),
      ...moved(between(notes, 68, 136), { start: -short }),
    ]);
    const { downbeats } = gridOf(parts);
    expect([...downbeats.slice(0, 16)]).toEqual(every(4, 0, 16));
    expect([...downbeats.slice(-16)]).toEqual(every(4, 72 - short, 16));
  });

  test.each([
    ["no meter", []],
    ["4/4", [meter(4, 4)]],
  ])("a waltz under %s", (_, meters) => {
    expect([...gridOf(WALTZ, meters).downbeats]).toEqual(every(3, 0, 32));
  });

  test("a jig without its meter", () => {
    const tune = rows(
      "G4:1 A4:.5 B4:1 G4:.5 | D5:1.5 B4:.5 A4 G4 | A4:1 B4:.5 C5:1 A4:.5 | G4:3 ".repeat(4),
    );
    const bass = rows("G2:1.5 D3 | G2 B2 | D2 A2 | G2:3 ".repeat(4));
    expect([...gridOf({ tune, bass }, []).downbeats]).toEqual(every(3, 0, 16));
  });

  test("a performance without a click gets its own pulse", () => {
    const random = seededRandom(1);
    const played = (time) => 0.7 + 1.23 * time + 0.6 * Math.sin(time / 9);
    const grid = gridOf(
      mapped(SONG, (notes) =>
        notes.map(([t, d, p]) => [played(t) + 0.04 * (random() - 0.5), 1.23 * d, p]),
      ),
    );
    expect([...grid.downbeats]).toEqual(near(every(4, 0, 34).map(played)));
    expect(musicalTime(grid, played(101.5)) - musicalTime(grid, played(20))).toBeCloseTo(81.5, 1);
  });

  test("alike in every key", () => {
    const tune = rows(AULD_LANG_SYNE, { start: -3 });
    for (const semitones of [-7, 1, 6]) {
      expect(gridOf({ tune: moved(tune, { semitones }) }, [])).toEqual(gridOf({ tune }, []));
    }
  });
});

describe("a right grid is left alone", () => {
  const random = seededRandom(2);
  const pushed = (notes) =>
    notes.map(([t, d, p]) => (t && t % 4 === 0 ? [t - 0.5, d, p] : [t, d, p]));
  test.each([
    ["a band", SONG],
    [
      "loose playing",
      mapped(SONG, (notes) => notes.map(([t, d, p]) => [t + 0.05 * random(), d, p])),
    ],
    [
      "chords that come an eighth early, over drums",
      { ...SONG, chords: pushed(SONG.chords), drums: rows("C2 D2 ".repeat(68)) },
    ],
    ["even notes", { scale: "C4 D4 E4 F4 G4 A4 B4 ".repeat(20) }],
    ["one note", { note: "r:1.5 C4" }],
  ])("%s", (_, parts) => {
    expect(gridOf(parts)).toEqual(writtenGrid(piece(parts)));
  });

  test("made-up tunes, with and without a stranger's bars in them", () => {
    for (let seed = 1; seed <= 100; seed++) {
      const tune = madeUp(seed, 8 + (seed % 5) * 12);
      const planted = [
        ...between(tune, 0, 16),
        ...moved(between(band.tune, 4, 32), { start: 14 }),
        ...between(tune, 48, 999),
      ];
      expect([seed, gridOf({ tune }).origin, gridOf({ planted }).origin]).toEqual([
        seed,
        "file",
        "file",
      ]);
    }
  });

  test("printed barlines, changes of meter and --barlines file are taken as they are", () => {
    const printed = piece(late(1), { downbeats: every(4, 0, 35) });
    const changing = piece(late(1), { meters: [meter(4, 4), meter(3, 4, 8), meter(4, 4, 14)] });
    for (const each of [printed, changing])
      expect(findGrid(each, "auto")).toEqual(writtenGrid(each));
    expect(findGrid(piece(late(1)), "file").downbeats[1]).toBe(4);
  });

  test.each([
    [1, 4],
    [3, 16],
  ])("a first bar of %i/%i is the pickup", (beats, unit) => {
    const length = (4 * beats) / unit;
    const grid = gridOf(late(length), [meter(beats, unit), meter(4, 4, length)]);
    expect(grid).toEqual({ downbeats: Float64Array.from(every(4, length, 34)), origin: "file" });
  });
});

test("a chain takes an odd bar only where it gains by it", () => {
  const odds = (peaks) => Float32Array.from({ length: 60 }, (_, i) => (peaks.includes(i) ? 4 : -2));
  expect(chainOf(odds([1, 9, 17, 23, 31, 39, 47, 55]), 8).downbeats).toEqual([
    1, 9, 17, 23, 31, 39, 47, 55,
  ]);
  expect(chainOf(odds([1, 9, 17, 23, 33, 41, 49, 57]), 8).downbeats).toEqual(every(8, 1, 8));
});

test("any notes under any meter get ascending downbeats and an ascending pulse", () => {
  const note = fc.tuple(
    fc.nat(99_999).map((n) => n / 997),
    fc.nat(400).map((n) => n / 20),
    fc.nat(127),
  );
  const meters = fc.array(
    fc.tuple(fc.integer({ min: 1, max: 255 }), fc.constantFrom(1, 4, 8, 32)),
    { maxLength: 1 },
  );
  const ascends = (times) =>
    times.every((time, i) => Number.isFinite(time) && !(time <= times[i - 1]));
  fc.assert(
    fc.property(
      fc.array(note, { minLength: 1, maxLength: 200, size: "max" }),
      meters,
      fc.boolean(),
      (notes, given, round) => {
        const tune = round ? notes.map(([t, d, p]) => [Math.round(t), d, p]) : notes;
        const { downbeats, pulse = [] } = gridOf(
          { tune },
          given.map(([beats, unit]) => meter(beats, unit)),
        );
        expect([downbeats.length > 0, ascends(downbeats), ascends(pulse)]).toEqual([
          true,
          true,
          true,
        ]);
      },
    ),
  );
});
