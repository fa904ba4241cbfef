// What a comparison says of its passages is true of the whole songs.
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, comparisonCsv, comparisonReport, scan } from "../../src/index.ts";
import { comparisonText } from "../../src/report/compare.ts";
import { plain } from "../../src/report/paint.ts";
import { commonness } from "../../src/report/prior-art.ts";
import { sketch } from "../../src/report/sketch.ts";
import { agreement, recurrence } from "../../src/report/words.ts";
import { BRIDGE, HOOK, midi, VARIED } from "../support/borrowing.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp } from "../support/songs.ts";
import { rows } from "../support/tunes.ts";

const HALF_OF_HOOK = HOOK.split("|").slice(0, 3).join("|");
const RIFF = "F#4:0.5 F#4 A4 A4 B4 B4 C#5:1";
const riffs = (...answers) => midi({ Voice: answers.map((bar) => `${RIFF} ${bar}`).join(" ") });
const cwd = tempFolder({
  "thrice.mid": midi({ Voice: [HOOK, "r:8", HOOK, "r:8", BRIDGE, "r:8", HOOK].join(" ") }),
  "twice.mid": midi({
    Voice: [
      ...madeUp(1, 8),
      ...rows(HOOK, { start: 32 }),
      ...madeUp(5, 4, 56),
      ...rows(HOOK, { start: 72 }),
    ],
  }),
  "hook.mid": midi({ Voice: [...rows(HOOK), ...madeUp(2, 16, 32)] }),
  "varied.mid": midi({ Voice: [...rows(VARIED), ...madeUp(3, 16, 32)] }),
  "and a half.mid": midi({
    Voice: [...rows(HOOK), ...madeUp(4, 8, 32), ...rows(HALF_OF_HOOK, { start: 72 })],
  }),
  "riff a.mid": riffs(...Array(3).fill("A4:0.5 B4 C#5 B4 A4:1 B4")),
  "riff b.mid": riffs(...Array(3).fill("F#4:0.5 F#4 F#4 F#4 C#4:1 C#4")),
});
const at = (name) => join(cwd, name);
const compared = (a, b, options) => compare(at(a), at(b), { threads: 1, ...options });
const counts = ({ query, source }) => [query.repeats.length + 1, source.repeats.length + 1];

test("repeats and shares are the same when a comparison is narrowed or swapped, in every form", async () => {
  const whole = await compared("thrice.mid", "twice.mid");
  const options = { bars: [9, 14], sourceBars: [9, 14] };
  const narrowed = await compared("thrice.mid", "twice.mid", options);
  const swapped = await compared("twice.mid", "thrice.mid");
  expect([whole, narrowed, swapped].map(({ passages }) => counts(passages[0]))).toEqual([
    [3, 2],
    [3, 2],
    [2, 3],
  ]);
  expect(narrowed.share).toEqual(whole.share);
  expect(swapped.share).toEqual({ query: whole.share.source, source: whole.share.query });

  const said = "A has the passage 3 times (also bars 1–6, bars 25–30); B has it 2 times";
  expect(comparisonText(narrowed)).toContain(said);
  expect(recurrence((await comparisonReport(narrowed, options)).source.passages[0])[0]).toContain(
    said,
  );
  const [head, row] = comparisonCsv(narrowed)
    .split("\r\n")
    .map((line) => line.split(","));
  expect(row[head.indexOf("queryTimes")]).toBe("3");
});

test("a passage's repeats count where they lie within another passage", async () => {
  const { passages } = await compared("and a half.mid", "hook.mid");
  expect(passages.map((passage) => [passage.query.fromBar, ...counts(passage)])).toEqual([
    [1, 1, 1],
    [19, 2, 1],
  ]);
  expect(recurrence(passages[0])).toEqual(["Each song has the passage once."]);
});

test("tunes that are aligned from end to end share only the notes that agree", async () => {
  const result = await compared("riff a.mid", "riff b.mid", { bars: [1, 6], sourceBars: [1, 6] });
  const [passage] = result.passages;
  expect(passage).toMatchObject({ wholeTune: true, equalPitches: 21 });
  expect(result.share.query).toBeCloseTo(21 / 39);
  expect(agreement(passage)).toContain("7 notes in a row are the same: one phrase, which agrees 3");
});

test("two hits with the same bars name each other", async () => {
  const sources = [at("hook.mid"), at("varied.mid")];
  const [{ hits }] = await scan([at("twice.mid")], { in: sources, threads: 1 });
  expect(hits.map(({ passages }) => commonness(passages[0])[0])).toEqual([
    "It is matched about as closely in “varied.mid”.",
    "It is matched about as closely in “hook.mid”.",
  ]);
});

test("a sketch gives equal notes one name, whatever the tunings of two recordings", async () => {
  const [passage] = (await compared("hook.mid", "twice.mid")).passages;
  const [, a, , b] = sketch({ ...passage, semitones: 1 }, plain);
  expect(b.slice(3)).toBe(a.slice(3));
});
