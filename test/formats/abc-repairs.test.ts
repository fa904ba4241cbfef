import { expect, test } from "vitest";
import { rows } from "../support/tunes.ts";
import { notesOf, read, tidyRows } from "./support.ts";

const tune = (body, key = "C") => read(`X:1\nM:4/4\nL:1/4\nK:${key}\n${body}\n`);

test.each([
  ["C|ERGE|", "C4 E4 G4 E4", /^line 5, column 4: "R"/],
  ["  C F#2 G|", "C4 F#4:2 G4:1", /^line 5, column 5: "F#" was read as "\^F"/],
  ['C"DEF|G|', "C4 D4 E4 F4 G4", /^line 5, column 2: a quotation mark/],
  ['"C"C"DE|"G7"G|', "C4 D4 E4 G4", /^line 5, column 5: a quotation mark/],
  ['"Am C D|"G"G|', "C4 D4 G4", /^line 5, column 1: a quotation mark/],
  ["C{DEF|{a}G|", "C4 D4 E4 F4 G4", /^line 5, column 2: "{"/],
  ["C{DE{a}F|", "C4 D4 E4 F4", /^line 5, column 2: "{"/],
  ["CD}|", "C4 D4", /^line 5, column 3: a stray "}"/],
  ["C[DE|F|", "C4 D4 E4 F4", /^line 5, column 2: "\["/],
  ["CD| fine", "C4 D4", /^line 5, column 5: the word "fine"/],
  ["C|\nplay it twice\nD|", "C4 D4", /^line 6, column 1: a line that is not music/],
  ["C|\n\nOr try this:\nE|", "C4", /^line 8, column 1: music after the tune's end/],
  ["C[K:Q]F|", "C4 F4", /^line 5, column 2: the key "Q" is not understood/],
])("%j keeps its notes, and lists one repair", async (body, notes, repair) => {
  const piece = await tune(body);
  expect([notesOf(piece), piece.repairs]).toEqual([rows(notes), [expect.stringMatching(repair)]]);
});

test.each([
  ["H", /^line 4, column 1: the key "H"/],
  ["Z", /^line 4, column 1: the key "Z"/],
])("K:%s names the key", async (key, repair) => {
  expect((await tune("C|", key)).repairs).toEqual([expect.stringMatching(repair)]);
});

test("a line of noise lists only its first repairs", async () => {
  const { repairs } = await tune(`C${"?".repeat(500)}|`);
  expect([repairs.length, repairs.at(-1)]).toEqual([21, "and 480 more of the kind"]);
});

test.each([
  ["words in a decoration", "C!D.C. al fine!D+da capo+E|", "C", "C4 D4 E4"],
  ["words in an annotation", '"^a | bad \\"cafe\\" 100%"C"Fade"D|', "C", "C4 D4"],
  ["notes between old line breaks", "C!D E!F|", "C", "C4 D4 E4 F4"],
  ["a letter that U: defines", "U:R=!roll!\nRC ~D TE|", "C", "C4 D4 E4"],
  ["two naturals in a key", "C F G|", "A =c =g", "C4 F#4 G4"],
  ["accidentals run together", "C F B|", "D=c_B", "C4 F#4 Bb4"],
  ["a key in small letters", "F C|", "amix", "F#4 C#4"],
  ["a key in capitals", "B E|", "G MINOR", "Bb4 Eb4"],
  ["a flat key in small letters", "B E|", "bb =e", "Bb4 E4"],
  ["an explicit key in capitals", "F B|", "D EXP _b", "F4 Bb4"],
  ["a clef in capitals", "F|[K:Bass]F|", "G", "F#4 F#4"],
  ["sound=", "C|", "C sound=c_B", "Bb3"],
  ["shift=, with score=", "C|", "C shift=CG, score=CD", "G3"],
  ["instrument=", "C[K:instrument=_B/c]C|", "C instrument=_E", "Eb3 C4"],
  ["a relative transposition", "%%MIDI transpose 2\n%%MIDI rtranspose 3\nC|", "C", "F4"],
  ["repeat-bar signs", "C4|/|D4|//|E4|", "C", "C4:4 C4 D4 C4 D4 E4"],
  ["a hidden rest that overfills its bar", "C4 x|D2 x2|E|", "C", "C4:4 D4:2 r E4:1"],
])("%s needs no repair", async (_, body, key, notes) => {
  const piece = await tune(body, key);
  expect([notesOf(piece), piece.repairs]).toEqual([tidyRows(rows(notes)), []]);
});

test("a voice may change between percussion and pitches", async () => {
  const piece = await tune("C4|[K:clef=perc]D4|[K:clef=treble]E4|");
  expect([notesOf(piece), piece.parts[1].drums]).toEqual([rows("C4:4 r E4"), true]);
});

test.each(["%%abc-charset iso-8859-1", "I:abc-charset iso-8859-1"])(
  "%s is honoured",
  async (line) => {
    expect((await read(Buffer.from(`${line}\nX:1\nT:Élise\nK:C\nC|`, "latin1"))).title).toBe(
      "Élise",
    );
  },
);

test("chords, words, sections and credits are kept", async () => {
  const piece = await read(
    'X:1\nT:Air\nC:A. Writer, 1888\nZ:typed 2001\nP:AAB\nL:1/4\nK:C\nP:A\n"F#m7/a"C "Fine"D|[P:B]"(Bb)"E "^G"F|\nw:1.~mor-ning has~a\nw:night',
  );
  expect(piece).toMatchObject({
    artist: "A. Writer",
    year: 1888,
    chords: [
      { time: 0, symbol: "F#m7/A" },
      { time: 2, symbol: "Bb" },
    ],
    sections: [
      { time: 0, name: "A" },
      { time: 2, name: "B" },
    ],
    lyrics: [
      [
        { time: 0, text: "mor-" },
        { time: 1, text: "ning" },
        { time: 2, text: "has a" },
      ],
      [{ time: 0, text: "night" }],
    ],
  });
});

test.each([
  ["C|D|", undefined],
  ["C|:D:|E|", "0-2 1-3"],
  ["C:|D::E:|", "0-1 0-2 1-3 2-3"],
  ["|:C|1D:|2E|:F|[1G:|[2A|]", "0-2 0-1 2-5 3-4 5-6"],
  ["C|1D:|2E||F:|", "0-2 0-1 2-4 3-4"],
  ["C|1,2D:|3E|]", "0-2 0-2 0-1 2-3"],
])("%s is played as %s", async (body, order) => {
  const { played } = await tune(body);
  expect(played?.map((stretch) => stretch.join("-")).join(" ")).toBe(order);
});

test.each([
  [
    "L:1/4",
    "EEFG|GF Eb D|CCDE|",
    [/line 5, column 13: the bar that ends here lasts 5\/4, and the meter is 4\/4/],
  ],
  ["L:1/4", "EEFG|GFE|CCDE|EEFG|E32 D/ D2", [/column 9: .* 3\/4/, /34.5\/4/]],
  ["L:18", "EEFG GFED|CCDE E2D2|", [/unit of length/]],
  ["L:1/2", "EEFG|GFED|CCDE|", [/8\/4.*check M: and L:/]],
  ["L:1/4", "G|EEFG|GFE:|D|CCDE|Z2|CC|DE|[1CCD:|[2C|", []],
])("a bar that does not fit its meter is pointed at: %s %s", async (unit, body, expected) => {
  const { repairs } = await read(`X:1\nM:4/4\n${unit}\nK:C\n${body}\n`);
  expect(repairs).toEqual(expected.map((each) => expect.stringMatching(each)));
});
