import fc from "fast-check";
import { expect, test } from "vitest";
import { ColumnWriter, readTimes } from "../../src/catalogue/columns.ts";
import { lacksPlayedPitches, packSong, unpackSong } from "../../src/catalogue/record.ts";
import { analyse } from "../../src/music/song.ts";
import { loadWorks } from "../../src/sources/works.ts";
import { moved, tune } from "../support/collections.ts";
import { piece } from "../support/tunes.ts";

const time = fc.oneof(
  fc
    .tuple(fc.integer({ min: -500, max: 2e9 }), fc.constantFrom(1, 3, 7, 96, 480, 1000))
    .map(([a, b]) => a / b),
  fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0),
);

test("any columns of times come back exactly", () => {
  fc.assert(
    fc.property(fc.array(fc.array(time)), (columns) => {
      const writer = new ColumnWriter();
      const offsets = columns.map((column) => writer.times(column));
      const read = columns.map(({ length }, i) => [
        ...readTimes(writer.written, offsets[i], new Float64Array(length)),
      ]);
      expect(read).toEqual(columns);
    }),
    { seed: 1 },
  );
});

test("songs of each format come back whole", async () => {
  const band = analyse(
    piece(
      { Voice: tune(1), Bass: moved(tune(2), { semitones: -24, later: 1 / 3 }) },
      {
        syllables: [0, 1.5],
        played: [
          [0, 1.5],
          [0, 4],
        ],
        lyrics: [[{ time: 0, text: "Fü-" }]],
        chords: [{ time: 1, symbol: "Am" }],
        sections: [{ time: 0, name: "A" }],
      },
    ),
  );
  const played = { ...band, grid: { ...band.grid, pulse: Float64Array.of(0, 0.9713, Math.PI) } };
  const songs = [band, played, ...(await loadWorks(["examples"])).map(({ song }) => song)];
  for (const song of songs) expect({ ...unpackSong(packSong(song)) }).toEqual({ ...song });
});

test("a note takes a few bytes, and a line that is a whole part none", () => {
  const song = analyse(piece({ Melody: tune(1, 200) }));
  expect(packSong(song).length / song.melody.lines[0].notes.length).toBeLessThan(6);
});

test("a record with repeats, as format 2 stored it, is known to lack its pitches as played", () => {
  const twice = [
    [0, 4],
    [0, 4],
  ];
  const record = packSong(analyse(piece({ Melody: tune(1) }, { played: twice })));
  const earlier = Buffer.from(record);
  earlier.write("noSuchAs", earlier.indexOf("asPlayed"));
  const plain = packSong(analyse(piece({ Melody: tune(1) })));
  expect([record, earlier, plain].map(lacksPlayedPitches)).toEqual([false, true, false]);
});
