import fc from "fast-check";
import { strToU8, zipSync } from "fflate";
import { expect, test } from "vitest";
import { InputError } from "../../src/base/errors.ts";
import { readPieces } from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { pitchedParts } from "../../src/music/piece.ts";
import { analyse } from "../../src/music/song.ts";
import { piece } from "../support/tunes.ts";
import { SHAPES } from "./shapes.ts";
import { attributes, bytesOf, musicXml, note } from "./support.ts";

const ascends = (times) => [...times].every((time, i) => time >= (times[i - 1] ?? 0) && time < 1e9);

/** The pieces, once their notes are seen to be sound; none where the file is clearly refused. */
async function soundPieces(bytes) {
  const pieces = await readPieces(bytes).catch((error) => {
    expect(error).toBeInstanceOf(InputError);
    return [];
  });
  for (const { parts, downbeats = [], meters, tempos } of pieces) {
    const changes = [meters, tempos].map((each) => each.map(({ time }) => time));
    expect([downbeats, ...changes, ...parts.map(({ notes }) => notes.onset)].every(ascends)).toBe(
      true,
    );
    for (const { notes } of parts) {
      expect(notes.duration.every((length) => length >= 0 && length < 1e9)).toBe(true);
      expect(notes.pitch.every((pitch) => pitch < 128)).toBe(true);
    }
  }
  return pieces;
}

test.each(Object.entries(SHAPES))(
  "%s with extreme numbers gives bars and a melody, or a clear error",
  async (_, shape) => {
    let analysed = 0;
    for (const content of fc.sample(shape, { seed: 9, numRuns: 120 })) {
      for (const each of await soundPieces(bytesOf(content))) {
        if (!pitchedParts(each).length) continue;
        const { grid, melody } = analyse(each);
        expect([...grid.downbeats].every(Number.isFinite)).toBe(true);
        expect(melody.lines.every(({ notes }) => ascends(notes.onset))).toBe(true);
        expect(await readPieces(writeMidi(each))).toHaveLength(1);
        analysed++;
      }
    }
    expect(analysed).toBeGreaterThan(30);
  },
);

const score = musicXml(
  attributes() + note("C", 4, 6) + note("D", 4, 6, '<tie type="start"/>'),
  note("D", 4, 12),
);
const mxl = (xml) => zipSync({ "META-INF/container.xml": strToU8("a.xml"), "a.xml": xml });

test.each([
  ["MIDI", writeMidi(piece({ Tune: "C4 D4 E4+G4:0.5 F4", drums: "C2 D2" }))],
  ["MusicXML", score],
  [
    "MuseScore",
    '<museScore version="3.01"><Score><Part><Staff/></Part><Staff id="1"><Measure len="3/4"><voice><TimeSig><sigN>4</sigN><sigD>4</sigD></TimeSig><Harmony><root>14</root></Harmony><Tuplet><normalNotes>2</normalNotes><actualNotes>3</actualNotes></Tuplet><Chord><dots>1</dots><durationType>half</durationType><Note><pitch>60</pitch></Note></Chord><location><fractions>-1/4</fractions></location></voice></Measure><Measure><RepeatMeasure/></Measure></Staff></Score></museScore>',
  ],
  ["mxl", mxl(strToU8(score))],
  [
    "MusPy",
    '{"resolution":4,"tempos":[{"time":0,"qpm":90}],"time_signatures":[{"time":0,"numerator":3,"denominator":4}],"barlines":[{"time":0},{"time":12}],"tracks":[{"program":1,"notes":[{"time":0,"duration":4,"pitch":60},{"time":14,"duration":2,"pitch":62}]}]}',
  ],
  ["ABC", "X:1\nM:6/8\nQ:3/8=90\nK:D\nV:1\nA|(3def [ce]2- c>B:|[M:2/4]Z2|\nw: la la\n"],
  [
    "kern",
    "**kern\t**kern\n*M3/4\t*tb8\n4.c\t[8d\n*^\t*\n=1\t=1\t=1\n4e\t3%2f\t8d]\n*v\t*v\t*\n*-\t*-\n",
  ],
])("damaged %s gives sound notes or a clear error", async (_, content) => {
  const sound = bytesOf(content);
  const edit = fc.tuple(fc.nat(sound.length - 1), fc.oneof(fc.nat(255), fc.constantFrom(...sound)));
  await fc.assert(
    fc.asyncProperty(
      fc.array(edit, { minLength: 1, maxLength: 6 }),
      fc.nat(3),
      async (edits, cut) => {
        const bytes = sound.slice(0, cut ? sound.length : edits[0][0]);
        for (const [at, value] of edits) bytes[at] = value;
        await soundPieces(bytes);
      },
    ),
    { numRuns: 600, seed: 9 },
  );
});
