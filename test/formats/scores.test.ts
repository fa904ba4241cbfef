import { strToU8, zipSync } from "fflate";
import { describe, expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { rows } from "../support/tunes.ts";
import {
  attributes,
  bytesOf,
  musicXml,
  note,
  notesOf,
  PART_LIST,
  read,
  tidyRows,
} from "./support.ts";

const TIE = ['<tie type="start"/>', '<tie type="stop"/>'];
const TRIPLET =
  "<time-modification><actual-notes>3</actual-notes><normal-notes>2</normal-notes></time-modification>";
const BARS = [
  attributes() + note("G", 4, 6),
  note("A", 4, 0, "", "<grace/>") +
    note("C", 5, 2, TRIPLET) +
    note("D", 5, 2, TRIPLET) +
    note("E", 5, 2, TRIPLET) +
    note("F#", 5, 6, TIE[0]),
  `${note("F#", 5, 3, TIE[1])}<note><rest/><duration>3</duration></note>${note("C", 5, 6)}${note("E", 5, 6, "", "<chord/>")}`,
];
const TEXTS = {
  musicxml: musicXml(...BARS),
  timewise: `<score-timewise>${PART_LIST}${BARS.map((bar, i) => `<measure number="${i}">\n<part id="P1">${bar}</part></measure>`).join("")}</score-timewise>`,
  abc: 'X:1\nT:Für Élise & co\nM:2/4\nL:1/8\nK:C\nG2|"Am"{A}(3cde ^f2-|\nf z [c2e2]|]\n',
  kern: "!!!OTL: Für Élise & co\n**harm\t**kern\t**text\n*\t*M2/4\t*\n.\t4g\tla\n=1\t=1\t=1\n.\t8aq\t.\n2I\t12cc\t.\n.\t12dd\t.\n.\t12ee\t.\n.\t[4ff#\t.\n=2\t=2\t=2\n.\t8ff#]\t.\n.\t8r\t.\n.\t4cc 4ee\t.\n==\t==\t==\n*-\t*-\t*-\n",
};
const TUNE = tidyRows(rows("G4 C5:1/3 D5 E5 F#5:1.5 r:0.5 C5+E5:1"));

describe.each(Object.entries(TEXTS))("%s", (_, text) => {
  test.each([
    ["as it is", text],
    ["with a byte-order mark and CRLF", `\ufeff${text.replaceAll("\n", "\r\n")}`],
    ["as UTF-16", Buffer.from(`\ufeff${text}`, "utf16le")],
  ])("gives the pickup, grace note, triplet, tie and chord: %s", async (_, content) => {
    const piece = await read(content);
    expect(notesOf(piece)).toEqual(TUNE);
    expect(piece).toMatchObject({
      title: "Für Élise & co",
      downbeats: [1, 3],
      meters: [{ time: 0, beats: 2, unit: 4 }],
      repairs: [],
    });
  });

  test("gives the same notes in Latin-1", async () => {
    expect(notesOf(await read(Buffer.from(text, "latin1")))).toEqual(TUNE);
  });
});

describe("MusicXML", () => {
  test("an .mxl opens though an apostrophe breaks its container", async () => {
    const container =
      "<container><rootfiles><rootfile full-path='It's_me.xml'/></rootfiles></container>";
    const zipped = zipSync({
      "META-INF/container.xml": strToU8(container),
      "a.xml": strToU8("<other/>"),
      "It's_me.xml": strToU8(TEXTS.musicxml),
    });
    expect(notesOf(await read(zipped))).toEqual(TUNE);
  });

  test("a transposing instrument gives its sounding pitch", async () => {
    const transpose =
      "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic><octave-change>-1</octave-change></transpose>";
    expect(notesOf(await read(musicXml(attributes(transpose) + note("D", 5, 12))))).toEqual(
      rows("C4:2"),
    );
  });

  test("a tie is joined though its end comes first in the file, and cue notes are silent", async () => {
    const late = `<forward><duration>6</duration></forward>${note("C", 4, 6, TIE[1])}<backup><duration>12</duration></backup>`;
    const piece = await read(
      musicXml(attributes() + late + note("C", 4, 6, TIE[0]) + note("B", 4, 6, "", "<cue/>")),
    );
    expect(notesOf(piece)).toEqual(rows("C4:2"));
  });

  test("a bar that is never closed loses none of the later ones", async () => {
    const piece = await read(TEXTS.musicxml.replace("</measure>", ""));
    expect(notesOf(piece)).toEqual(TUNE);
    expect(piece.repairs).toHaveLength(1);
  });

  test("unpitched notes are drums", async () => {
    const piece = await read(
      musicXml(`${attributes()}<note><unpitched/><duration>12</duration></note>`),
    );
    expect(piece.parts).toMatchObject([{ drums: true }]);
  });
});

describe("ABC", () => {
  const tune = (body, key = "C") => read(`X:1\nM:4/4\nL:1/4\nK:${key}\n${body}\n`);

  test.each([
    [
      "an accidental lasts through the bar, in its octave",
      "^F F f F|F4|",
      "C",
      "F#4 F#4 F5 F#4 F4:4",
    ],
    ["and over a tie, but no further", "z3 _B-|B B z2|", "C", "r:3 Bb4:2 B4:1"],
    ["a key, a natural and a change of key", "F =F F c|[K:F] B F z2|", "D", "F#4 F4 F4 C#5 Bb4 F4"],
    ["a mode", "C F G B|", "Ador", "C4 F#4 G4 B4"],
    ["broken rhythm", "C>D E<F|", "C", "C4:1.5 D4:0.5 E4 F4:1.5"],
    ["bars of rest", "Z2|C4|", "C", "r:8 C4:4"],
    ["repeats are not unfolded", "|:C4|1 D4:|2 E4|]", "C", "C4:4 D4 E4"],
    ["an old-style chord, but not a dynamic", "+CE+2 +f+D2|", "C", "C4+E4:2 D4"],
    ["an old-style line break", "C4|!D4|!trill!E4|!F4|", "C", "C4:4 D4 E4 F4"],
    ["five in the time of three", "[M:6/4](5CDEFG z3|", "C", "C4:0.6 D4 E4 F4 G4"],
    ["the Highland pipes' unwritten sharps", "c f g z|", "HP", "C#5 F#5 G5"],
    ["a transposition for MIDI", "%%MIDI transpose -2\nD4|", "C", "C4:4"],
    ["an octave clef", "C4|", "C clef=treble-8", "C3:4"],
  ])("%s", async (_, body, key, notes) => {
    expect(notesOf(await tune(body, key))).toEqual(tidyRows(rows(notes)));
  });

  test("a bar that a repeat sign splits is one bar", async () => {
    expect((await tune("G|C4|D3:|\n|:E|F4|")).downbeats).toEqual([1, 5, 9]);
  });

  test.each([
    ["one after the other", "K:C\nV:1\nC4|D4|\nE4|\nV:2\nc4|\nd4|\ne4|"],
    ["on one staff", "%%score (1 2)\nV:1\nV:2\nK:C\nV:1\nC4|D4|\nE4|\nV:2\nc4|\nd4|e4|"],
    ["inline", "K:C\n[V:A] C4|D4| [V:B] c4|\n[V:B] d4|e4|\n[V:A] E4|"],
  ])("voices whose line breaks differ stay apart and in time: %s", async (_, text) => {
    const piece = await read(`X:1\nM:4/4\nL:1/4\n${text}\n`);
    expect([notesOf(piece, 0), notesOf(piece, 1)]).toEqual([
      rows("C4:4 D4 E4"),
      rows("C5:4 D5 E5"),
    ]);
  });

  test.each([
    ["indented", "  X:1\n  L:1/4\n  K:C\n  CD|\n  E|\n  \n  X:2\n  L:1/4\n  K:C\n  F|"],
    ["double-spaced", "X:1\n\nL:1/4\n\nK:C\n\nCD|\n\nE|\n\n\nX:2\n\nL:1/4\n\nK:C\n\nF|"],
    ["with unknown fields", "X:1\nY:AB\nL:1/4\nK:C\nCD|\nJ:ABBA\nE|\n\nX:2\nL:1/4\nK:C\nF|"],
    ["without numbers", "T:One\nL:1/4\nK:C\nCD|E|\n\nT:Two\nL:1/4\nK:C\nF|"],
    ["with a file header and prose", "L:1/4\n\nX:1\nK:C\nCD|E|\n\nA bad cafe\n\nX:2\nK:C\nF|"],
  ])("a tunebook is read as people paste it: %s", async (_, text) => {
    const tunes = await readPieces(bytesOf(text));
    expect(tunes.map((each) => notesOf(each))).toEqual([rows("C4 D4 E4"), rows("F4")]);
  });

  test("a voice on MIDI channel 10 is drums", async () => {
    const { parts } = await tune("V:1\n%%MIDI program 73\nC4|\nV:2\n%%MIDI channel 10\nD4|");
    expect(parts).toMatchObject([{ program: 73, drums: false }, { drums: true }]);
  });

  test("voices are parts, and a tunebook has a piece for each tune", async () => {
    const book =
      'X:1\nT:Duet\nM:2/4\nL:1/4\nK:C\nV:1 name="Top"\ncd|\nV:2\nC2|\nV:1\nef|\nV:2\nD2|\n\nX:2\nT:Solo\nL:1/4\nK:G\nF|\n';
    const [duet, solo] = await readPieces(bytesOf(book));
    expect([notesOf(duet, 0), notesOf(duet, 1), notesOf(solo)]).toEqual([
      rows("C5 D5 E5 F5"),
      rows("C4:2 D4"),
      rows("F#4"),
    ]);
    expect([duet.parts[0].name, solo.title]).toEqual(["Top", "Solo"]);
  });
});

describe("kern", () => {
  test("spines that split and join stay in time", async () => {
    const piece = await read(
      "**kern\t**kern\n2C\t4c\n.\t4d\n*\t*^\n1GG\t2.e\t4cc\n.\t.\t2b-\n*\t*v\t*v\n.\t4f\n*-\t*-\n",
    );
    expect(notesOf(piece, 0)).toEqual(rows("C3:2 G2:4"));
    expect(notesOf(piece, 1)).toEqual(
      tidyRows([...rows("C4 D4 E4:3 F4:1"), ...rows("r:2 C5:1 Bb4:2")]),
    );
  });

  test("scores joined in one file are pieces of their own", async () => {
    const text = "!!!OTL: One\n**kern\n4c\n*-\n!!!!SEGMENT: b\n!!!OTL: Two\n**kern\n4d\n*-\n";
    expect((await readPieces(bytesOf(text))).map((each) => [each.title, notesOf(each)])).toEqual([
      ["One", rows("C4")],
      ["Two", rows("D4")],
    ]);
  });

  test("a meter may stand in another spine, but a kern spine's own comes first", async () => {
    const text = "**kern\t**harm\n*M2/4\t*M4/4\n2c\tI\n*\t*M3/4\n2.d\tV\n*-\t*-\n";
    expect((await read(text)).meters).toEqual([
      { time: 0, beats: 2, unit: 4 },
      { time: 2, beats: 3, unit: 4 },
    ]);
  });

  test("under a time base, a note lasts to the next", async () => {
    expect(notesOf(await read("**kern\n*tb8\nc\n.\nd\n*tb4\ne\n.\n*-\n"))).toEqual(
      rows("C4 D4:0.5 E4:2"),
    );
  });
});
