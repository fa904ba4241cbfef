import abcjs from "abcjs";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { estimateKey, keyName, spell } from "../../src/music/key.ts";
import { noteRows } from "../../src/music/notes.ts";
import { plainLayer, timeMap } from "../../web/music/layers.ts";
import { writtenBars } from "../../web/music/rhythm.ts";
import { scoreOf } from "../../web/music/score.ts";
import { stavesOf } from "../../web/music/staves.ts";
import { barsOf } from "../../web/music/tune.ts";
import { rows } from "../support/tunes.ts";

const notesOf = (list) => list.map(([time, length, pitch]) => ({ time, length, pitch }));

function layerOf(list, bar = 4, compound = false) {
  const bars = Math.floor(list.at(-1)[0] / bar) + 1;
  const barlines = Array.from({ length: bars + 1 }, (_, i) => i * bar);
  const tune = { firstBar: 1, barlines, compound, lines: [notesOf(list)] };
  return plainLayer(tune, barsOf(tune));
}

/** With a new system at every third beat, which is seldom a barline. */
function abcOf(layer, key) {
  const staves = stavesOf([layer]);
  const breaks = staves[0].notes.map(({ from }) => from).filter((step) => step && step % 72 === 0);
  return scoreOf(staves, ["A"], key, breaks).abc;
}

const keys = fc.record({ sharps: fc.integer({ min: -6, max: 5 }), minor: fc.boolean() });
const FIGURES = [[], [0], [0.5], [0, 0.5], [0, 0.75], [0.25, 0.5], [0, 1 / 3, 2 / 3], [0, 2 / 3]];
const melodies = fc
  .array(fc.constantFrom(...FIGURES, [0, 0.125, 0.25, 0.5]), { maxLength: 20 })
  .map((beats) => [[0], ...beats].flatMap((figure, beat) => figure.map((at) => beat + at)))
  .chain((onsets) =>
    fc.tuple(
      ...onsets.map((time) =>
        fc.tuple(fc.constant(time), fc.constantFrom(0.1, 0.5, 3), fc.integer({ min: 45, max: 85 })),
      ),
    ),
  );

describe("staff notation", () => {
  it("reads back as the notes that it was written from, in any key and meter", async () => {
    await fc.assert(
      fc.asyncProperty(melodies, keys, fc.constantFrom(2, 3, 4, 5), async (list, key, bar) => {
        const abc = abcOf(layerOf(list, bar), key);
        const [{ parts }] = await readPieces(new TextEncoder().encode(abc));
        const brief = ([time, , pitch]) => [Math.round(24 * time), pitch];
        expect(noteRows(parts[0].notes).map(brief)).toEqual(list.map(brief));
      }),
    );
  });

  it("writes a rest as a rest, in a score however short, and in a performance after a long note", () => {
    const rests = (list, written) => {
      const layer = layerOf(list);
      return writtenBars({ ...layer, tune: { ...layer.tune, written } })[0].notes.map(
        ({ mark, length }) => (mark ? length : -length),
      );
    };
    const phrase = rows("D4:2 r:0.5 B3 C4 D4");
    expect(rests(phrase, true)).toEqual([48, -12, 12, 12, 12]);
    expect(rests(phrase, false)).toEqual([48, -12, 12, 12, 12]);
    const clipped = rows("D4:0.25 r:0.25 E4:0.5 F4:3");
    expect(rests(clipped, true).slice(0, 3)).toEqual([6, -6, 12]);
    expect(rests(clipped, false).slice(0, 2)).toEqual([12, 12]);
  });

  it("keeps a lyric's own signs out of the notation", () => {
    const layer = layerOf(rows("C4:1 D4 E4 F4"));
    for (const [i, text] of ["100%", "a_b|c", "two words", "ta-"].entries())
      layer.marks[i].syllable = text;
    const { abc } = scoreOf(stavesOf([layer]), ["A"], { sharps: 0, minor: false });
    const notes = abcjs.parseOnly(abc)[0].lines[0].staff[0].voices[0];
    expect(
      notes
        .filter(({ pitches }) => pitches)
        .map(({ lyric }) => lyric.map(({ syllable }) => syllable.normalize("NFKC"))),
    ).toEqual([
      ["100%", "1"],
      ["a_b|c", "2"],
      ["two words", "3"],
      ["ta‐", "4"],
    ]);
  });

  it("puts each figure under its own note, past rests, ties and notes outside the passage", () => {
    fc.assert(
      fc.property(melodies, keys, (list, key) => {
        const plain = layerOf(list);
        for (const [i, mark] of plain.marks.entries()) mark.kind = i % 3 ? "equal" : "outside";
        const abc = abcOf(plain, key);
        const figures = abcjs
          .parseOnly(abc)[0]
          .lines.flatMap(({ staff }) => staff[0].voices[0])
          .filter(({ pitches }) => pitches && !pitches[0].endTie)
          .map(({ lyric }) => lyric?.[0].syllable.trim() ?? "");
        expect(figures).toEqual(
          list.map(([, , pitch], i) => (i % 3 ? spell(pitch, key).degree : "")),
        );
      }),
    );
  });

  it("has a staff wait for a longer bar, but not between two tied notes", () => {
    const tied = layerOf(rows("C4:2 D4:3 E4:1"), 3);
    const slowed = tied.bars.map((bar, i) => ({ ...bar, from: 4 * i, to: 4 * i + 4 }));
    const staves = stavesOf([layerOf(rows("C4:4 E4")), { ...tied, bars: slowed }]);
    expect(staves[1].notes.map(({ from }) => from / 24)).toEqual([0, 2, 4, 6]);
    const { abc } = scoreOf(staves, ["A", "B"], { sharps: 0, minor: false });
    expect(abc).toContain('D1/4-| "^2"D1/2x1/4  E1/4|');
  });

  it("fills each bar exactly, however loosely the notes were played", () => {
    const onsets = fc.uniqueArray(fc.integer({ min: 0, max: 700 }), {
      minLength: 1,
      maxLength: 60,
    });
    const meters = fc.constantFrom([4, false], [3, true], [4.5, true], [3.5, false], [1.13, false]);
    fc.assert(
      fc.property(onsets, meters, (ticks, [bar, compound]) => {
        const list = ticks.toSorted((a, b) => a - b).map((t) => [t / 48, (1 + (t % 61)) / 48, 60]);
        for (const { length, notes } of writtenBars(layerOf(list, bar, compound))) {
          expect(notes.reduce((sum, note) => sum + note.length, 0)).toBe(length);
        }
      }),
      { numRuns: 300 },
    );
  });

  it("writes a line that runs steadily ahead of the beat as if it were on it", () => {
    const text = "r:1 C4:0.5 D4 E4:1 F4 G4:0.5 A4 B4:1 C5:2";
    const lengths = (start) =>
      writtenBars(layerOf(rows(text, { start }))).map(({ notes }) =>
        notes.map((note) => note.length),
      );
    expect(lengths(-0.12)).toEqual(lengths(0));
  });

  it("writes short, slightly late notes as the plain values that they stand for", () => {
    const played = rows("C4:1 D4:0.5 E4 F4:1 r").map(([time, length, pitch], i) => [
      time + (i % 2) * 0.05,
      0.6 * length,
      pitch,
    ]);
    const [{ notes }] = writtenBars(layerOf(played));
    expect(notes.map(({ mark, length }) => [mark?.pitch, length])).toEqual([
      [60, 24],
      [62, 12],
      [64, 12],
      [65, 24],
      [undefined, 24],
    ]);
  });
});

describe("keys", () => {
  it.each([
    ["D4 F#4 A4 G4 F#4 E4 C#4 D4:2", "D major"],
    ["A3 F4 E4:3 D4:1 A4 G4 Bb4 C#4:3 F4:1 D4", "D minor"],
    ["Eb4 G4 Bb4 Ab4 G4 F4 D4 Eb4:2", "E♭ major"],
  ])("finds the key of %s", (text, name) => {
    expect(keyName(estimateKey(notesOf(rows(text))))).toBe(name);
  });

  it("spells notes and degrees as the key has them", () => {
    const dMinor = { sharps: -1, minor: true };
    expect(spell(70, dMinor)).toMatchObject({ name: "B♭", degree: "6", octave: 4 });
    expect(spell(61, dMinor)).toMatchObject({ name: "C♯", degree: "♯7" });
    expect(spell(59, { sharps: -6, minor: false })).toMatchObject({ name: "C♭", octave: 4 });
  });
});

describe("the common time line", () => {
  const steady = Array.from({ length: 20 }, (_, i) => i);

  it("leaves a syncopation to be seen and heard", () => {
    expect(timeMap(steady, steady.with(9, 8.5), 1)(8.5)).toBe(8.5);
  });

  it("takes up an added bar", () => {
    const theirs = steady.map((time) => (time < 10 ? time : time + 4));
    expect(theirs.map(timeMap(steady, theirs, 1))).toEqual(steady);
  });
});
