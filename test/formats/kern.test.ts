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
