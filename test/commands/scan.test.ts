// What a scan and a comparison say of what they found.
import { join } from "node:path";
import { expect, test } from "vitest";
import { compare, comparisonReport, index, scan } from "../../src/api/index.ts";
import { abcTitled, HOOK_ABC } from "../support/borrowing.ts";
import { reprise } from "../support/cli.ts";
import { bars, borrowing, midi, moved, tune, tunes } from "../support/collections.ts";
import { EXAMPLES } from "../support/examples.ts";
import { tempFolder } from "../support/folders.ts";

const backed = (seed) =>
  midi(moved(tune(seed, 8), { later: 32, semitones: 12 }), {
    Bass: moved(tune(40), { semitones: -24 }),
  });
const root = tempFolder({
  "book.abc": [HOOK_ABC, "C D E F | G2 E2 | F E D D | C4 |", HOOK_ABC]
    .map((body, i) => abcTitled(`Tune ${i}`, body))
    .join("\n"),
  "new.mid": midi(borrowing(500, 7)),
  ...tunes("set", 0, 20),
  "set/copy of new.mid": midi(moved(borrowing(500, 7), { semitones: 1 })),
  "set/copy of 7.mid": midi(moved(tune(7), { semitones: 2 })),
  "third.mid": midi(borrowing(501, 7)),
  "four bars.mid": midi([...bars(tune(7), 1, 4), ...bars(tune(8), 5, 16)]),
  "backed 1.mid": backed(41),
  "backed 2.mid": backed(42),
  "plain.abc": EXAMPLES["amazing grace, in four"],
  "ornate.abc": EXAMPLES["amazing grace, ornamented"],
});
const at = (path) => join(root, path);
const run = (...args) => reprise(args, { cwd: root });

test("only the query's own tune of a tunebook is left out", async () => {
  await index([at("book.abc")], { to: at("book") });
  for (const source of ["book.abc", "book"]) {
    const [{ hits, searched }] = await scan([at("book.abc#1")], { in: [at(source)] });
    expect([searched, hits]).toMatchObject([2, [{ work: at("book.abc#3"), level: "same" }]]);
  }
});

test("bars in which the melody rests are compared by the other lines", async () => {
  const result = await compare(at("backed 1.mid"), at("backed 2.mid"), { bars: [1, 6] });
  expect(result).toMatchObject({
    level: "strong",
    passages: { 0: { query: { role: "bass", toBar: 6 } } },
  });
  const both = ["--bars", "1-6", "--source-bars", "1-6"];
  expect(
    run("compare", "backed 1.mid", "backed 2.mid", ...both, "--html", "rest.html").status,
  ).toBe(0);
  for (const method of ["reprise", "ukkonen", "jaccard", "siamese"]) {
    const flags = ["--bars", "1-2", "--method", method, "--all", "--html", at("rest.html")];
    expect(
      reprise(["scan", "examples/new-song.mid", "--in", "examples/catalogue", ...flags]).status,
    ).toBe(0);
  }
});

test("a verdict on some bars names them, and says that choosing them flatters it", async () => {
  const { stdout } = run(
    "compare",
    "four bars.mid",
    "set/7.mid",
    "--bars",
    "1-4",
    "--source-bars",
    "1-4",
  );
  expect(stdout).toContain("Same: bars 1–4 of A and bars 1–4 of B have the same melody.");
  expect(stdout).toContain("flatter the odds");
  const options = { bars: [1, 4], sourceBars: [1, 4], sourcePart: "1" };
  const { finding } = await comparisonReport(
    await compare(at("four bars.mid"), at("set/7.mid"), options),
    options,
  );
  expect(finding).toBe(
    "Bars 1–4 of “four bars.mid” and bars 1–4 of part 1 of “7.mid” have the same melody.",
  );
});

test("notes that are the same note for note are said to be", async () => {
  const { passages } = await compare(at("new.mid"), at("set/7.mid"));
  expect(passages[0].exactRun).toBeGreaterThanOrEqual(bars(tune(7), 5, 10).length);
  expect(run("compare", "new.mid", "set/7.mid").stdout).toMatch(
    /notes (in a row )?are the same, note for note/,
  );
});

test("the leading passage has the verdict's chance, and says when it is the whole tune", async () => {
  for (const [a, b] of [
    ["new.mid", "set/7.mid"],
    ["plain.abc", "ornate.abc"],
  ]) {
    const result = await compare(at(a), at(b));
    expect(result.passages[0].chance).toBe(result.expect);
  }
  const loose = await compare(at("plain.abc"), at("ornate.abc"), {
    bars: [0, 7],
    sourceBars: [0, 7],
  });
  expect(loose.passages[0]).toMatchObject({ wholeTune: true, chance: loose.expect });
});

test("copies of the query and of the hit are not other works that have a passage", async () => {
  const othersIn = async (sources) => {
    const [{ hits }] = await scan([at("new.mid")], { in: sources.map(at) });
    return hits.find(({ level }) => level === "strong").passages[0].others;
  };
  expect([await othersIn(["set"]), await othersIn(["set", "third.mid"])]).toEqual([0, 1]);

  const versionsIn = (works) =>
    Object.fromEntries(works.map(({ work, versionOf }) => [work, versionOf]));
  const { priorArt } = await compare(at("new.mid"), at("set/7.mid"), {
    priorArt: [at("set"), at("third.mid")],
  });
  expect(versionsIn(priorArt)).toStrictEqual({
    [at("set/copy of 7.mid")]: "source",
    [at("set/copy of new.mid")]: "query",
    [at("third.mid")]: undefined,
  });

  const [{ hits }] = await scan([at("new.mid")], { in: [at("set"), at("third.mid")] });
  const { alsoIn } = hits.find(({ work }) => work === at("set/7.mid")).passages[0];
  expect(versionsIn(alsoIn)).toStrictEqual(versionsIn(priorArt));
});
