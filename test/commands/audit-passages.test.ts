import { describe, expect, test } from "vitest";
import { pick, seededRandom } from "../../src/base/random.ts";
import { audit, auditReport } from "../../src/index.ts";
import { auditText } from "../../src/report/audit.ts";
import { between } from "../support/band.ts";
import { madeUp, moved } from "../support/songs.ts";

const BARS = 24;

/** Eighths drawn from some pitches, with rests. */
function figures(seed, pitches, chord = [0]) {
  const random = seededRandom(seed);
  return Array.from({ length: 8 * BARS }, (_, i) => [i / 2, pick(pitches, random)])
    .filter(() => random() < 0.8)
    .flatMap(([onset, pitch]) => chord.map((above) => [onset, 0.5, pitch + above]));
}

const partsOf = (seed) => ({
  melody: { notes: madeUp(seed, BARS) },
  piano: { notes: figures(seed + 100, [48, 50, 52, 53, 55, 57], [0, 7]) },
  bass: { notes: figures(seed + 200, [28, 31, 33, 35, 36, 38]) },
  drums: { notes: figures(seed + 300, [36, 38, 42, 45, 48, 49]), drums: true },
});
const band = (seed) => ({ name: `song ${seed}`, parts: Object.values(partsOf(seed)) });
const seeds = (from, count) => Array.from({ length: count }, (_, i) => from + i);
const train = seeds(1, 8).map(band);
const human = seeds(21, 6).map(band);
const audited = (pieces, options) => audit(pieces, { train, threads: 1, ...options });

const DISGUISES = {
  verbatim: (notes) => notes,
  "cut mid-bar": (notes) => moved(between(notes, 1.5, 99), { start: -1.5 }),
  "at double note values": (notes) => moved(notes, { stretch: 2 }),
  "slowing down": (notes) => notes.map(([t, ...rest]) => [0.83 * t + t ** 2 / 500, ...rest]),
};

describe.each(["melody", "piano", "bass", "drums"])("the %s alone", (name) => {
  test("is named with its source, however it is disguised, and an honest one is not", async () => {
    const alone = (seed, change, label) => {
      const { notes, drums } = partsOf(seed)[name];
      const some = moved(between(notes, 16, 80), { start: -16, semitones: drums ? 0 : 2 });
      return { name: label, parts: [{ notes: change(some), drums }] };
    };
    const copies = Object.entries(DISGUISES).map(([how, change], i) => alone(i + 1, change, how));
    const honest = seeds(41, 4).map((seed) => alone(seed, DISGUISES.verbatim, `new ${seed}`));
    const result = await audited([...copies, ...honest]);
    expect(
      Object.fromEntries(result.copiedPieces.map(({ work, source }) => [work, source])),
    ).toEqual(Object.fromEntries(copies.map((copy, i) => [copy.name, `song ${i + 1}`])));
    expect(result.copiedPieces.find(({ work }) => work === "verbatim")).toMatchObject({
      // Two thirds of the source are the whole piece.
      level: "strong",
      share: expect.closeTo(1, 1),
      place: { fromBar: 1, toBar: 16 },
      sourcePlace: { fromBar: 5, toBar: 20 },
      semitones: name === "drums" ? 0 : 2,
    });
  });
});

test("thin honest bars are no copying, and are not set against full ones", async () => {
  const thin = seeds(41, 8).map((seed) => ({ notes: madeUp(seed, 16) }));
  const result = await audited(thin, { human });
  expect(result.againstPeople).toMatchObject({ copies: "alike", comparable: false, mean: null });
  expect(auditText(result)).toContain("It cannot be compared with the human set's");
  expect((await audited(seeds(41, 6).map(band), { human })).againstPeople.comparable).toBe(true);
});

test("bars stitched from different works are no passage", async () => {
  const notes = seeds(0, 8).flatMap((bar) => between(madeUp(bar + 1, BARS), 4 * bar, 4 * bar + 4));
  const tunes = seeds(1, 8).map((seed) => ({ notes: madeUp(seed, BARS) }));
  const result = await audited([{ notes }], { train: tunes, barlines: "file" });
  expect([result.sameKey.mean, result.copiedPieces]).toEqual([0, []]);
});

test("a figure that the whole training set has is nobody's", async () => {
  const figure = between(partsOf(99).bass.notes, 0, 16);
  const piece = { notes: [...figure, ...between(partsOf(98).bass.notes, 16, 64)] };
  const holding = (count) =>
    seeds(1, 30).map((seed) => ({
      parts: [
        { notes: madeUp(seed, 8) },
        { notes: seed <= count ? figure : between(partsOf(seed).bass.notes, 0, 16) },
      ],
    }));
  const copied = async (count) =>
    (await audited([piece], { train: holding(count), keys: "same" })).copiedPieces;
  expect(await copied(1)).toMatchObject([{ work: "generated 1", source: "train 1", holders: 1 }]);
  expect(await copied(30)).toEqual([]);
});

test("pieces with nothing after the prompt are counted", async () => {
  const result = await audited([{ notes: madeUp(50, 4) }, { notes: madeUp(51, 8) }], {
    promptBars: 4,
    barlines: "file",
  });
  expect([result.pieces, result.emptyPieces]).toEqual([1, 1]);
  expect(auditText(result)).toContain("1 more piece has nothing after the prompt.");
});

test("the report holds every copied piece, whatever `top` is", async () => {
  const varied = madeUp(3, BARS).map(([t, d, p], i) => [t, d, i % 5 === 2 ? p + 2 : p]);
  const pieces = [
    { name: "varied", notes: varied },
    { name: "drums", parts: [partsOf(2).drums] },
  ];
  const options = { train, top: 0, threads: 1 };
  const [report] = (await auditReport(await audit(pieces, options), pieces, options)).audits;
  expect(report.passages.map(({ work, kind }) => [work, kind]).sort()).toEqual([
    ["drums", "notes"],
    ["varied", "melody"],
  ]);
  for (const {
    together: [ours, theirs],
  } of report.passages) {
    expect(ours.length).toBeGreaterThan(30);
    expect(ours).toEqual(theirs);
  }
});

test.each([
  [{ notes: [[0, 1, 200]] }, "generated 1: [0,1,200] is no onset, duration and MIDI pitch"],
  [{ bytes: "MThd" }, "generated 1: it needs `bytes` in a Uint8Array"],
  [{ name: "song 1", notes: [[0, 1, 60]] }, "song 1: two pieces have this name"],
  [{ name: "a#2", notes: [[0, 1, 60]] }, "ends in #N"],
])("%j is refused", async (piece, message) => {
  await expect(audited([piece])).rejects.toThrow(message);
});
