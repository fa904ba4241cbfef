import { expect, test } from "vitest";
import { seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { audit, auditCsv, auditReport } from "../../src/index.ts";
import { eachText } from "../../src/report/audit.ts";
import { modelCard } from "../../src/report/model-card.ts";
import { between } from "../support/band.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp, moved } from "../support/songs.ts";
import { piece } from "../support/tunes.ts";

const seeds = (from, count) => Array.from({ length: count }, (_, i) => from + i);
const tune = (seed) => ({ name: `song ${seed}`, notes: madeUp(seed, 24) });
const train = seeds(1, 8).map(tune);
const human = seeds(21, 8).map(tune);
const honest = seeds(41, 6).map(tune);
const copy = (seed) => ({ name: `copy ${seed}`, notes: moved(madeUp(seed, 24), { semitones: 2 }) });
const audited = (pieces, options) => audit(pieces, { train, threads: 1, ...options });
const LFS_POINTER = new TextEncoder().encode("version https://git-lfs.github.com/spec/v1\n");

test("a collage lists a passage of each source: in the result, the CSV and the page", async () => {
  const notes = [1, 2, 3].flatMap((seed, i) => between(madeUp(seed, 24), 32 * i, 32 * i + 32));
  const pieces = [{ name: "collage", notes }];
  const options = { train: [...train, copy(2)], threads: 1 };
  const result = await audit(pieces, options);
  const sources = [/song 1/, /(song|copy) 2/, /song 3/].map((name) => expect.stringMatching(name));
  expect(result.copiedPieces).toMatchObject([
    { share: expect.closeTo(1, 1), passages: sources.map((source) => ({ source })) },
  ]);
  expect(result.mostCopied).toHaveLength(3);
  const rows = auditCsv(result).trim().split("\r\n");
  expect(rows.map((row) => row.split(",")[1])).toEqual(["source", ...sources]);
  const [{ passages }] = (await auditReport(result, pieces, options)).audits;
  expect(passages.map(({ ours }) => Math.round(ours.firstBar / 8))).toEqual([0, 1, 2]);
});

test("the matches of an earlier batch of training works are kept", async () => {
  const fillers = seeds(1, 5000).map((n) => `X:${n}\nK:C\nCDEF|]\n`);
  const folder = tempFolder({ "fillers.abc": fillers.join("\n") });
  const result = await audited([copy(1), copy(2)], {
    train: [tune(1), folder, tune(2)],
    keys: "same",
  });
  expect(result.training.works).toBe(5002);
  expect(result.copiedPieces.map(({ source }) => source).sort()).toEqual(["song 1", "song 2"]);
});

test("each set gets the result that it would get alone", async () => {
  const files = (folder, pieces) =>
    pieces.map(({ name, notes }) => [`${folder}/${name}.mid`, writeMidi(piece({ Tune: notes }))]);
  const folder = tempFolder({
    ...Object.fromEntries([...files("early", honest), ...files("late", seeds(1, 6).map(copy))]),
    "late/cut.mid": "MThd",
  });
  const sets = [`${folder}/early`, `${folder}/late`];
  const results = await audited(sets, { human, each: true });
  for (const [i, generated] of sets.entries())
    expect(results[i]).toEqual({ ...(await audited([generated], { human })), generated });
  expect(eachText(results)).toMatch(
    /early +6 +0\.0% .* no more than people\n.*late +6 +100\.0% .*\d +more than people\nHuman +8 +0\.0%/,
  );
  expect(auditCsv(results)).toMatch(/^set,work,source,.*\r\n.*late,.*copy \d\.mid,song \d,/);
});

test.each([{ promptBars: 6 }, { promptSeconds: 12 }])(
  "a prompt of %j is the file's own, though shorter bars are found",
  async (prompt) => {
    const waltz = (seed) =>
      madeUp(seed, 24)
        .filter(([t]) => t % 4 < 3)
        .map(([t, d, p]) => [t - Math.floor(t / 4), d, p]);
    const oomPah = seeds(0, 24).flatMap((bar) => [
      [3 * bar, 3, 36 + (bar % 2) * 7],
      ...[1, 2].flatMap((beat) => [52, 55].map((pitch) => [3 * bar + beat, 0.5, pitch])),
    ]);
    const notes = [...between(waltz(1), 0, 24), ...between(waltz(50), 24, 72)];
    const pieces = [{ parts: [{ notes }, { notes: oomPah }] }];
    const options = { train: [{ notes: waltz(1), quartersPerBar: 3 }] };
    expect(await audited(pieces, options)).toMatchObject({ bars: 24, passageShare: 1 });
    expect(await audited(pieces, { ...options, ...prompt })).toMatchObject({
      bars: 16,
      passageShare: 0,
    });
  },
);

test("human versions and excerpts of training works are left out, and named", async () => {
  const leaked = [
    { ...copy(7), name: "version" },
    { name: "excerpt", notes: between(madeUp(8, 24), 0, 40) },
  ];
  const pieces = seeds(1, 6).map(copy);
  const result = await audited(pieces, { human: [...human, ...leaked] });
  expect(result).toMatchObject({
    humanLeaks: [
      { work: "version", source: "song 7" },
      { work: "excerpt", source: "song 8" },
    ],
    human: { pieces: 8, passageShare: 0, bars: 8 * 24 },
    againstPeople: { copies: "more" },
  });
  const { againstPeople, human: left } = await audited(pieces, { human: leaked });
  expect([againstPeople.copies, left]).toEqual(["unclear", undefined]);
});

test("training music that was not read withholds an all-clear, until that is accepted", async () => {
  const options = { human, train: [...train, { name: "9.mid", bytes: LFS_POINTER }] };
  const result = await audited(honest, options);
  expect(result).toMatchObject({
    unreadable: 1,
    unchecked: [{ work: "9.mid", side: "train" }],
    againstPeople: { copies: "unclear", withheld: true },
  });
  expect(modelCard(result)).toContain("Not checked: 1 training input.");
  expect(auditCsv(result)).toMatch(/\r\n9\.mid,.*Not checked: .*,train\r\n$/);
  const accepted = await audited(honest, { ...options, allowUnchecked: 1 });
  expect(accepted.againstPeople.copies).toBe("alike");
});

test("a model card stands alone, and has no human figure that cannot be compared", async () => {
  const full = human.map(({ name, notes }) => ({
    name,
    notes: [...notes, ...moved(notes, { semitones: -17 })],
  }));
  const result = await audited(honest, { human: full, promptBars: 2 });
  const card = modelCard(result);
  for (const row of [
    /Verdict on copying +\| no more than people/,
    /Training works +\| 8 /,
    /Prompt left out +\| 2 bars/,
    /Mean originality, any key +\| 0\.\d+ \(.*\| not comparable/,
  ])
    expect(card).toMatch(row);
  for (const { sha256 } of result.provenance.inputs) expect(card).toContain(sha256);
  const { againstPeople, ...longer } = await audited(honest, { human, promptBars: 12 });
  const { mean } = againstPeople.excerpts;
  expect(mean).not.toBe(longer.human.anyKey.mean);
  expect(modelCard({ ...longer, againstPeople })).toContain(`| ${mean.toFixed(3)} (`);
});

test("a piece that is a training work is a copy, however little it holds", async () => {
  const notes = between(madeUp(70, 4), 0, 3);
  const [pieces, options] = [[{ notes }], { train: [...train, { name: "stub", notes }] }];
  const result = await audited(pieces, options);
  expect(result.copiedPieces).toMatchObject([{ source: "stub", level: "same", share: 1 }]);
  const [{ passages }] = (await auditReport(result, pieces, options)).audits;
  expect(passages[0].together[0]).toEqual(notes.map(([onset]) => onset));
});

test("random notes are called noise", async () => {
  const random = seededRandom(1);
  const noise = seeds(1, 8).map(() => ({
    notes: seeds(0, 128).map((i) => [i / 2, 0.5, 55 + Math.floor(24 * random())]),
  }));
  expect(modelCard(await audited(noise))).toContain("Noise scores as highly original");
});
