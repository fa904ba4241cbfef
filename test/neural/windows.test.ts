import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { overlapContender } from "../../src/experiments/mpd-s/contenders.ts";
import { trial } from "../../src/experiments/mpd-s/trial.ts";
import { notesFrom } from "../../src/music/notes.ts";
import {
  GENERATORS,
  halvesExchanged,
  plagiarise,
  transposed,
} from "../../src/neural/siamese/copies.ts";
import { splitSongs } from "../../src/neural/siamese/corpus.ts";
import { distanceScorer } from "../../src/neural/siamese/distance.ts";
import { draw, litPixels } from "../../src/neural/siamese/image.ts";
import { distinctWindows } from "../../src/neural/siamese/songs.ts";
import { withoutTwins } from "../../src/neural/siamese/twins.ts";
import {
  coveringWindows,
  scaleBars,
  studyWindows,
  vectors,
} from "../../src/neural/siamese/windows.ts";
import { rows } from "../support/tunes.ts";
import { madeUp } from "./songs.ts";

const gridOf = (...downbeats) => ({ downbeats: Float64Array.from(downbeats), origin: "file" });
const scaled = (text, grid) =>
  scaleBars(notesFrom(rows(text)), grid).map((note) => note.map((value) => +value.toFixed(3)));
const later = (notes, quarters) => notes.map(([at, ...rest]) => [at + quarters, ...rest]);

describe("windows", () => {
  test("every bar is scaled to four quarters, and a pickup comes before 0", () => {
    expect(scaled("G4:1 | C5:1.5 D5 | E5:1 F5 | G5:2", gridOf(1, 4, 6))).toEqual([
      [-1.333, 1.333, 67],
      [0, 2, 72],
      [2, 2, 74],
      [4, 2, 76],
      [6, 2, 77],
      [8, 4, 79],
    ]);
  });

  test("a performance gives the notes of its score", () => {
    const played = notesFrom([
      [0.02, 0.8, 60],
      [0.97, 0.9, 62],
      [2.01, 1, 64],
      [3.98, 4.02, 65],
    ]);
    expect(scaleBars(played, gridOf(0, 4))).toEqual(rows("C4:1 D4 E4 r F4:4"));
  });

  test("the vectors hold −1 for each rest and add up to 32 quarters", () => {
    expect(vectors(rows("r:1 C4:2 r:6 D4:19"))).toEqual({
      pitches: [-1, 60, -1, -1, -1, 62, -1],
      rhythm: [1, 2, 1, 4, 1, 19, 4],
    });
  });

  test.each([
    [3, [1]],
    [8, [1]],
    [9, [1, 5]],
    [16, [1, 5, 9]],
  ])("%i bars give windows at bars %j", (bars, firsts) => {
    expect(coveringWindows(madeUp(1, bars)).map(({ bar }) => bar)).toEqual(firsts);
  });

  test("repeats and windows of rests are not studied, but a query's only window is kept", () => {
    const looped = [0, 16, 32, 48].flatMap((start) => later(madeUp(1, 4), start));
    expect(studyWindows(looped)).toHaveLength(1);
    expect(distinctWindows(looped).map(({ bars }) => bars)).toEqual([
      [1, 5, 9],
      [2, 6],
      [3, 7],
      [4, 8],
    ]);
    expect(studyWindows(rows("C4"))).toEqual([]);
    expect(distinctWindows(rows("C4"))).not.toEqual([]);
  });

  test("the image has ten columns a quarter, with high pitches at the top", () => {
    const at = (row, ...columns) => columns.map((column) => row * 320 + column);
    expect(litPixels(rows("r:1 C4:0.5 r:30.4 G9:0.1"))).toEqual([
      ...at(67, 10, 11, 12, 13, 14),
      ...at(0, 319),
    ]);
  });

  test("the centred image is the same in every key", () => {
    fc.assert(
      fc.property(fc.nat(), fc.integer({ min: -30, max: 30 }), (seed, shift) => {
        const [one, moved, other] = [
          madeUp(seed),
          transposed(madeUp(seed), shift),
          madeUp(seed + 1),
        ].map((window) => Buffer.from(draw([window], "centred").data.buffer));
        return one.equals(moved) && !one.equals(other);
      }),
    );
  });
});

describe.each(GENERATORS)("%s", (generator) => {
  const column = (notes, k) => notes.map((note) => note[k]);

  test("leaves a melody, and keeps what it should", () => {
    fc.assert(
      fc.property(
        fc.nat(),
        fc.nat(45),
        fc.double({ min: 0, max: 1, noNaN: true }),
        (seed, length, strength) => {
          const window = madeUp(seed).slice(0, length + 1);
          const copy = plagiarise(window, generator, strength, seededRandom(seed));
          expect(copy).toEqual(plagiarise(window, generator, strength, seededRandom(seed)));
          expect(copy.every(([at, lasts], i) => at + lasts <= (copy[i + 1]?.[0] ?? 32))).toBe(true);
          if (generator === "remove")
            return void expect(window).toEqual(expect.arrayContaining(copy));
          for (const k of [1, 2]) expect(column(copy, k).sort()).toEqual(column(window, k).sort());
          if (generator !== "reverse") expect(column(copy, 0)).toEqual(column(window, 0));
        },
      ),
    );
  });

  test.each([0.1, 0.25, 0.5])("changes about %f of the notes", (strength) => {
    let [changed, all] = [0, 0];
    for (let seed = 0; seed < 100; seed++) {
      const window = madeUp(seed);
      const copy = new Set(plagiarise(window, generator, strength, seededRandom(seed)).map(String));
      changed += window.filter((note) => !copy.has(String(note))).length;
      all += window.length;
    }
    expect(changed / all / strength).toBeGreaterThan(0.8);
    expect(changed / all / strength).toBeLessThan(1.25);
  });
});

test("a transfer crosses a barline", () => {
  const bar = rows("C4 D4 E4 F4");
  expect(plagiarise(bar, "transfer", 0.5, seededRandom(1))).toEqual(bar);
});

test("exchanged halves", () => {
  expect(halvesExchanged(rows("C4:20 D4:12"))).toEqual(rows("r:4 D4:12 C4:16"));
});

test("a twin shares half its notes after any shift of bars and key, and the larger stays", () => {
  const [window, other] = [madeUp(1), madeUp(2)];
  const part = transposed(
    later(
      window.filter(([at]) => at < 12),
      8,
    ),
    3,
  );
  const offBeat = later(window.slice(0, -1), 0.125);
  expect(withoutTwins([part, other, window, part, offBeat], 9)).toEqual([other, window, offBeat]);
});

test("a tie is a miss", async () => {
  const pool = [madeUp(1), madeUp(1), madeUp(2), madeUp(3)];
  expect(await trial(await overlapContender(pool), pool, "light")).toEqual({
    top1: 0.5,
    copies: 4,
    pool: 4,
    byGenerator: { remove: 0, reverse: 0, switch: 1, transfer: 1 },
  });
});

test("songs split 8:1:1, whatever their order", () => {
  const songs = Array.from({ length: 30 }, (_, i) => ({ melody: madeUp(i) }));
  const { training, validation, test } = splitSongs(songs, 1);
  expect([training, validation, test].map(({ length }) => length)).toEqual([24, 3, 3]);
  expect(new Set([...training, ...validation, ...test]).size).toBe(30);
  expect(splitSongs(songs.toReversed(), 1)).toEqual({ training, validation, test });
  expect(splitSongs(songs, 2).test).not.toEqual(test);
});

test("the distance kernel agrees with plain loops", () => {
  const random = seededRandom(1);
  const slopes = new Float32Array(512).map(() => random() - 0.7);
  const [queries, sources] = [3, 200].map((n) => new Uint8Array(512 * n).map(() => 256 * random()));
  expect.assertions(600);
  distanceScorer(slopes, 2).eachQuery(queries, sources, (logits, q) => {
    for (const [s, logit] of logits.entries()) {
      const gap = (k) => Math.abs(queries[512 * q + k] - sources[512 * s + k]) / 32;
      expect(logit).toBeCloseTo(
        slopes.reduce((sum, slope, k) => sum + slope * gap(k), 2),
        1,
      );
    }
  });
});
