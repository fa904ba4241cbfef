import { expect, test } from "vitest";
import { findingPeaks } from "../../src/audio/peaks.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { packSong, unpackSong } from "../../src/catalogue/record.ts";
import { votesOf } from "../../src/catalogue/sound-votes.ts";
import { comparePair } from "../../src/match/compare.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { Sound } from "../../src/match/sound/sound.ts";
import { DENSITY, emptyPeaks, keptOf, LOWEST_HERTZ, peaksWhere } from "../../src/music/peaks.ts";
import { analyse } from "../../src/music/song.ts";
import { CollectionBuilder, indexWork } from "../../src/search/in-memory.ts";
import { searchCollection } from "../../src/search/search.ts";
import { searchShards } from "../../src/search/shards.ts";
import { moved } from "../../web/music/moved.ts";
import { clatter, cutOf, faster, joined, looped, mixed, noise, silence } from "../support/sound.ts";

const RATE = 22_050;

function peaksOf(samples) {
  const sink = findingPeaks(RATE);
  sink.push(samples);
  sink.end();
  return sink.peaks();
}

const NONE = new Uint8Array(0);
const songOf = (peaks, seconds) =>
  analyse({
    ...{ format: "audio", title: "", parts: [], meters: [], syllables: [], repairs: [] },
    tempos: [{ time: 0, quartersPerMinute: 60 }],
    recording: {
      container: "WAV",
      seconds,
      texture: "unpitched",
      tuning: 0,
      cents: new Uint16Array(0),
      attacks: NONE,
      map: NONE,
      peaks,
    },
  });
const heard = (samples) => songOf(peaksOf(samples), samples.length / RATE);
const compare = (a, b, options = {}, free = []) =>
  comparePair(methodsOf(), { id: "A", song: a }, { id: "B", song: b }, free, options);
const near = (value, within) => expect.toSatisfy((found) => Math.abs(found - value) <= within);

const sound = clatter(10, 1);
const source = heard(sound);
const loop = heard(mixed(clatter(14, 2), looped(faster(cutOf(sound, 4, 7), 0.9), 3), 2));

test("a peak lies at the time and the pitch of a struck tone, and silence has none", () => {
  const tone = silence(2).map(
    (_, i) => Math.exp(-(((i / RATE - 1) / 0.03) ** 2)) * Math.sin((2 * Math.PI * 1000 * i) / RATE),
  );
  const { times, pitches, ranks } = peaksOf(tone);
  const strongest = ranks.indexOf(0);
  expect([times[strongest], pitches[strongest]]).toEqual([
    near(1, 0.04),
    near(12 * Math.log2(1000 / LOWEST_HERTZ), 0.05),
  ]);
  expect(peaksOf(silence(2)).times).toHaveLength(0);
});

test("a record keeps the strongest peaks exactly, across a long silence too", () => {
  const song = heard(joined(cutOf(sound, 0, 2), silence(7), cutOf(sound, 2, 4)));
  expect(unpackSong(packSong(song)).piece.recording.peaks).toEqual(
    keptOf(song.piece.recording.peaks),
  );
});

test.each([
  [0, 1],
  [12 * Math.log2(1.2), 1.2],
  [-2.5, 1],
  [0, 0.88],
  [2, 1.05],
])(
  "a copy %d semitones up and %d times as fast is the same, and says so",
  async (semitones, tempo) => {
    // The page moves a source in this way to play it beside the query.
    const { rate, channels } = moved({ rate: RATE, channels: [sound] }, semitones, 1 / tempo);
    const { level, passages } = await compare(heard(faster(channels[0], rate / RATE)), source);
    expect(level).toBe("same");
    expect(passages[0]).toMatchObject({
      kind: "sound",
      semitones: near(semitones, 0.05),
      tempo: near(tempo, 0.005),
    });
  },
);

test("a sample under other music has its times in both, and each repeat", async () => {
  const { level, passages, share } = await compare(loop, source);
  const [{ query, source: place, semitones }] = passages;
  expect([level, passages.length, semitones]).toEqual(["strong", 1, near(-1.82, 0.05)]);
  expect(place).toMatchObject({
    fromSeconds: near(4, 0.3),
    toSeconds: near(7, 0.3),
    fromBar: null,
  });
  const starts = [query, ...query.repeats].map(({ from }) => from).sort((a, b) => a - b);
  expect(starts).toEqual([2, 5.33, 8.67].map((time) => near(time, 0.3)));
  expect(share).toEqual({ query: near(10 / 14, 0.08), source: near(0.3, 0.05) });
});

test("a stretch that is left out, or free to use, does not count", async () => {
  const licensed = [{ id: "free", song: heard(cutOf(sound, 4, 7)) }];
  expect((await compare(loop, source, { sourceTime: [3, 8] })).level).toBe("strong");
  expect((await compare(loop, source, { sourceTime: [0, 3.5] })).level).toBe("chance");
  expect((await compare(loop, source, {}, licensed)).level).toBe("chance");
});

test("two noises, hums or rows of beeps share no sound", async () => {
  const wave = (at) => silence(10).map((_, i) => at(i / RATE));
  const hiss = noise(20);
  const plain = [
    () => 0,
    (time) => 0.2 * Math.sin(2 * Math.PI * 440 * time),
    (time) => 0.2 * Math.sin(2 * Math.PI * 880 * time) * +(time % 1 < 0.2),
  ];
  for (const at of plain) {
    const [a, b] = [0, 10].map((from) =>
      heard(
        mixed(
          wave((time) => at(time + from / 7)),
          cutOf(hiss, from, from + 10).map((x) => x / 50),
        ),
      ),
    );
    expect((await compare(a, b)).level).not.toMatch(/strong|same/);
  }
});

test("the index finds what an exhaustive search does, and names a work without peaks", async () => {
  const songs = [
    source,
    songOf(undefined, 10),
    ...Array.from({ length: 70 }, (_, i) => heard(clatter(2, 10 + i))),
  ];
  const builder = new CollectionBuilder();
  for (const [i, song] of songs.entries())
    builder.add(indexWork()({ id: `${i}`, file: `${i}`, song }));
  const [collection, skipped] = [builder.build(), new Set()];
  async function matches(exhaustive) {
    const shard = (search) =>
      searchCollection(collection, search, { threads: 1, onSkip: ({ work }) => skipped.add(work) });
    const search = {
      methods: methodsOf(),
      queries: [loop],
      top: 5,
      mostExpect: STRONG,
      exhaustive,
    };
    return (await searchShards([shard], search)).results[0].matches.map(({ work, expect }) => [
      work.id,
      expect,
    ]);
  }
  expect(await matches(false)).toEqual([["0", 72 * (await compare(loop, source)).expect]]);
  expect(await matches(true)).toEqual(await matches(false));
  expect([...skipped]).toEqual(["1"]);
});

/** Peaks on the notes of a scale and on a grid of sixteenths, where a few shapes of triples fill every work. */
function tonalPeaks(seconds, seed) {
  const random = seededRandom(seed);
  const peaks = emptyPeaks(seconds * DENSITY.heard, DENSITY.heard);
  for (let i = 0; i < peaks.times.length; i++) {
    peaks.times[i] = Math.floor((8 * i) / DENSITY.heard) / 8;
    peaks.pitches[i] = 12 * pick([1, 2, 3], random) + pick([0, 2, 4, 5, 7, 9, 11], random) + 0.1;
    peaks.ranks[i] = random() * DENSITY.heard;
  }
  return peaks;
}

test("a clip of tonal music votes clearly for its source, though every work has its shapes", () => {
  const works = Array.from({ length: 30 }, (_, seed) => tonalPeaks(40, seed + 1));
  const builder = new CollectionBuilder();
  for (const [i, peaks] of works.entries())
    builder.add(indexWork()({ id: `${i}`, file: `${i}`, song: songOf(peaks, 40) }));
  const [segment] = builder.build().segments;
  for (const [work, peaks] of works.slice(0, 6).entries()) {
    const clip = peaksWhere(peaks, (i) => peaks.times[i] < 8);
    const votes = votesOf(new Sound(clip).table, segment);
    const rival = Math.max(...votes.filter((_, other) => other !== work));
    expect(votes[work] / rival).toBeGreaterThan(4);
  }
});
