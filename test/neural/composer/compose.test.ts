import { describe, expect, test } from "vitest";
import { seededRandom } from "../../../src/base/random.ts";
import { BAR_DRAWS, composerOf } from "../../../src/neural/composer/compose.ts";
import { inGroups } from "../../../src/neural/composer/corpus.ts";
import { PRESETS } from "../../../src/neural/composer/presets.ts";
import { choose, drawBar } from "../../../src/neural/composer/sampling.ts";
import { trackNotes } from "../../../src/neural/composer/score.ts";
import { DURATIONS, decode, VOCABULARY } from "../../../src/neural/composer/tokens.ts";
import { inTokenOrder, madeUpBars, someWeights } from "./support.ts";

const model = { settings: PRESETS.tiny, weights: someWeights(PRESETS.tiny) };

function compose({ checks, batch = 32, ...sampling }, { count = 1, bars = 6 } = {}) {
  const requests = Array.from({ length: count }, (_, seed) => ({
    prompt: madeUpBars(seed, seed % 4),
    bars,
    seed,
  }));
  return inGroups(requests, batch).flatMap(composerOf(model, sampling, checks));
}

function expectLegal(bar) {
  expect(bar.length).toBeGreaterThan(0);
  bar.forEach((note, i) => {
    expect(note.time >= 0 && note.time < 48 && note.track < 3 && note.pitch < 128).toBe(true);
    expect(DURATIONS).toContain(note.duration);
    if (i) expect(inTokenOrder(bar[i - 1], note)).toBeLessThan(0);
  });
}

/** Runs a drawing on fixed logits, and gives its bar and the sequences that it asked about. */
function drive(earlier, shape, logit) {
  const logits = Float32Array.from({ length: VOCABULARY }, (_, token) => logit(token));
  const drawing = drawBar(earlier, shape, { temperature: 0 }, Math.random);
  const asked = [];
  for (let step = drawing.next(); ; step = drawing.next(logits)) {
    if (step.done) return { bar: step.value, asked };
    asked.push([...step.value]);
  }
}

test("an untrained model still writes only legal bars", () => {
  for (const { bars } of compose({ temperature: 2 }, { count: 12 })) {
    expect(bars).toHaveLength(6);
    bars.forEach(expectLegal);
  }
});

test("a model that never stops loses its oldest bars, and then is stopped", () => {
  const { bar, asked } = drive(madeUpBars(1, 9), PRESETS.small, (token) =>
    token < 3 ? -999 : -token,
  );
  expectLegal(bar);
  expect(bar).toHaveLength(102);
  expect(Math.max(...asked.map((tokens) => tokens.length))).toBeLessThanOrEqual(512);
  // It began on the last three bars, renumbered from the first beat.
  const window = madeUpBars(1, 9)
    .slice(6)
    .flatMap((notes, i) => notes.map((n) => ({ ...n, time: n.time + 48 * i })));
  expect(decode(asked[0].slice(1))).toEqual(window);
});

test("the last possible note ends its bar", () => {
  const { bar } = drive([], PRESETS.small, (token) => (token > 6 && token < 67 ? -1 : token));
  expect(bar).toEqual([{ time: 47, track: 2, pitch: 127, duration: 96 }]);
});

test("pieces do not depend on the batch", () => {
  const pieces = (batch) => compose({ temperature: 1, batch }, { count: 7 });
  expect(pieces(3)).toEqual(pieces(1));
  expect(pieces(32)).toEqual(pieces(1));
});

test("temperature and top-K give the odds that they should", () => {
  const logits = Float32Array.of(0, 9, Math.log(3), -1);
  const expectOdds = (sampling, odds) => {
    const [random, counts] = [seededRandom(1), [0, 0, 0, 0]];
    for (let i = 0; i < 50_000; i++) counts[choose(logits, [0, 2, 3], sampling, random)]++;
    const total = odds.reduce((a, b) => a + b);
    expect(counts.map((count) => count / 50_000)).toEqual(
      odds.map((odd) => expect.closeTo(odd / total, 2)),
    );
  };
  expectOdds({ temperature: 0 }, [0, 0, 1, 0]);
  expectOdds({ temperature: 1 }, [1, 0, 3, 1 / Math.E]);
  expectOdds({ temperature: 1, topK: 2 }, [1, 0, 3, 0]);
  expectOdds({ temperature: 0.5, topK: 2 }, [1, 0, 9, 0]);
});

test("a key that is struck again ends its earlier note", () => {
  const note = { time: 36, track: 0, pitch: 60, duration: 96 };
  expect(trackNotes([[note], [note]], 0).map(([onset, length]) => [onset, length])).toEqual([
    [3, 4],
    [7, 8],
  ]);
});

describe("with checks", () => {
  const never = () => false;
  const [plain] = compose({ temperature: 0 });

  test("nothing changes while nothing copies", () => {
    expect(compose({ temperature: 0, checks: { barCopies: never, phraseCopies: never } })).toEqual([
      plain,
    ]);
  });

  test("a copied bar is redrawn, even when decoding is greedy", () => {
    const barCopies = (bar) => JSON.stringify(bar) === JSON.stringify(plain.bars[0]);
    const [piece] = compose({ temperature: 0, checks: { barCopies, phraseCopies: never } });
    expect(piece.redrawnBars).toBeGreaterThan(0);
    expect(piece.bars.filter(barCopies)).toEqual([]);
    piece.bars.forEach(expectLegal);
  });

  test("a copied phrase is redrawn, and each is checked with the one before", () => {
    const seen = [];
    const phraseCopies = (bars) => seen.push(bars.length) === 2;
    const [piece] = compose(
      { temperature: 1, checks: { barCopies: never, phraseCopies } },
      { bars: 10 },
    );
    expect(seen).toEqual([4, 8, 8, 6]);
    expect(piece.redrawnPhrases).toBe(1);
  });

  test("what always copies is left silent", () => {
    const always = () => true;
    expect(
      compose({ temperature: 1, checks: { barCopies: always, phraseCopies: never } }, { bars: 2 }),
    ).toEqual([{ bars: [[], []], redrawnBars: 2 * BAR_DRAWS, redrawnPhrases: 0 }]);
    const [piece] = compose(
      { temperature: 1, checks: { barCopies: never, phraseCopies: always } },
      { bars: 2 },
    );
    expect(piece.bars).toEqual([[], []]);
  });
});
