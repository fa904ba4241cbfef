import { writeMidi } from "midi-file";
import { expect, test } from "vitest";
import { readPieces } from "../../../src/formats/index.ts";
import { analyse } from "../../../src/music/song.ts";
import { band } from "../../support/band.ts";

function track(channel, volume) {
  const events = [
    { deltaTime: 0, type: "controller", channel, controllerType: 7, value: volume },
    { deltaTime: 0, type: "pitchBend", channel, value: 0 },
  ];
  for (const [, duration, noteNumber] of band.tune) {
    events.push(
      { deltaTime: 0, type: "noteOn", channel, noteNumber, velocity: 80 },
      { deltaTime: 96 * duration, type: "noteOff", channel, noteNumber, velocity: 0 },
    );
  }
  return [...events, { deltaTime: 0, type: "endOfTrack" }];
}

test("of two equal parts, the one on the louder channel is the melody", async () => {
  const header = { format: 1, numTracks: 2, ticksPerBeat: 96 };
  const bytes = writeMidi({ header, tracks: [track(0, 40), track(1, 120)] });
  const [piece] = await readPieces(Uint8Array.from(bytes));
  expect(piece.parts).toMatchObject([
    { volume: 40, bends: 1 },
    { volume: 120, bends: 1 },
  ]);
  expect(analyse(piece).melody.lines.map(({ parts }) => parts)).toEqual([[1]]);
});
