import { expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { rows } from "../support/tunes.ts";
import { bytesOf, notesOf, read, tidyRows } from "./support.ts";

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

test("spines that are not neighbours change places", async () => {
  const piece = await read(
    "**kern\t**dynam\t**kern\n4C\tp\t4e\n*x\t*\t*x\n4f\t.\t4D\n*-\t*-\t*-\n",
  );
  expect([notesOf(piece, 0), notesOf(piece, 1)]).toEqual([rows("C3 D3"), rows("E4 F4")]);
});

test.each([
  ["3/0", 0.5],
  ["2/00", 0.25],
  ["2/3%2", 1.5],
])("the beat of *M%s is a note's length", async (meter, unit) => {
  expect((await read(`**kern\n*M${meter}\n4c\n*-\n`)).meters[0].unit).toBe(unit);
});

test("files joined end to end keep their titles", async () => {
  const text = "!!!OTL: Gr&uuml;n\n**kern\n4c\n*-\n!!!OTL: Two\n**kern\n4d\n*-\n";
  expect((await readPieces(bytesOf(text))).map(({ title }) => title)).toEqual(["Grün", "Two"]);
});

test("chords, words, sections, seconds and credits are kept", async () => {
  const lines = [
    "!!!COC: The Band",
    "!!!RDT: 2017/01/12",
    "**harm|**harte|**kern|**silbe|**timestamp",
    "*>Letter>A|*>Letter>A|*>Letter>A|*>Letter>A|*>Letter>A",
    "*>Label>Verse|*>Label>Verse|*>Label>Verse|*>Label>Verse|*>Label>Verse",
    "2I|B-:maj|1d|mor-|1.5",
    "2vi7|G:min7/b3|.|.|.",
    "=2|=2|=2|=2|=2",
    "1r|N|1c|-ning|4.5",
    "*-|*-|*-|*-|*-",
    "!!!RRD: 1967/",
    "!!!END: 1950",
  ];
  expect(await read(lines.join("\n").replaceAll("|", "\t"))).toMatchObject({
    artist: "The Band",
    year: 1967,
    chords: [
      { time: 0, symbol: "Bb" },
      { time: 2, symbol: "Gm7/Bb" },
      { time: 4, symbol: "N.C." },
    ],
    lyrics: [
      [
        { time: 0, text: "mor-" },
        { time: 4, text: "ning" },
      ],
    ],
    sections: [{ time: 0, name: "Verse" }],
    tempos: [{ time: 0, quartersPerMinute: 80 }],
  });
});

test.each([
  ["harm", "*g:", "i VI V7b viio V/V -VII", "Gm Eb D7/F# F#dim A F"],
  ["mxhm", "*", "B-·minor-seventh/F C·major", "Bbm7/F C"],
  ["harte", "*", "A:hdim7 E:(1,b3,5,b7) D:7(#9)", "Am7b5 Em7 D7(#9)"],
])("a **%s spine gives chord symbols", async (kind, key, tokens, symbols) => {
  const lines = tokens.split(" ").map((token) => `4c\t${token.replace("·", " ")}\n`);
  const { chords } = await read(`**kern\t**${kind}\n*\t${key}\n${lines.join("")}*-\t*-\n`);
  expect(chords.map(({ symbol }) => symbol).join(" ")).toBe(symbols);
});

test("a list of sections gives the order of play, and a clef changes to drums", async () => {
  const piece = await read("**kern\n*>[A,A,B]\n*>A\n4c\n*>B\n*clefX\n4d\n*-\n");
  expect([piece.played, piece.parts.map(({ drums }) => drums)]).toEqual([
    [
      [0, 1],
      [0, 1],
      [1, 2],
    ],
    [false, true],
  ]);
});
