import fc from "fast-check";
import { writeMidi as encode, parseMidi } from "midi-file";
import { expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import { piece, rows } from "../support/tunes.ts";
import { chunk, END, header, meta, midi, notesOf, read, tidyRows } from "./support.ts";

const TWO_NOTES = [0, 0x90, 60, 80, 96, 0x80, 60, 0, 0, 0x90, 62, 80, 96, 0x80, 62, 0];
const track = chunk("MTrk", [...TWO_NOTES, ...END]);

test.each([
  ["a plain file", midi(TWO_NOTES), 0],
  ["format 0", [...header(1, 0), ...track], 0],
  [
    "RMID",
    [...chunk("RIFF", []), ...chunk("RMID", []).slice(0, 4), ...chunk("data", midi(TWO_NOTES))],
    0,
  ],
  ["bytes before the header", [...new Array(128).fill(7), ...midi(TWO_NOTES)], 1],
  ["an unknown chunk", [...header(), ...chunk("XFIH", [1, 2, 3]), ...track], 1],
  ["a track length too short", [...header(), ...chunk("MTrk", [...TWO_NOTES, ...END], 5)], 1],
  ["a track length too long", [...header(), ...chunk("MTrk", [...TWO_NOTES, ...END], 9000)], 1],
  ["a cut-off end", midi(TWO_NOTES).slice(0, -4), 1],
  [
    "running status after a meta event",
    midi([0, 0x90, 60, 80, ...meta(1, "hi"), 96, 60, 0, 0, 62, 80, 96, 62, 0]),
    0,
  ],
  ["a velocity over 127", midi(TWO_NOTES.with(3, 200)), 1],
  [
    "a note that never ends",
    [...header(), ...chunk("MTrk", [...TWO_NOTES.slice(0, 12), 96, 0xff, 0x2f, 0])],
    1,
  ],
  ["SMPTE time", [...header(1, 1, [256 - 24, 8]), ...track], 1],
])("%s gives the notes that a player would play", async (_, bytes, repairs) => {
  const result = await read(bytes);
  expect(notesOf(result)).toEqual(rows("C4 D4"));
  expect(result.repairs).toHaveLength(repairs);
});

test("overlapping notes of one pitch end oldest first", async () => {
  const result = await read(midi([0, 0x90, 60, 80, 48, 60, 80, 48, 60, 0, 96, 60, 0]));
  expect(notesOf(result)).toEqual([
    [0, 1, 60],
    [0.5, 1.5, 60],
  ]);
});

test("the tracks of format 2 follow one another", async () => {
  expect(notesOf(await read([...header(2, 2), ...track, ...track]), 1)).toEqual(
    rows("r:2 C4:1 D4"),
  );
});

test("parts go by track and channel, and channel 10 is drums", async () => {
  const { parts } = await read(
    midi([...meta(3, "Band"), 0, 0x99, 36, 80, ...TWO_NOTES], TWO_NOTES),
  );
  expect(parts).toMatchObject([
    { track: 0, channel: 0, drums: false },
    { track: 0, channel: 9, drums: true },
    { track: 1, channel: 0 },
  ]);
});

const sysex = (...data) => [0, 0xf0, data.length + 1, ...data, 0xf7];
const XG_ON = sysex(0x43, 0x10, 0x4c, 0, 0, 0x7e, 0);

test.each([
  ["a GS rhythm part", sysex(0x41, 0x10, 0x42, 0x12, 0x40, 0x11, 0x15, 2, 0x18), true],
  ["an XG drum bank", [...XG_ON, 0, 0xb0, 0, 127], true],
  ["an XG part mode", sysex(0x43, 0x10, 0x4c, 8, 0, 7, 2), true],
  ["a GM2 rhythm bank", [0, 0xb0, 0, 120], true],
  ["bank 127 without XG", [0, 0xb0, 0, 127], false],
])("%s, set in another track, decides whether channel 1 is drums", async (_, setup, drums) => {
  expect((await read(midi(setup, TWO_NOTES))).parts).toMatchObject([{ drums }]);
});

test("one lost release does not stretch the later notes of its pitch", async () => {
  const events = [0, 0x90, 60, 80, 96, 60, 80, 48, 60, 0, 48, 60, 80, 48, 60, 0];
  expect(notesOf(await read(midi(events)))).toEqual(rows("C4 C4:0.5 r C4"));
});

test("any stream of events gives the notes that an independent parser finds", async () => {
  const byte = fc.nat(127);
  const of = (type, fields) =>
    fc.record({
      type: fc.constant(type),
      deltaTime: fc.nat(20_000),
      channel: fc.nat(15),
      ...fields,
    });
  const event = fc.oneof(
    of("noteOn", { noteNumber: byte, velocity: byte }),
    of("noteOff", { noteNumber: byte, velocity: byte }),
    of("controller", { controllerType: fc.integer({ min: 1, max: 119 }), value: byte }),
    of("programChange", { programNumber: byte }),
    of("channelAftertouch", { amount: byte }),
    of("pitchBend", { value: byte }),
    of("marker", { text: fc.string({ maxLength: 200 }) }),
    of("sysEx", { data: fc.array(byte).map((data) => [...data, 0xf7]) }),
  );
  const tracks = fc.array(fc.array(event, { size: "medium" }), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.asyncProperty(tracks, fc.boolean(), async (events, running) => {
      const ended = events.map((each) => [...each, { deltaTime: 0, type: "endOfTrack" }]);
      const bytes = encode({ header: { format: 1, ticksPerBeat: 96 }, tracks: ended }, { running });
      const expected = parseMidi(bytes).tracks.flatMap((each, track) => {
        let tick = 0;
        return each.flatMap(({ deltaTime, type, channel, noteNumber, velocity }) => {
          tick += deltaTime;
          return type === "noteOn" ? `${[track, channel, tick / 96, noteNumber, velocity]}` : [];
        });
      });
      const found = (await read(bytes)).parts.flatMap(({ track, channel, notes }) =>
        [...notes.onset].map(
          (at, i) => `${[track, channel, at, notes.pitch[i], notes.velocity[i]]}`,
        ),
      );
      expect(found.sort()).toEqual(expected.sort());
    }),
  );
});

test("a karaoke file gives its title and syllables", async () => {
  const words = [
    ...meta(1, "@KMIDI KARAOKE FILE"),
    ...meta(1, "@TDaisy Bell"),
    ...meta(1, "Dai"),
    ...meta(1, "sy").with(0, 96),
  ];
  expect(await read(midi(words, TWO_NOTES))).toMatchObject({
    title: "Daisy Bell",
    syllables: [0, 1],
  });
});

test("what is written is read back, by this reader and by an independent one", async () => {
  const step = fc.tuple(fc.integer({ min: 0, max: 30 }), fc.integer({ min: 1, max: 20 }));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { minLength: 1, maxLength: 100 }), async (steps) => {
      let twelfths = 0;
      const notes = steps.map(([gap, length], i) => {
        twelfths += gap;
        return [twelfths / 12, length / 12, 20 + i];
      });
      const bytes = writeMidi(piece({ Tune: notes }));
      expect(notesOf(await read(bytes))).toEqual(tidyRows(notes));
      const { header, tracks } = parseMidi(bytes);
      let tick = 0;
      const onsets = tracks.at(-1).flatMap(({ deltaTime, type }) => {
        tick += deltaTime;
        return type === "noteOn" ? tick / header.ticksPerBeat : [];
      });
      expect(onsets).toEqual(notes.map(([onset]) => expect.closeTo(onset)));
    }),
  );
});

test("a score's pickup and odd bar survive as MIDI", async () => {
  const downbeats = [1, 5, 7, 11];
  const written = await read(writeMidi(piece({ Tune: "G3 C4:4 D4:2 E4:4 F4" }, { downbeats })));
  expect([...writtenGrid(written).downbeats]).toEqual(expect.arrayContaining(downbeats));
  expect(writtenGrid(written).downbeats.length).toBeLessThanOrEqual(5);
});

test("channels that each tune one pitch class are one part", async () => {
  const tune = rows("C4 D4 E4 F4 G4 C5 ".repeat(8));
  const events = tune.flatMap(([, , pitch]) => [0, 0x90 + (pitch % 12), pitch, 80, 96, pitch, 0]);
  const result = await read(midi(events));
  expect(result.parts).toHaveLength(1);
  expect(notesOf(result)).toEqual(tune);
});

test("a tune that an MPE controller spreads over the channels is one part", async () => {
  const pitches = Array.from({ length: 30 }, (_, i) => 60 + ((7 * i) % 12));
  const played = (bend) =>
    pitches.flatMap((pitch, i) => {
      const channel = 1 + (i % 15);
      const note = [0, 0x90 + channel, pitch, 80, 96, 0x80 + channel, pitch, 0];
      return bend ? [0, 0xe0 + channel, 0, 64, ...note] : note;
    });
  const { parts } = await read(midi(played(true)));
  expect(parts).toMatchObject([{ drums: false, notes: { pitch: Uint8Array.from(pitches) } }]);
  expect((await read(midi(played(false)))).parts).toHaveLength(15);
});

test.each([
  ["two songs", [1, 2, 3, ...midi(TWO_NOTES), 4, 5, ...midi(TWO_NOTES)], /several MIDI files/],
  ["a song and much else", [1, ...midi(TWO_NOTES), ...new Array(9000).fill(9)], /container/],
  ["a song, as Parquet", [80, 65, 82, 49, ...midi(TWO_NOTES)], /./],
])("a container of %s is not one piece", async (_, bytes, message) => {
  await expect(read(bytes)).rejects.toThrow(message);
});

test("files that were joined end to end are a piece each", async () => {
  const pieces = await readPieces(Uint8Array.from([...midi(TWO_NOTES), ...midi([], TWO_NOTES)]));
  expect(pieces.map(({ parts, repairs }) => [parts[0].track, repairs])).toEqual([
    [0, []],
    [1, []],
  ]);
});
