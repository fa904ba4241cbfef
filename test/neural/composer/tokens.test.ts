import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.ts";
import { analyse } from "../../../src/music/song.ts";
import { arrange, notesIn } from "../../../src/neural/composer/arrangement.ts";
import {
  arrangeWork,
  excerptsOf,
  splitSongs,
  tokenise,
} from "../../../src/neural/composer/corpus.ts";
import { drawExamples } from "../../../src/neural/composer/examples.ts";
import { tilesOf } from "../../../src/neural/composer/perplexity.ts";
import { PRESETS } from "../../../src/neural/composer/presets.ts";
import { inCommonTime, pieceOf } from "../../../src/neural/composer/score.ts";
import {
  DURATIONS,
  decode,
  END,
  encode,
  nearestDuration,
  PITCH,
  START,
  VOCABULARY,
} from "../../../src/neural/composer/tokens.ts";
import { piece } from "../../support/tunes.ts";
import { madeUpBars, madeUpPiece } from "./support.ts";

const songOf = (music) => analyse(music, { barlines: "file" });
const corpusSong = (music) => arrangeWork()({ id: "song", song: songOf(music) });
const rowsOf = (song) =>
  notesIn(song, 0, Infinity).map((n) => [n.time, n.track, n.pitch, n.duration]);

test("notes come back from their tokens exactly", () => {
  const note = fc.record({
    time: fc.integer({ min: 96, max: 96 + 64 * 12 - 1 }),
    track: fc.nat(2),
    pitch: fc.nat(127),
    duration: fc.constantFrom(...DURATIONS),
  });
  fc.assert(
    fc.property(fc.array(note), (notes) => {
      const tokens = encode(notes, 96);
      expect(tokens.every((token) => token > END && token < VOCABULARY)).toBe(true);
      expect(decode(tokens, 96)).toEqual(notes);
    }),
  );
  expect(VOCABULARY).toBe(3 + 64 + 12 + 3 + 128 + 27);
  expect([0.1, 13.4, 13.6, 500].map(nearestDuration)).toEqual([1, 12, 15, 96]);
});

describe("an arrangement", () => {
  test("comes back from the piece that it makes", () => {
    const bars = madeUpBars(3);
    expect(inCommonTime(arrange(songOf(pieceOf(bars))))).toEqual(bars);
  });

  test("puts the tune of any piece on the first track", () => {
    const song = arrange(
      songOf(
        piece({
          Guitar: "C3+E3+G3:4 C3+F3+A3 C3+E3+G3 D3+G3+B3",
          Voice: "C5 C5 G5 G5 | A5 A5 G5:2 | F5:1 F5 E5 E5 | D5 D5 C5:2",
          drums: "C2 D2 C2 D2",
        }),
      ),
    );
    const rows = rowsOf(song);
    expect(rows).toHaveLength(12 + 14);
    for (const [, track, pitch] of rows) expect(track).toBe(pitch >= 72 ? 0 : 2);
  });

  test("takes a hair-early note into the next bar, and keeps the longer of two alike", () => {
    const MELODY = [
      [0, 1, 60],
      [3.98, 1, 62],
      [4.01, 2, 62],
    ];
    expect(rowsOf(arrange(songOf(piece({ MELODY }))))).toEqual([
      [0, 0, 60, 12],
      [48, 0, 62, 24],
    ]);
  });

  test("keeps odd bars, and ends a bar with the pickup", () => {
    const waltz = piece({ MELODY: "G4 | C5:3 | D5:3 | E5:3" }, { downbeats: [1, 4, 7] });
    const song = arrange(songOf(waltz));
    expect([song.firstBar, ...song.barlines]).toEqual([0, 0, 48, 84, 120, 156]);
    expect(inCommonTime(song).map(([note]) => note.time)).toEqual([36, 0, 0, 0]);
  });
});

describe("excerpts", () => {
  const song = corpusSong(madeUpPiece(1, 20));

  test("are 64 beats long at a stride of 4, and a short song gives one", () => {
    expect(excerptsOf(song, PRESETS.paper).map(({ bar }) => bar)).toEqual([0, 1, 2, 3, 4]);
    const { tokens } = tokenise({ song, bar: 3 }, PRESETS.paper);
    expect([tokens[0], tokens.at(-1), tokens.length]).toEqual([START, END, 2 + 16 * 10 * 5]);
    expect(decode(tokens.slice(1, -1), 3 * 48)).toEqual(notesIn(song, 3 * 48, 19 * 48));
    expect(excerptsOf(corpusSong(madeUpPiece(1, 3)), PRESETS.paper)).toHaveLength(1);
  });

  test("are cut after the last whole note that fits", () => {
    const { tokens, whole } = tokenise({ song, bar: 0 }, { bars: 4, context: 128 });
    expect([tokens.length, whole, tokens.includes(END)]).toEqual([126, false, false]);
  });

  test("tile a song so that each bar is scored once", () => {
    const spans = (context) =>
      tilesOf(song, { bars: 8, context }).map((t) => `${t.bar}-${t.until}`);
    expect(spans(512)).toEqual(["0-8", "8-16", "16-20"]);
    expect(spans(384)).toEqual(["0-7", "7-14", "14-20"]);
  });

  const examples = (mitigation, from = song) =>
    drawExamples(
      [{ song: from, bar: 0 }],
      { ...PRESETS.small, batch: 200, ...mitigation },
      seededRandom(1),
    );

  test("are transposed by −5 to +5, but never off the keyboard", () => {
    const shifts = (from) => {
      const plain = examples({}, from)[0].tokens[4];
      const all = examples({ transpose: true }, from).map(({ tokens }) => tokens[4] - plain);
      return [Math.min(...all), Math.max(...all), plain - PITCH];
    };
    expect(shifts(song).slice(0, 2)).toEqual([-5, 5]);
    expect(
      shifts(
        corpusSong(
          piece({
            MELODY: [
              [0, 1, 125],
              [1, 1, 1],
            ],
          }),
        ),
      ),
    ).toEqual([-1, 2, 125]);
  });

  test("weigh a bar that the song plays seven times by a seventh", () => {
    const ratio = ([{ shares }]) => shares[49] / shares[50];
    expect(ratio(examples({}))).toBe(1);
    expect(ratio(examples({ weightRepeats: true }))).toBeCloseTo(1 / 7);
    const sum = examples({ weightRepeats: true }).reduce(
      (all, { shares }) => shares.reduce((a, b) => a + b, all),
      0,
    );
    expect(sum).toBeCloseTo(1);
  });
});

test("songs are split 8:1:1", () => {
  const numbers = (count) => Array.from({ length: count }, (_, i) => i + 1);
  expect(splitSongs(numbers(20))).toMatchObject({ validation: [5, 15], test: [10, 20] });
  expect(splitSongs(numbers(2))).toEqual({ training: [1], validation: [2], test: [] });
});
