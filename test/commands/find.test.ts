import { join } from "node:path";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { find, findCsv, findReport, index } from "../../src/index.ts";
import { intervalFinder } from "../../src/search/figure.ts";
import { reprise } from "../support/cli.ts";
import { midi, moved, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

const FATE = "r:0.5 G4 G4 G4 Eb4:2";
const after = (number, text, change) => [
  ...tune(number, 8),
  ...rows(text, { start: 32, ...change }),
];
const abc = (body, head = "") => `X:1\n${head}M:4/4\nL:1/4\nK:C\n${body}\n`;
const cwd = tempFolder({
  "songs/higher.mid": midi(after(1, FATE, { semitones: 5 })),
  "songs/higher-again.mid": midi(moved(after(1, FATE, { semitones: 5 }), { semitones: -2 })),
  "songs/slow.mid": midi(after(2, FATE, { stretch: 2 })),
  "songs/even.abc": abc('"C"CDEF|"G7"GGG_E|"Am"ABcd|"F"c4|'),
  "songs/bass.mid": midi(tune(3, 9), {
    Bass: rows(`C2:1 G2 E2 A2 | D2 A2 F2 B2 | ${FATE.replaceAll("4", "2")}`),
  }),
  "songs/near.abc": abc('"D"GGGE|"A"GG_EE|"Bm"C4|"Em"D4|'),
  "songs/chart.abc": abc('"Eb"z4|"Bb"z4|"Cm7"z4|"Ab"z4|'),
  "years.csv": "file,year\nslow.mid,1808\nhigher.mid,1976\neven.abc,1950\n",
  "pattern.abc": abc("cdef|z/G/G/G/_E2|"),
  ...tunes("others", 10, 20),
});
const [songs, saved] = [join(cwd, "songs"), join(cwd, "saved")];
beforeAll(() => index([songs], { to: saved, metadata: join(cwd, "years.csv"), threads: 1 }));
const names = ({ hits }) => hits.map(({ work }) => work.split(/[\\/]/).at(-1));
const found = (pattern, options) => find(pattern, { in: [saved], threads: 1, ...options });

test("every work with the intervals is listed, the earliest first, and versions count once", async () => {
  const result = await found("GGG_E2");
  expect(names(result)).toEqual([
    "slow.mid",
    "even.abc",
    "higher.mid",
    "bass.mid",
    "higher-again.mid",
  ]);
  expect(result).toMatchObject({ searched: 6, songs: 4 });
  expect(result.hits[2]).toMatchObject({
    fromBar: 9,
    toBar: 9,
    semitones: -5,
    fromSeconds: 16.25,
    song: result.hits[4].song,
  });
  expect(result.hits[3]).toMatchObject({ role: "bass", fromBar: 3, semitones: 24 });
  expect(names(await found("GGG_E2", { in: [songs] })).sort()).toEqual(names(result).sort());
  expect(findCsv(result).split("\r\n")).toHaveLength(7);
  expect((await findReport(result, { in: [saved] })).hits.map(({ versions }) => versions)).toEqual([
    0, 0, 1, 0,
  ]);
});

test("the rhythm may be at any speed, and only the last note's length is free", async () => {
  expect(names(await found("GGG_E", { rhythm: true }))).toHaveLength(5);
  expect(names(await found("GGG2_E", { rhythm: true }))).toEqual([]);
  expect(names(await found("C2D2E2F2G", { rhythm: true }))).toContain("even.abc");
  expect(names(await found("C3DE2F2G", { rhythm: true }))).not.toContain("even.abc");
});

test("--before, and a pattern from some bars of a file", () => {
  const { json, stderr } = reprise(
    ["find", "pattern.abc", "--bars", "2-2", "--in", "saved", "--before", "1960", "--json"],
    { cwd },
  );
  expect(names(json)).toEqual(["slow.mid", "even.abc"]);
  expect(stderr).toContain("without a year were not searched: 3");
  expect(reprise(["find", "GGG_E2 FFFD2", "--in", "others"], { cwd }).stdout).toMatch(
    /^None of 10 works searched/,
  );
});

test("chords are found in any key, in charts too", async () => {
  const result = await found("D A Bm G", { in: [songs], chords: true });
  expect(result.hits.filter(({ chordsEstimated }) => !chordsEstimated)).toMatchObject([
    { work: join(songs, "chart.abc"), semitones: -1, fromBar: 1, toBar: 4 },
    { work: join(songs, "even.abc"), semitones: 2 },
  ]);
});

test.each([
  ["GG", {}, "has 2 of the 3 notes"],
  ["[CE]DEF", {}, "one note at a time"],
  ["song title?", {}, "neither a file nor ABC notes"],
  ["missing.mid", {}, "missing.mid"],
  ["GGG_E", { bars: [1, 2] }, "choose from a file"],
  ["C G Verse", { chords: true }, '"Verse" is no chord symbol'],
  [join(cwd, "pattern.abc"), { isText: true }, "neither a file nor ABC notes"],
])("%s is refused", async (pattern, options, message) => {
  await expect(found(pattern, options)).rejects.toThrow(message);
});

test("the search for intervals misses no place", () => {
  const pitches = (minLength, maxLength) =>
    fc.array(fc.integer({ min: 60, max: 62 }), { minLength, maxLength });
  fc.assert(
    fc.property(pitches(4, 6), pitches(0, 200), (figure, line) => {
      const next = intervalFinder(figure);
      const places = [];
      for (let at = next(Uint8Array.from(line)); at >= 0; at = next(Uint8Array.from(line), at + 1))
        places.push(at);
      expect(places).toEqual(
        [...line.keys()].filter((at) =>
          figure.every((pitch, k) => line[at + k] - line[at] === pitch - figure[0]),
        ),
      );
    }),
    { seed: 1 },
  );
});
