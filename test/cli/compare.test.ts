import { resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { compare } from "../../src/api/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { madeUp, moved } from "../support/songs.ts";
import { piece } from "../support/tunes.ts";

const midi = (parts) => writeMidi(piece(Array.isArray(parts) ? { Melody: parts } : parts));
const hook = madeUp(1, 8);
const old = [...madeUp(2, 8), ...moved(hook, { start: 32 }), ...madeUp(3, 8, 64)];
const cwd = tempFolder({
  "old.mid": midi(old),
  "new.mid": midi([
    ...madeUp(4, 4),
    ...moved(hook, { start: 16, semitones: 3 }),
    ...madeUp(5, 8, 48),
  ]),
  "other.mid": midi(madeUp(6, 16)),
  "free/hook.mid": midi(hook),
  "prompt.mid": midi(madeUp(4, 1)),
  "duet.mid": midi({
    Melody: moved(madeUp(7, 8), { semitones: 12 }),
    Cello: moved(hook, { semitones: -12 }),
  }),
  "drums.mid": midi({ drums: hook }),
  "notes.txt": "not music",
});
const run = (...args) => reprise(["compare", ...args, "--barlines", "file"], { cwd });

test("says what matched, where, and how unlikely that is", () => {
  const { status, stdout } = run("new.mid", "old.mid");
  expect(status).toBe(0);
  expect(stdout).toMatch(/Strong/);
  expect(stdout).toMatch(
    /bars [45]–1[23] of A \(0:0\d–0:2\d\) ↔ bars [89]–1[67] of B \(0:1\d–0:3\d\), 3 semitones higher/,
  );
  expect(stdout).toMatch(/1 in /);
});

test("--json prints what the library returns", async () => {
  const paths = [`${cwd}/new.mid`, `${cwd}/old.mid`];
  expect(run(...paths, "--json").json).toEqual(await compare(...paths, { barlines: "file" }));
});

test("--fail-on sets the exit status", () => {
  expect(run("new.mid", "old.mid", "--fail-on", "strong").status).toBe(1);
  expect(run("new.mid", "old.mid", "--fail-on", "same").status).toBe(0);
  expect(run("other.mid", "old.mid", "--fail-on", "possible").status).toBe(0);
});

test("two ranges of bars are aligned even at chance, and one range narrows the query", () => {
  expect(run("new.mid", "old.mid", "--bars", "16-20", "--json").json).toMatchObject({
    level: "chance",
    passages: [],
  });
  const [{ query, source }] = run(
    "new.mid",
    "old.mid",
    "--bars",
    "14-15",
    "--source-bars",
    "1-2",
    "--json",
  ).json.passages;
  expect([14, 15]).toEqual(expect.arrayContaining([query.fromBar, query.toBar]));
  expect([1, 2]).toEqual(expect.arrayContaining([source.fromBar, source.toBar]));
});

test("--part and --source-part choose the line", () => {
  expect(run("duet.mid", "old.mid", "--part", "cello", "--json").json.level).toBe("strong");
  expect(run("duet.mid", "old.mid", "--part", "1", "--json").json.level).not.toBe("strong");
  expect(run("old.mid", "duet.mid", "--source-part", "1", "--json").json.level).not.toBe("strong");
});

describe("--ignore", () => {
  test("a whole tune that is free leaves no trace in the level", () => {
    const air = resolve("examples/catalogue/londonderry-air.abc");
    const { expect: chance } = run(
      resolve("examples/new-song.mid"),
      air,
      "--ignore",
      air,
      "--json",
    ).json;
    expect(chance).toBeGreaterThan(0.1);
  });

  test("discounts a free tune, and still shows it, marked", () => {
    const { level, passages, ignored } = run(
      "new.mid",
      "old.mid",
      "--ignore",
      "free",
      "--json",
    ).json;
    expect(level).toBe("chance");
    expect(passages[0]).toMatchObject({ ignored: true, semitones: 3 });
    expect(ignored).toMatchObject([{ work: "free/hook.mid", fromBar: 5, toBar: 12 }]);
  });

  test("finds a prompt of one bar, and leaves the rest of the song to count", () => {
    const { level, passages, ignored } = run(
      "new.mid",
      "old.mid",
      "--ignore",
      "prompt.mid",
      "--json",
    ).json;
    expect(ignored[0]).toMatchObject({ fromBar: 1, toBar: 1 });
    expect([level, passages[0].ignored]).toEqual(["strong", false]);
  });
});

test.each(["edit", "ukkonen", "sum-common", "tversky", "jaccard"])(
  "--method %s scores a song 1 against itself",
  (method) => {
    const { json } = run("old.mid", "old.mid", "--method", method, "--json");
    expect(json).toMatchObject({ method, score: 1, level: "same" });
    expect(run("other.mid", "old.mid", "--method", method, "--json").json.score).toBeLessThan(0.5);
  },
);

test("drums have no level beside a tune, and pass no gate", () => {
  const { status, stdout } = run("drums.mid", "old.mid", "--fail-on", "strong");
  expect(status).toBe(2);
  expect(stdout).toMatch(/have no level.*drums\.mid: it has only drums/s);
});

test.each([
  [["gone.mid", "old.mid"], /gone\.mid: there is no such file/],
  [["new.mid", "notes.txt"], /notes\.txt: /],
  [[".", "old.mid"], /holds \d+ works/],
  [["new.mid", "old.mid", "--bars", "90-99"], /new\.mid: it has only 20 bars/],
  [["new.mid", "old.mid", "--bars", "9-3"], /two bar numbers in order/],
  [["duet.mid", "old.mid", "--part", "oboe"], /duet\.mid: .*Cello/s],
])("%j is refused with its cause", (args, message) => {
  const { status, stdout, stderr } = run(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toMatch(message);
  expect(stderr).not.toMatch(/\n\s+at /);
});
