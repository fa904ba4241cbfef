import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { InputError } from "../../../src/base/errors.ts";
import { writtenGrid } from "../../../src/music/grid.ts";
import { findLines, linesOfPart } from "../../../src/music/melody/index.ts";
import { noteRows } from "../../../src/music/notes.ts";
import { band, between, transposed } from "../../support/band.ts";
import { piece, rows } from "../../support/tunes.ts";

const { tune, pad, strum, arpeggio, alberti, oomPah, bass } = band;
const linesOf = (music) => findLines(music, writtenGrid(music));
const find = (parts, overrides) => linesOf(piece(parts, overrides));
const melodyOf = (parts, overrides) => noteRows(find(parts, overrides).lines[0].notes);
const partsOf = (found) => found.lines.map((line) => line.parts);

function f1(found, truth) {
  const keys = new Set(truth.map(([onset, , pitch]) => `${onset} ${pitch}`));
  const shared = found.filter(([onset, , pitch]) => keys.has(`${onset} ${pitch}`)).length;
  return (2 * shared) / (found.length + truth.length);
}

const IN_F = [0, 2, 4, 5, 7, 9, 10];
const thirdBelow = tune.map(([onset, duration, pitch]) => [
  onset,
  duration,
  IN_F.includes((pitch - 3) % 12) ? pitch - 3 : pitch - 4,
]);
const repeated = (text, times, length) =>
  Array.from({ length: times }, (_, i) => rows(text, { start: i * length })).flat();
const riff = repeated("F3:0.5 G3:0.25 Ab3 A3:0.5 r C4:0.75 Bb3:0.25 A3:0.5 G3", 17, 4);
const counter = repeated("r:0.5 A5 Bb5 C6:1.5 Bb5:0.5 A5 | G5:0.75 F5:0.25 G5:0.5 A5 E5:1 r", 8, 8);

describe("one part", () => {
  test("a single line is kept untouched, with its grace notes, leaps and overlaps", () => {
    const line = [
      [0, 0.03, 62],
      [0.03, 1.2, 60],
      [1.013, 3, 84],
      [2, 0.5, 40],
      [2.5, 0.5, 41],
    ];
    expect(melodyOf({ a: line })).toEqual(line);
  });

  test("a lead sheet with a few chords gives its top line whole", () => {
    expect(melodyOf({ a: [...tune, ...between(thirdBelow, 20, 36)] })).toEqual(tune);
  });

  test("a tune in thirds or in octaves gives its upper voice", () => {
    expect(melodyOf({ a: [...thirdBelow, ...tune] })).toEqual(tune);
    expect(melodyOf({ a: [...transposed(tune, -12), ...tune] })).toEqual(tune);
  });

  test.each(Object.entries({ alberti, oomPah }))(
    "a piano's tune is told from its %s",
    (_, hand) => {
      const found = find({ piano: [...tune, ...hand] });
      expect(f1(noteRows(found.lines[0].notes), tune)).toBeGreaterThan(0.93);
      expect(found.reason).toMatch(/told apart from its accompaniment/);
      expect(found.tuneful).toBe(true);
    },
  );

  test("a whole piano texture is separated even when it is called Melody", () => {
    expect(f1(melodyOf({ Melody: [...tune, ...alberti] }), tune)).toBeGreaterThan(0.93);
  });

  test("a piano piece far longer than the network's window is separated throughout", () => {
    const again = (notes) =>
      Array.from({ length: 40 }, (_, i) =>
        notes.map(([on, ...rest]) => [on + 68 * i, ...rest]),
      ).flat();
    expect(f1(melodyOf({ a: again([...tune, ...oomPah]) }), again(tune))).toBeGreaterThan(0.93);
  });
});

describe("a band without names", () => {
  test("the tune is found under higher and busier parts, in any order", () => {
    expect(melodyOf({ a: arpeggio, b: pad, c: tune, d: strum, e: bass })).toEqual(tune);
    expect(melodyOf({ a: bass, b: strum, c: pad, d: arpeggio, e: tune })).toEqual(tune);
  });

  test("the meter that the file declares does not change the lines", () => {
    const parts = { a: arpeggio, b: counter, c: tune, d: strum, e: bass };
    expect(find(parts, { meters: [{ time: 0, beats: 2, unit: 4 }] })).toEqual(find(parts));
  });

  test("drums are never a line", () => {
    expect(partsOf(find({ drums: tune, a: bass }))).toEqual([[1]]);
  });

  test("it is followed from part to part, pickups included", () => {
    const first = [...between(tune, 0, 19), ...between(tune, 35, 51)];
    const second = [...between(tune, 19, 35), ...between(tune, 51, 99)];
    const found = find({ a: first, b: strum, c: second, d: bass });
    expect(noteRows(found.lines[0].notes)).toEqual(tune);
    expect(found.lines[0].parts.toSorted()).toEqual([0, 2]);
    expect(found.reason).toMatch(/also passes to part/);
  });

  test("it is followed when two parts change places", () => {
    const a = [...between(tune, 0, 35), ...between(strum, 36, 99)];
    const b = [...between(strum, 0, 34), ...between(tune, 35, 99)];
    // The opening bar is left aside: an introduction may or may not join the melody.
    expect(between(melodyOf({ a, b, c: bass }), 4, 99)).toEqual(between(tune, 4, 99));
  });

  test("doublings and echoes add no notes and no lines", () => {
    const echo = tune.map(([onset, duration, pitch]) => [onset + 0.5, duration, pitch, 40]);
    const found = find({ a: tune, b: transposed(tune, -12), c: echo, d: strum, e: tune });
    expect(noteRows(found.lines[0].notes)).toEqual(tune);
    expect(found.lines).toHaveLength(1);
  });

  test("a harmony voice under part of the tune stays out of it", () => {
    expect(melodyOf({ a: between(thirdBelow, 35, 99), b: tune, c: strum, d: bass })).toEqual(tune);
  });

  test("a backing track is said to have no tune, and still gives a line", () => {
    const found = find({ a: strum, b: pad, c: bass, d: arpeggio });
    expect(found.tuneful).toBe(false);
    expect(found.lines[0].notes.length).toBeGreaterThan(0);
    expect(find({ a: strum }).tuneful).toBe(false);
    expect(find({ a: strum, b: pad, c: bass, d: tune }).tuneful).toBe(true);
  });
});

describe("names and lyrics", () => {
  test.each(["MELODY", "Lead Vocal", "mélodie", "melo_1", "Soprano", "主旋律"])(
    "%s is taken",
    (name) => {
      const found = find({ a: tune, [name]: riff, c: bass });
      expect(noteRows(found.lines[0].notes)).toEqual(riff);
      expect(found.reason).toMatch(/is named as the melody/);
    },
  );

  test.each([
    "Backing Vocals",
    "Counter melody",
    "Voice Oohs",
    "Soprano Sax",
    "Melodic Tom",
    "Mellotron",
  ])("%s is not", (name) => expect(melodyOf({ a: tune, [name]: riff, c: bass })).toEqual(tune));

  test("neither a few named notes nor a second voice outweighs a whole tune", () => {
    const found = find({ "Intro melody": between(counter, 0, 3), a: tune, b: strum });
    expect(noteRows(found.lines[0].notes)).toEqual(tune);
    expect(melodyOf({ "Vocal 2": between(thirdBelow, 35, 60), a: tune, b: strum })).toEqual(tune);
  });

  test("a title that every part carries is not a name", () => {
    const music = piece({ a: strum, b: tune });
    const parts = music.parts.map((part) => ({ ...part, name: "An Old Melody" }));
    expect(linesOf({ ...music, parts }).reason).toMatch(/^part 2 .* most like a tune/);
  });

  test("a named part is whole, and only another named part fills its rests", () => {
    const [verse, chorus] = [between(tune, 0, 35), between(tune, 35, 99)];
    expect(melodyOf({ Vocal: verse, Flute: chorus, c: strum })).toEqual(verse);
    expect(melodyOf({ "Vocal 1": verse, "Vocal 2": chorus, c: strum })).toEqual(tune);
  });

  test("lyrics choose between two tunes", () => {
    for (const sung of [tune, counter]) {
      const syllables = sung.map(([onset]) => onset);
      const found = find({ a: tune, b: counter, c: bass }, { syllables });
      expect(noteRows(found.lines[0].notes)).toEqual(sung);
      expect(found.reason).toMatch(/fits the lyrics/);
    }
  });
});

describe("other lines", () => {
  test("a riff, a bass and a counter-melody are kept; pads, strums and arpeggios are not", () => {
    const found = find({ Melody: tune, pad, riff, strum, bass, arpeggio, counter });
    const roles = Object.fromEntries(found.lines.map(({ parts, role }) => [parts.join(), role]));
    expect(roles).toEqual({ 0: "melody", 2: "other", 4: "bass", 6: "other" });
  });

  test("a tune quoted inside an accompanying part is kept, without the rest of that part", () => {
    const quote = between(tune, 19, 51);
    const guitar = [...between(strum, 0, 19), ...quote, ...between(strum, 51, 99)];
    const { lines } = find({ Melody: counter, guitar });
    expect(f1(noteRows(lines[1].notes), quote)).toBeGreaterThan(0.85);
  });

  test("64 different tunes give a handful of lines", () => {
    const parts = Array.from({ length: 64 }, (_, n) => [
      `p${n}`,
      repeated("C5:0.5 D5 E5:1", 60, 2).map(([on, length, pitch], i) => [
        on,
        length,
        pitch + (((i * i * (n + 1) + n * i) % 67) % 5),
      ]),
    ]);
    const { lines } = find(Object.fromEntries(parts));
    expect(lines.length).toBeGreaterThan(3);
    expect(lines.length).toBeLessThanOrEqual(6);
  });
});

test("whatever the notes, lines have rising onsets and only notes of their parts", () => {
  const note = fc.tuple(
    fc.integer({ min: 0, max: 1500 }).map((tick) => tick / 24),
    fc.constantFrom(0, 0.01, 0.25, 0.5, 1, 9),
    fc.oneof(fc.integer({ min: 60, max: 72 }), fc.integer({ min: 0, max: 127 })),
  );
  const part = fc.array(note, { minLength: 1, maxLength: 150, size: "max" });
  fc.assert(
    fc.property(fc.array(part, { minLength: 1, maxLength: 5 }), (parts) => {
      for (const line of find({ ...parts }).lines) {
        const found = noteRows(line.notes);
        const own = new Set(line.parts.flatMap((index) => parts[index].map(String)));
        expect(found.length).toBeGreaterThan(0);
        expect(found.every((row) => own.has(String(row)))).toBe(true);
        expect(found.every(([onset], i) => !i || onset > found[i - 1][0])).toBe(true);
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

describe("a part that is asked for", () => {
  const music = piece({ Flute: tune, "Bass ": bass, drums: riff, Piano: [...tune, ...alberti] });
  const select = (selector, from = music) => linesOfPart(from, writtenGrid(from), selector);

  test.each(["2", "bass", "BASS"])("%s gives that part alone", (selector) => {
    expect(select(selector).lines.map(({ notes }) => noteRows(notes))).toEqual([bass]);
  });

  test("a piano gives its tune", () => {
    expect(f1(noteRows(select("piano").lines[0].notes), tune)).toBeGreaterThan(0.93);
  });

  test.each(["0", "5", "oboe", ""])("'%s' is refused with a list of the parts", (selector) => {
    expect(() => select(selector)).toThrow(InputError);
    expect(() => select(selector)).toThrow(/part 1 \(Flute\).*part 2 \(Bass\).*part 4 \(Piano\)/);
  });

  test("drums can be chosen, but an ambiguous name is refused", () => {
    expect(select("3").lines[0].parts).toEqual([2]);
    expect(() => select("sax", piece({ Sax: tune, SAX: riff }))).toThrow(/give a number/);
  });
});
