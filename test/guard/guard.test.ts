import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { loadGuard } from "../../src/api/index.ts";
import { InputError } from "../../src/base/errors.ts";
import { trackNotes } from "../../src/neural/composer/score.ts";
import { madeUpBars, songFolder } from "../neural/composer/support.ts";
import { rows } from "../support/tunes.ts";

const SONGS = 30;
const folder = songFolder(SONGS);
const notesOf = (bar, semitones = 0) =>
  [0, 2]
    .flatMap((track) => trackNotes([bar], track))
    .map(([onset, length, pitch]) => [onset, length, pitch + semitones]);
let guard;
beforeAll(async () => {
  guard = await loadGuard([folder], { threads: 1 });
});

describe("a bar", () => {
  const known = notesOf(madeUpBars(7)[4], -3);

  test("is found in another key, with its source", () => {
    expect(guard.checkBar(known)).toEqual({
      work: `${folder}/07.mid`,
      bar: 5,
      semitones: -3,
      similarity: 1,
    });
  });

  test("copies at exactly the threshold, and not below", () => {
    expect(guard.checkBar(known.slice(2))?.similarity).toBe(0.8);
    expect(guard.checkBar(known.slice(3))).toBeUndefined();
  });

  test("is judged as a search of every bar at every shift would judge it", async () => {
    const pairs = (notes) => new Set(notes.map(([onset, , pitch]) => onset * 1000 + pitch));
    const all = Array.from({ length: SONGS }, (_, i) => madeUpBars(i + 1)).flat();
    const shifted = all.flatMap((bar) =>
      Array.from({ length: 25 }, (_, i) => pairs(notesOf(bar, i - 12))),
    );
    const strict = await loadGuard([folder], { threshold: 2 / 3, minNotes: 8, threads: 1 });
    const verdicts = new Set();
    const extra = fc.tuple(
      fc.constantFrom(0, 1, 2.5),
      fc.constant(1),
      fc.integer({ min: 60, max: 72 }),
    );
    const near = fc.tuple(
      fc.constantFrom(...all),
      fc.integer({ min: -12, max: 12 }),
      fc.nat(4),
      fc.array(extra, { maxLength: 3 }),
    );
    fc.assert(
      fc.property(near, ([bar, shift, dropped, added]) => {
        const notes = [...notesOf(bar, shift).slice(dropped), ...added];
        const ours = [...pairs(notes)];
        const best = shifted.reduce((most, theirs) => {
          const shared = ours.filter((pair) => theirs.has(pair)).length;
          return Math.max(most, shared / (ours.length + theirs.size - shared));
        }, 0);
        const copies = notes.length >= 8 && best >= 2 / 3;
        verdicts.add(copies);
        expect(strict.checkBar(notes)?.similarity).toBe(copies ? best : undefined);
      }),
    );
    expect(verdicts.size).toBe(2);
  });
});

describe("a phrase", () => {
  test("is found in another key, across the barlines", () => {
    const line = trackNotes(madeUpBars(12).slice(1, 9), 0).map(([onset, length, pitch]) => [
      onset + 1,
      length,
      pitch + 4,
    ]);
    expect(guard.checkPhrase(line)?.work).toBe(`${folder}/12.mid`);
  });

  test("passes when it is new, a scale, or empty", () => {
    expect(guard.checkPhrase(trackNotes(madeUpBars(99, 8), 0))).toBeUndefined();
    expect(
      guard.checkPhrase(rows("C4:0.5 D4 E4 F4 G4 A4 B4 C5 B4 A4 G4 F4 E4 D4 C4")),
    ).toBeUndefined();
    expect(guard.checkPhrase([])).toBeUndefined();
  });
});

test("bad notes and settings are refused", async () => {
  expect(() => guard.checkBar([[0, 1, 60.5]])).toThrow(InputError);
  expect(() => guard.checkPhrase([[NaN, 1, 60]])).toThrow(InputError);
  await expect(loadGuard([folder], { threshold: 80 })).rejects.toThrow("threshold must be");
});
