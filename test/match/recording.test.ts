import { expect, test } from "vitest";
import { hear } from "../../src/audio/hear.ts";
import { seededRandom } from "../../src/base/random.ts";
import { inMemory } from "../../src/formats/archive.ts";
import { comparePair } from "../../src/match/compare.ts";
import { methodsOf } from "../../src/match/methods.ts";
import { tuneOf } from "../../src/match/prepare/tune.ts";
import { similarityOf } from "../../src/match/recording/chance.ts";
import { instantiate } from "../../src/match/recording/kernel.ts";
import { listening } from "../../src/match/recording/method.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { analyse } from "../../src/music/song.ts";
import { madeUp, moved, song } from "../support/songs.ts";
import { joined, played, silence, spoken, sung, wav } from "../support/sound.ts";

const heard = async (sound) => analyse(await hear(inMemory(wav(sound))));
const compare = (a, b, free = [], methods = methodsOf()) =>
  comparePair(
    methods,
    { id: "A", song: a },
    { id: "B", song: b },
    free.map((song) => ({ id: "free", song })),
    {},
  );
const bars = (rows, from, to) =>
  moved(
    rows.filter(([onset]) => onset >= 4 * (from - 1) && onset < 4 * to),
    { start: 4 * (1 - from) },
  );

const TUNE = madeUp(1, 24);
const HOOK = bars(TUNE, 9, 14);
const score = song(TUNE);
const hum = await heard(joined(silence(2), sung(HOOK, { pace: 0.4, semitones: -7.3, drift: 0.6 })));
const band = await heard(
  played([...madeUp(2, 4), ...moved(HOOK, { start: 16 })], { pace: 0.55, semitones: 3.2 }),
);

const near = (value, within) => expect.toSatisfy((found) => Math.abs(found - value) <= within);

test("a hum is found in its score: out of tune, drifting and faster", async () => {
  const { level, passages } = await compare(hum, score);
  expect(level).toBe("strong");
  expect(passages).toMatchObject([
    {
      query: { fromSeconds: near(2, 0.2), toSeconds: near(11.6, 0.3), fromBar: null, toBar: null },
      source: { from: 32, to: 56, fromBar: 9, toBar: 14, fromSeconds: 16, toSeconds: 28 },
      semitones: -7,
      tempo: near(1.25, 0.04),
      equalPitches: near(HOOK.length, 2),
    },
  ]);
  expect(passages[0].pairs.map(({ bar }) => bar)).toEqual(passages[0].pairs.map(() => null));
});

test("a score is found in a band's recording, with one score from either side", async () => {
  const [forth, back] = [await compare(score, band), await compare(band, score)];
  expect(forth.level).toBe("strong");
  expect(forth.passages[0]).toMatchObject({
    query: { fromBar: near(9, 1), toBar: 14 },
    source: { fromSeconds: near(8.8, 1.2), toSeconds: near(22, 0.5), fromBar: null },
    semitones: -3,
  });
  expect([back.score, back.passages[0].semitones]).toEqual([forth.score, 3]);
});

test("recordings are found in each other", async () => {
  const [cover, other] = [
    await heard(played(HOOK, { semitones: -2, seed: 4 })),
    await heard(sung(HOOK, { seed: 3 })),
  ];
  for (const [a, b, semitones, from] of [
    [hum, band, -10, 8.8],
    [cover, band, -5, 8.8],
    [other, hum, 7, 2],
  ]) {
    // One synthesiser made them all, so some of their sound is the same too.
    const { level, passages } = await compare(a, b, [], ["heard"]);
    expect(["strong", "same"]).toContain(level);
    expect(passages[0]).toMatchObject({
      semitones,
      source: { fromSeconds: near(from, 1.2), fromBar: null },
    });
  }
});

test("unrelated tunes are as rare as their chance says", () => {
  const query = listening.prepare(hum);
  const chances = Array.from(
    { length: 100 },
    (_, i) => listening.score(query, listening.prepare(song(madeUp(10 + i, 16)))).chance,
  );
  expect(Math.min(...chances)).toBeGreaterThan(1e-4);
  expect(chances.filter((chance) => chance <= 0.1).length).toBeLessThan(20);
  expect(chances.sort((a, b) => a - b)[50]).toBeGreaterThan(0.2);
});

test("a long recording makes a short tune no likelier, and a long tune likelier", () => {
  const chanceOf = (seconds, quarters) => {
    const listener = { recording: { seconds }, baseline: { usual: 12, high: 15 } };
    const melody = { tune: tuneOf(song(madeUp(1, quarters / 4))) };
    return similarityOf("mix", [{ listener, melody }], [80]).chance;
  };
  expect(chanceOf(240, 80)).toBe(chanceOf(40, 80));
  expect(500 * chanceOf(240, 80)).toBeLessThan(STRONG);
  expect(chanceOf(240, 480)).toBeGreaterThan(100 * chanceOf(40, 480));
});

test("a whole tune is the same however often it is sung, and its repeats are named", async () => {
  const twice = await heard(joined(sung(HOOK), silence(1), sung(HOOK, { seed: 2 })));
  const { level, passages } = await compare(twice, song(HOOK));
  expect(level).toBe("same");
  expect(passages).toHaveLength(1);
  const starts = [passages[0].query, ...passages[0].query.repeats].map(({ from }) =>
    Math.round(from),
  );
  expect(starts.sort()).toEqual([0, 13]);
});

test("a passage too long to trace at once is followed from end to end", async () => {
  const { level, passages } = await compare(await heard(sung(TUNE, { pace: 0.35 })), score);
  expect(TUNE.length).toBeGreaterThan(100);
  expect([level, passages.length]).toEqual(["same", 1]);
  expect(passages[0].pairs.map(({ source }) => source)).toEqual(TUNE);
});

test("what is free to use does not count, in a score or in a recording", async () => {
  for (const [a, b, free, where] of [
    [hum, score, song(HOOK), { fromSeconds: near(2, 0.2), fromBar: null }],
    [score, band, hum, { fromBar: 9, toBar: 14 }],
  ]) {
    const { level, ignored } = await compare(a, b, [free]);
    expect(level).not.toMatch(/strong|same/);
    expect(ignored).toMatchObject([where]);
  }
});

test("speech before a record or a hum does not hide it", async () => {
  const talk = spoken(40);
  for (const [music, texture] of [
    [played(HOOK), "mix"],
    [sung(HOOK), "voice"],
  ]) {
    const both = await heard(joined(talk, music));
    const { level, passages } = await compare(both, score);
    expect([both.piece.recording.texture, level]).toEqual([texture, "strong"]);
    expect(passages[0].query).toMatchObject({ fromSeconds: near(40, 1.5), toSeconds: near(52, 1) });
  }
});

test("two takes at one pitch are at one pitch, even a quarter tone out of tune", async () => {
  for (const take of [sung, played]) {
    const [a, b] = [
      await heard(take(HOOK, { semitones: 0.42 })),
      await heard(take(HOOK, { semitones: 0.62, pace: 0.6, seed: 2 })),
    ];
    expect(listening.explain(a, b).passages[0].semitones).toBe(0);
  }
});

test("speech has no melody, and is like nothing but its own sound", async () => {
  const speech = await heard(spoken(4));
  expect((await compare(speech, speech)).level).toBe("same");
  expect(listening.explain(speech, speech).passages).toEqual([]);
  for (const other of [score, hum]) {
    expect(await compare(speech, other)).toMatchObject({
      level: other === hum ? "chance" : null,
      expect: 1,
      passages: [],
      tuneless: expect.arrayContaining(["A"]),
    });
  }
});

test("the sweep's kernel gives what the plain recurrence does", () => {
  const random = seededRandom(1);
  const [frames, steps, slope] = [37, 50, 3];
  const kernel = instantiate();
  kernel.memory.grow(1);
  const memory = new Int8Array(kernel.memory.buffer);
  const gains = memory.subarray(0, 13 * frames * 16);
  gains.set(gains.map(() => 34 * random() - 16));
  const rows = memory.subarray(10_000, 10_000 + steps);
  rows.set(rows.map(() => 13 * random()));
  const best = kernel.sweep(0, frames, 10_000, steps, slope, 20_000, 30_000);

  const clamp = (score) => Math.max(0, Math.min(score, 255));
  const plain = Array.from({ length: 16 }, (_, key) => {
    const scores = [];
    const at = (step, frame) => scores[step]?.[frame] ?? 0;
    for (const [step, row] of rows.entries()) {
      const gain = (frame) => gains[(row * frames + frame) * 16 + key];
      scores[step] = Array.from({ length: frames }, (_, frame) => {
        const slanted =
          frame &&
          Math.max(clamp(at(step - 1, frame - 2) + gain(frame - 1)), at(step - 2, frame - 1));
        return clamp(Math.max(at(step - 1, frame - 1), clamp(slanted - slope)) + gain(frame));
      });
    }
    return scores.map((column) => Math.max(...column));
  });
  expect(Array.from(memory.subarray(30_000, 30_000 + 16 * steps), (score) => score + 128)).toEqual(
    Array.from({ length: 16 * steps }, (_, i) => plain[i % 16][i >> 4]),
  );
  expect(best).toBe(Math.max(...plain.flat()));
});

test("the exact alignment's kernel gives what the plain recurrence does", () => {
  const random = seededRandom(2);
  const [frames, tempos, change, weight, bonus, entry, flatten, sharpen] = [
    24, 3, 0.3, 0.8, 0.1, 0.6, 0.2, 0.4,
  ];
  const kernel = instantiate();
  kernel.memory.grow(1);
  const floats = new Float32Array(kernel.memory.buffer, 0, 3000);
  floats.set(floats.map(random));
  const [lengths, costs, sums, onsets, scratch, before, after] = [
    0, 100, 200, 300, 400, 1000, 2000,
  ];
  floats.fill(-1e9, scratch - 10, scratch);
  const integers = new Uint32Array(floats.buffer);
  const lengthOf = (tempo, choice) => 1 + tempo + choice;
  for (let i = 0; i < 5 * tempos; i++)
    integers[11 * Math.floor(i / 5) + 1 + (i % 5)] = 4 * lengthOf(Math.floor(i / 5), i % 5);
  kernel.configure(frames, tempos, 44, change, 4 * costs, 4 * scratch);
  const best = kernel.advance(
    4 * before,
    4 * after,
    4 * sums,
    4 * onsets,
    4 * lengths,
    weight,
    bonus,
    entry,
    flatten,
    sharpen,
  );

  const earlier = (key, tempo, frame) =>
    floats[before + (key * (tempos + 2) + tempo) * frames + frame];
  const plain = (tempo, to) =>
    Math.max(
      ...[0, 1, 2, 3, 4].map((choice) => {
        const from = to - lengthOf(tempo, choice);
        const reached = Math.max(
          entry - floats[costs + tempo],
          earlier(0, tempo, from),
          Math.max(earlier(0, tempo - 1, from), earlier(0, tempo + 1, from)) - change,
          earlier(1, tempo, from) - flatten,
          earlier(-1, tempo, from) - sharpen,
        );
        const earned =
          floats[onsets + from] + floats[11 * tempo] * (floats[sums + to] - floats[sums + from]);
        return from < 0
          ? -Infinity
          : reached + weight * earned + bonus - floats[11 * tempo + 6 + choice];
      }),
    );
  const expected = Array.from({ length: tempos * frames }, (_, i) =>
    plain(Math.floor(i / frames), i % frames),
  );
  for (const [i, score] of expected.entries())
    expect(Math.max(floats[after + i], -99)).toBeCloseTo(Math.max(score, -99), 4);
  expect(best).toBeCloseTo(Math.max(...expected), 4);
});
