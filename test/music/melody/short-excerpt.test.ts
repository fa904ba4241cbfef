import { expect, test } from "vitest";
import { noteRows } from "../../../src/music/notes.ts";
import { analyse } from "../../../src/music/song.ts";
import { band, between, transposed } from "../../support/band.ts";
import { piece } from "../../support/tunes.ts";

const tune = transposed(between(band.tune, 0, 32), -12);
const held = Array.from({ length: 8 }, (_, bar) => [4 * bar, 4, 72 + [0, 2, 4, 2][bar % 4]]);

test.each([
  ["in thirds", [...tune, ...transposed(tune, -4)]],
  ["in block chords", [...tune, ...transposed(tune, -4), ...transposed(tune, -8)]],
  ["over held chords", [...tune, ...transposed(between(band.pad, 0, 32), -40)]],
  ["under a held descant", [...tune, ...held]],
])("a few low bars in one part, %s, have their tune", (_, notes) => {
  const { tuneful, lines } = analyse(piece({ Part: notes })).melody;
  const found = new Set(noteRows(lines[0].notes).map(String));
  expect(tuneful).toBe(true);
  expect(tune.filter((note) => found.has(String(note))).length / tune.length).toBeGreaterThan(0.9);
  expect(found.size).toBeLessThan(1.1 * tune.length);
});
