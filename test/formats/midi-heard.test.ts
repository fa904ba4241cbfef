import { describe, expect, test } from "vitest";
import { noteRows } from "../../src/music/notes.ts";
import { analyse } from "../../src/music/song.ts";
import { rows } from "../support/tunes.ts";
import { meta, midi, notesOf, read } from "./support.ts";

/** A track of [quarters, ...bytes] in any order. */
function track(events, name) {
  let now = 0;
  const timed = events
    .toSorted((a, b) => a[0] - b[0])
    .flatMap(([time, ...bytes]) => {
      const delta = Math.round(96 * time) - now;
      now += delta;
      return [128 | (delta >> 7), delta & 127, ...bytes];
    });
  return [...(name ? meta(3, name) : []), ...timed];
}
const keys = (notes, channel = 0, velocity = 90) =>
  notes.flatMap(([onset, length, pitch]) => [
    [onset, 0x90 | channel, pitch, velocity],
    [onset + length, 0x80 | channel, pitch, 0],
  ]);
const control = (time, kind, value) => [time, 0xb0, kind, value];
const parameter = (number, value) => [
  control(0, 101, 0),
  control(0, 100, number),
  control(0, 6, value),
];
const bend = (time, semitones, range = 2) => {
  const value = Math.min(Math.round(8192 * (1 + semitones / range)), 16_383);
  return [time, 0xe0, value & 127, value >> 7];
};
const exclusive = (...bytes) => [0, 0xf0, bytes.length + 1, ...bytes, 0xf7];
const heard = (events, name) => read(midi(track(events, name)));

// "The Ash Grove".
const TUNE = rows(
  "D4 G4 B4 D5:0.5 C5 B4:1 G4 G4 A4 C5:0.5 B4 A4 G4 F#4:1 D4 D4 G4 B4:0.5 A4 G4 F#4 E4:1 C4 E4 D4 G4 F#4 G4:2",
);
const BEAT = Array.from({ length: 32 }, (_, i) => [
  [i / 2, 0.2, 42],
  ...(i % 2 ? [] : [[i / 2, 0.2, i % 4 ? 38 : 36]]),
]).flat();

describe("drums or not", () => {
  const bass = rows("B1 E2 F#2 G#2 E2 D2 B1 F#2 B1 E2 F#2 G#2 E2 D2 B1 F#2 E2 D2");
  const congas = Array.from({ length: 40 }, (_, i) => [i / 2, 0.25, 60 + ((i * 3) % 5)]);
  test.each([
    ["a beat on channel 1", keys(BEAT), "", true],
    ["a track named as a drum", keys(rows("D2 D2 D2 D2")), "SnareTop", true],
    ["a bass on a kit's keys", keys(bass), "", false],
    ["a tune with drums in its title", keys(TUNE), "Drums of the North", false],
    ["steel drums", keys(rows("C4 E4 C4")), "Steel Drums", false],
    ["a named tune on channel 10", keys(TUNE, 9), "Lead Vocal", false],
    ["a nameless tune on channel 10", keys(TUNE, 9), "", false],
    ["a beat on channel 10, whatever its name", keys(BEAT, 9), "Piano", true],
    ["congas on channel 10", keys(congas, 9), "", true],
  ])("%s", async (_, events, name, drums) => {
    expect((await heard(events, name)).parts.map((part) => part.drums)).toEqual([drums]);
  });
});

describe("keyswitches", () => {
  const switches = (lowest, lead, length) =>
    [1, 4, 7, 10].map((time, i) => [time - lead, length, lowest + (i % 3)]);
  test.each([
    ["tapped below the tune", switches(24, 0, 0.0625)],
    ["tapped just before it, in the bass's range", switches(41, 0.125, 0.0625)],
    ["held below it", switches(24, 0, 3)],
    ["held above it", switches(100, 0, 1)],
    ["outside the piano", switches(0, 0.5, 1)],
  ])("%s are left out, and the file says so", async (_, extra) => {
    const piece = await heard(keys([...TUNE, ...extra]));
    expect([notesOf(piece), piece.repairs.join()]).toEqual([TUNE, expect.stringMatching(/keysw/)]);
  });

  test("a low bass is music", async () => {
    const bass = rows("r G1:3 G1 C1 D1 G1");
    expect((await heard(keys([...TUNE, ...bass]))).parts[0].notes).toHaveLength(TUNE.length + 5);
  });
});

describe("the pitch that sounds", () => {
  test("bends of one held key play a tune", async () => {
    const tune = rows("D4 G4 B4 D5:0.5 C5 B4:1 G4:2 A4:1 C5:0.25 B4 A4:0.5 G4:1");
    const bends = tune.map(([onset, , pitch]) => bend(onset, pitch - 67, 12));
    const piece = await heard([...parameter(0, 12), ...bends, ...keys([[0, 10, 67]])]);
    expect(notesOf(piece)).toEqual(tune);
  });

  test("so do bends that glide from note to note", async () => {
    const bends = TUNE.flatMap(([onset, , pitch], i) => {
      const from = TUNE[i - 1]?.[2] ?? pitch;
      return [3, 2, 1, 0].map((left) =>
        bend(Math.max(onset - left / 32, 0), pitch + ((from - pitch) * left) / 4 - 67, 12),
      );
    });
    const piece = await heard([...parameter(0, 12), ...bends, ...keys([[0, 24, 67]])]);
    const steps = (notes) =>
      notes.map((note) => note[2]).filter((pitch, i, all) => pitch !== all[i - 1]);
    expect(steps(notesOf(piece))).toEqual(steps(TUNE));
  });

  test("vibrato and scoops are no notes, but a bend that is held is one", async () => {
    const vibrato = Array.from({ length: 48 }, (_, i) => bend(i / 24, 0.6 * Math.sin(i)));
    const scoop = [bend(2, -2), bend(2.25, -1), bend(2.375, 0)];
    const piece = await heard([
      ...vibrato,
      ...scoop,
      bend(9, 2),
      ...keys(rows("C4:2 D4 E4 F4 G4")),
    ]);
    expect(notesOf(piece)).toEqual(rows("C4:2 D4 E4 F4 G4:1 A4"));
  });

  test("a bend in another track of the channel leaves this one alone", async () => {
    const piece = await read(midi(track(keys(TUNE)), track([bend(0, 2), ...keys(rows("C4"))])));
    expect([notesOf(piece), notesOf(piece, 1)]).toEqual([TUNE, rows("D4")]);
  });

  test.each([
    ["coarse tuning", parameter(2, 61), "A3 B3"],
    [
      "another maker's parameter",
      [...parameter(2, 64), control(0, 99, 1), control(0, 6, 70)],
      "C4 D4",
    ],
    ["master tuning", [exclusive(0x7f, 0x7f, 4, 4, 0, 66)], "D4 E4"],
    ["a GS key shift", [exclusive(0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x16, 52, 0)], "C3 D3"],
    ["an XG transposition", [exclusive(0x43, 0x10, 0x4c, 0, 0, 6, 65)], "C#4 D#4"],
    ["a retuned key", [exclusive(0x7f, 0x7f, 8, 2, 0, 1, 62, 66, 120, 0)], "C4 G4"],
  ])("%s", async (_, events, notes) => {
    expect(notesOf(await heard([...events, ...keys(rows("C4 D4"))]))).toEqual(rows(notes));
  });
});

test("short keys under the pedal give the tune", async () => {
  const broken = Array.from({ length: 46 }, (_, i) => [1 + i / 2, 0.125, [43, 50, 55, 50][i % 4]]);
  const pedal = Array.from({ length: 9 }, (_, bar) => [
    control(Math.max(3 * bar - 2, 0) + 0.05, 64, 127),
    control(3 * bar + 0.95, 64, 0),
  ]).flat();
  const tapped = TUNE.map(([onset, , pitch]) => [onset, 0.125, pitch]);
  const piece = await heard([...pedal, ...keys(tapped), ...keys(broken, 0, 60)]);
  expect(notesOf(piece).filter(([onset]) => onset === 2)).toEqual([
    [2, 0.5, 55],
    [2, 1, 71],
  ]);
  const melody = noteRows(analyse(piece).melody.lines[0].notes);
  expect(melody.map(([onset, , pitch]) => [onset, pitch])).toEqual(TUNE.map(([t, , p]) => [t, p]));
});

test.each([
  ["lyric events", 5, ["Down ", "yon", "der ", "green\r"], []],
  ["karaoke", 1, ["\\Down", " yon", "der", "/green"], [[0, ...meta(1, "@KMIDI").slice(1)]]],
  ["words with hyphens", 5, ["Down", "yon-", "der", "green"], []],
])("%s give words, and markers give sections", async (_, type, texts, head) => {
  const words = texts.map((text, i) => [i, ...meta(type, text).slice(1)]);
  const piece = await heard([...head, ...words, [1, ...meta(6, "Verse").slice(1)], ...keys(TUNE)]);
  expect(piece.lyrics).toEqual([
    ["Down", "yon-", "der", "green"].map((text, time) => ({ time, text })),
  ]);
  expect(piece.sections).toEqual([{ time: 1, name: "Verse" }]);
});
