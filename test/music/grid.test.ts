import { expect, test } from "vitest";
import { barAt, writtenGrid } from "../../src/music/grid.ts";
import { piece } from "../support/tunes.ts";

test("bars follow a change of meter", () => {
  const meters = [
    { time: 0, beats: 3, unit: 4 },
    { time: 6, beats: 2, unit: 4 },
  ];
  const grid = writtenGrid(piece({ tune: "C4:3 D4 E4:2 F4" }, { meters }));
  expect([...grid.downbeats]).toEqual([0, 3, 6, 8]);
});

test("a pickup is bar 0, and a note a hair early belongs to the next bar", () => {
  const grid = writtenGrid(piece({ tune: "G3 C4:4 D4" }, { downbeats: [1, 5] }));
  expect([0, 1, 4.9, 4.99].map((time) => barAt(grid, time))).toEqual([0, 1, 1, 2]);
});
