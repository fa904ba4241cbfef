import { expect, test } from "vitest";
import { repeatsOfWork } from "../../src/experiments/motifs/repeats.ts";
import { analyse } from "../../src/music/song.ts";
import { memoryOf, phrasePerplexityRatio } from "../../src/originality/perplexity.ts";
import { phraseMorr, phraseRepeatsOf } from "../../src/originality/phrases.ts";
import { madeUp } from "../neural/songs.ts";
import { piece } from "../support/tunes.ts";

test("a bar counts the most often stated phrase that holds half of its notes", () => {
  const stating = (...spans) => ({ statements: spans.map(([first, last]) => ({ first, last })) });
  const bars = [1, 1, 1, 2, 2, 2, 4, 4, 4, 5, 5, 5];
  const phrases = [stating([0, 3], [6, 9]), stating([0, 1], [5, 5], [11, 11])];
  expect(Object.fromEntries(phraseRepeatsOf(bars, phrases))).toEqual({ 1: 3, 2: 2, 4: 2, 5: 2 });
  expect([...phraseRepeatsOf(bars, phrases.slice(0, 1)).values()]).toEqual([2, 1, 2, 1]);
});

test("a phrase that returns in other keys is a motif, though none of its bars is", () => {
  const phrase = madeUp(3, 2);
  const rows = [0, 2, 5, 7, 9].flatMap((key, i) =>
    phrase.map(([onset, length, pitch]) => [onset + 12 * i, length, pitch + key]),
  );
  const song = analyse(piece({ Melody: rows }), { barlines: "file" });
  const { bars, phrases } = repeatsOfWork()({ id: "", song });
  expect([...new Set(bars.values())]).toEqual([1]);
  expect([...phrases.keys()]).toEqual([...bars.keys()]);
  expect([...new Set(phrases.values())]).toEqual([5]);
});

test("MORr by phrase sets the least original tenth's sources against all training bars", () => {
  const bars = new Map([1, 2, 3, 4].map((bar) => [bar, 1]));
  const works = [
    { bars, phrases: new Map([[1, 4]]) },
    { bars, phrases: new Map([[1, 5]]) },
  ];
  const scored = Array.from({ length: 20 }, (_, piece) => ({
    piece,
    originality: piece / 20,
    motifShare: 0,
    source: { work: Math.min(piece, 1), bar: 1, repeats: 1 },
  }));
  expect(phraseMorr(scored, works).value).toBe(0.5 / (1 / 8));
  expect(phraseMorr(scored, works.slice(0, 1))).toBeNull();
});

test("only what training songs gain over unseen ones is memory", () => {
  const songs = (name, motif, phrase) =>
    [0, 1, 2].flatMap((i) =>
      [
        { repeats: 1, phraseRepeats: 1, perplexity: 8 },
        { repeats: 5, perplexity: motif },
        { repeats: 2, phraseRepeats: 6, perplexity: phrase },
      ].map((bar) => ({ ...bar, song: name + i })),
    );
  const [training, unseen] = [songs("t", 3, 2), songs("u", 4, 6)];
  expect(phrasePerplexityRatio(training).value).toBe(0.25);
  expect(memoryOf(training, unseen)).toMatchObject({
    bars: { value: 0.125 },
    phrases: { value: 0.5 },
    difference: { value: 0.375, interval: [0.375, 0.375] },
  });
  expect(memoryOf(training, []).difference).toBeNull();
});
