import { readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { audit, compare, dedupe, dedupeReport } from "../../src/api/index.ts";
import { seededRandom } from "../../src/base/random.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { listsIn } from "../../src/neural/split.ts";
import { reprise } from "../support/cli.ts";
import { bars, borrowing, midi, moved, tune, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { piece, rows } from "../support/tunes.ts";

const bass = (number) => moved(bars(tune(number), 1, 8), { stretch: 2, semitones: -24 });
const medley = (a, b) => [...a, ...moved(b, { later: 4 * Math.ceil((a.at(-1)[0] + 0.1) / 4) })];
const named = ({ groups }) => groups.map((group) => group.map((id) => basename(id)).sort()).sort();
const groupsIn = async (files) =>
  named(await dedupe([tempFolder({ ...tunes("others", 100, 130), ...files })], { threads: 1 }));

test("versions are grouped across keys, speeds, track orders, arrangements and ornaments", async () => {
  const ornamented = tune(1).flatMap(([at, length, pitch], i) =>
    i % 7 === 3 && length >= 1
      ? [
          [at, 0.5, pitch],
          [at + 0.5, length - 0.5, pitch + 2],
        ]
      : [[at, length, pitch]],
  );
  const files = {
    "a-plain.mid": midi(tune(1)),
    "a-slow.mid": midi(moved(tune(1), { stretch: 2, semitones: 3 })),
    "a-band.mid": midi(tune(1), { Bass: bass(50) }),
    "a-reordered.mid": writeMidi(piece({ x: bass(50), y: tune(1) })),
    "a-merged.mid": writeMidi(piece({ Piano: [...bass(50), ...tune(1)] })),
    "a-twice.mid": midi(medley(tune(1), tune(1))),
    "a-ornamented.mid": midi(ornamented),
  };
  expect(await groupsIn(files)).toEqual([Object.keys(files).sort()]);
});

test("a variant that shares few figures is a version, for dedupe and for an audit's human set", async () => {
  const variant = tune(1).map(([at, length, pitch], i) => [at, length, pitch + 2 * (i % 9 === 8)]);
  const folder = tempFolder({
    "a.mid": midi(tune(1)),
    "b.mid": midi(variant),
    "c.mid": midi(tune(2)),
  });
  const [a, b, c] = ["a", "b", "c"].map((name) => join(folder, `${name}.mid`));
  expect((await dedupe([b], { against: [a] })).leaks).toEqual([{ work: b, against: [a] }]);
  const { humanLeaks } = await audit([c], { train: [a], human: [b] });
  expect(humanLeaks).toEqual([{ work: b, source: a }]);
});

test("formats do not matter, and the fullest version is the one to keep", async () => {
  const tuneRows = rows(
    "C4 E4 G4 C5 | B4 A4 G4:2 | F4:1 A4 D4 F4 | E4 D4 C4:2 | G4:1 G4 A4 E4 | F4 D4 C4:2",
  );
  const folder = tempFolder({
    "a.abc": "X:1\nM:4/4\nL:1/4\nK:C\nCEGc|BAG2|FADF|EDC2|GGAE|FDC2|\n",
    "b.mid": midi(moved(tuneRows, { semitones: 2 }), { Bass: "D2:4 A2 G2 D2 A2 D2" }),
  });
  expect((await dedupe([folder])).groups).toEqual([[join(folder, "b.mid"), join(folder, "a.abc")]]);
});

test("a shared passage or a shared bass does not make versions", async () => {
  expect(
    await groupsIn({
      "a.mid": midi(tune(1), { Bass: bass(50) }),
      "b.mid": midi(tune(2), { Bass: bass(50) }),
      "c.mid": midi(borrowing(3, 1)),
    }),
  ).toEqual([]);
});

test.each([16, 48])(
  "a medley joins neither of its songs, when one has 16 bars and the other %i",
  async (length) => {
    const [a, b] = [tune(1), tune(2, length)];
    const versions = (name, notes) =>
      [0, 2].map((semitones) => [`${name}${semitones}.mid`, midi(moved(notes, { semitones }))]);
    const files = Object.fromEntries([
      ...versions("a", a),
      ...versions("b", b),
      ...versions("m", medley(a, b)),
    ]);
    expect(await groupsIn(files)).toEqual([
      ["a0.mid", "a2.mid"],
      ["b0.mid", "b2.mid"],
      ["m0.mid", "m2.mid"],
    ]);
  },
);

/** Sixteenths that wander by step over so many notes of a scale. */
function running(seed, length = 6000, range = 13) {
  const random = seededRandom(seed);
  let step = range >> 1;
  return Array.from({ length }, (_, i) => {
    step += step < 1 || (step < range && random() < 0.5) ? 1 : -1;
    return [i / 4, 0.25, 60 + Math.floor((12 * step + 5) / 7)];
  });
}

test.each([
  [400, 4],
  [600, 13],
  [600, 7],
])("two walks of %i notes over %i steps are not one melody", async (...size) => {
  const root = tempFolder({
    "a.mid": midi(running(1, ...size)),
    "b.mid": midi(running(2, ...size)),
  });
  const level = async (other) => (await compare(join(root, "a.mid"), join(root, other))).level;
  expect(await level("a.mid")).toBe("same");
  expect(["chance", "possible"]).toContain(await level("b.mid"));
});

test("long pieces in even notes are not versions, though each has the other's short figures", async () => {
  const files = {
    "a.mid": midi(running(1)),
    "b.mid": midi(running(2)),
    "a2.mid": midi(moved(running(1), { semitones: 1 })),
  };
  expect(await groupsIn(files)).toEqual([["a.mid", "a2.mid"]]);
});

test("lines that hardly move are not versions of each other", async () => {
  const drone = (number) =>
    tune(number, 40).map(([at, length, pitch]) => [at, length, 57 + 12 * (pitch % 2)]);
  expect(await groupsIn({ "a.mid": midi(drone(1)), "b.mid": midi(drone(2)) })).toEqual([]);
});

test("very many copies of a song are one group, and a few notes are no song", async () => {
  const copies = Object.fromEntries(
    Array.from({ length: 100 }, (_, n) => [`${n}.mid`, midi(tune(1))]),
  );
  const groups = await groupsIn({
    ...copies,
    "x.mid": midi(rows("C4 D4 E4")),
    "y.mid": midi(rows("C4 D4 G4")),
  });
  expect(groups.map(({ length }) => length)).toEqual([100]);
});

test("--against lists only what is in both sets", () => {
  const cwd = tempFolder({
    ...tunes("train", 0, 10),
    ...tunes("test", 10, 14),
    "train/again.mid": midi(tune(1)),
    "test/again.mid": midi(tune(11)),
    "test/leak.mid": midi(moved(tune(5), { semitones: 4 })),
  });
  const run = (...more) => reprise(["dedupe", "test", "--against", "train", ...more], { cwd });
  expect(run("--json").json).toMatchObject({
    groups: [["test/leak.mid", "train/5.mid"]],
    members: [
      { group: 1, work: "test/leak.mid", set: "source" },
      { group: 1, work: "train/5.mid", set: "against" },
    ],
    unchecked: [],
    works: 6,
    leaks: [{ work: "test/leak.mid", against: ["train/5.mid"] }],
  });
  expect(run("--fail-on", "leak")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("1 of 6 works has a version in the other set."),
  });
});

test("--fail-on leak does not pass a set that was not all read, unless that is allowed", () => {
  const cwd = tempFolder({
    ...tunes("train", 0, 2),
    ...tunes("test", 2, 4),
    "train/x.mid": "MThd",
  });
  const run = (...more) => reprise(["dedupe", "test", "--fail-on", "leak", ...more], { cwd });
  expect(run("--against", "train")).toMatchObject({
    status: 2,
    stdout: expect.stringMatching(
      /^None of 2 works .* what could be checked.*\n.*\n +train.x\.mid/,
    ),
  });
  expect(run("--against", "train", "--allow-unchecked", "1").status).toBe(0);
  expect(run().stderr).toContain("--fail-on leak needs --against");
});

test("drum tracks are grouped too", async () => {
  const drums = (seed) =>
    writeMidi(piece({ drums: tune(seed).map(([t, d, p]) => [t, d, p - 24]) }));
  const folder = tempFolder({ "a.mid": drums(1), "b.mid": drums(1), "c.mid": drums(2) });
  const result = await dedupe([folder], { threads: 1 });
  expect(result).toMatchObject({ works: 3, groups: [[`${folder}/a.mid`, `${folder}/b.mid`]] });
  expect((await dedupeReport(result, [folder])).groups[0]).toHaveLength(2);
});

test("a table's split gives each side's rows from 0, and divides no row", async () => {
  const abc = (seed) =>
    `X:1\nL:1/8\nK:C\n${tune(seed)
      .map(([, , pitch]) => "CDEFGABcdefg"[pitch % 12])
      .join("")}|]\n\n`;
  const rows = Array.from({ length: 10 }, (_, row) => abc(row) + abc(row === 9 ? 0 : row + 20));
  const lines = rows.map((each) => JSON.stringify({ abc: each }));
  const cwd = tempFolder({ "set.jsonl": lines.toSpliced(3, 0, "").join("\n") });
  const [table, out] = [join(cwd, "set.jsonl"), join(cwd, "split")];
  const { split } = await dedupe([table], { split: [1, 1], out, threads: 1 });
  const { train, test } = JSON.parse(readFileSync(join(out, "rows.json"), "utf8"));
  expect([train, test]).toEqual(split.map(({ rows }) => rows));
  expect([...train[table], ...test[table]].sort()).toEqual([...rows.keys()]);
  expect(train[table].includes(0)).toBe(train[table].includes(9));
  expect(readFileSync(split[1].file, "utf8")).toContain(`${table}#${test[table][0] + 1}#1\n`);
  expect(listsIn([out])).toHaveLength(3);
});

test("--split keeps each song on one side, in lists that can be read back, and overwrites none", async () => {
  const versions = Array.from({ length: 20 }, (_, n) => [
    `songs/${n}b.mid`,
    midi(moved(tune(n), { semitones: 1 })),
  ]);
  const cwd = tempFolder({ ...tunes("songs", 0, 80), ...Object.fromEntries(versions) });
  const run = (...more) =>
    reprise(["dedupe", "songs", "--split", "8:1:1", "--json", ...more], { cwd });
  const read = () =>
    ["train", "valid", "test"].map((name) =>
      readFileSync(join(cwd, `split/${name}.txt`), "utf8")
        .trim()
        .split("\n"),
    );
  expect(run().json.split.map(({ works }) => works)).toEqual([80, 10, 10]);
  const lists = read();
  expect(new Set(lists.flat()).size).toBe(100);
  const songs = lists.flatMap((list) => [...new Set(list.map((id) => id.match(/\d+/)[0]))]);
  expect(songs).toHaveLength(80);
  expect(reprise(["inspect", "@split/test.txt", "--json"], { cwd }).lines).toHaveLength(10);
  expect(run("--seed", "2")).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/train\.txt exists/),
  });
  expect(read()).toEqual(lists);
  run("--seed", "2", "--overwrite");
  expect(read()).not.toEqual(lists);
});
