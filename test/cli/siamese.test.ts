import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { noteRows } from "../../src/music/notes.ts";
import { madeUp, madeUpSongs, midiOf } from "../neural/songs.ts";
import { AULD_LANG_SYNE } from "../support/band.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { rows } from "../support/tunes.ts";

const bars = (notes, from, to, moveTo = from, semitones = 0) =>
  notes
    .filter(([at]) => at >= 4 * (from - 1) && at < 4 * to)
    .map(([at, lasts, pitch]) => [at + 4 * (moveTo - from), lasts, pitch + semitones]);

const even = (seed) =>
  madeUp(50 + seed, 24)
    .map(([, , pitch], i) => [i, 1, pitch])
    .slice(0, 64);

const [old, own] = [madeUp(1, 24), madeUp(2, 24)];
const cwd = tempFolder({
  ...madeUpSongs(8),
  "songs/old.mid": midiOf(old),
  "new.mid": midiOf([...bars(own, 1, 2), ...bars(old, 10, 17, 3, 5), ...bars(own, 11, 24)]),
  "excerpt.mid": midiOf(bars(old, 7, 14, 1)),
  "drone.mid": midiOf(rows("C4 ".repeat(8000))),
  "other-drone.mid": midiOf(rows("E4 ".repeat(64))),
  "auld.mid": midiOf(rows(AULD_LANG_SYNE)),
  ...Object.fromEntries([0, 1, 2, 3, 4, 5, 6, 7].map((n) => [`hymns/${n}.mid`, midiOf(even(n))])),
  "note.mid": midiOf(rows("C4")),
  "other-note.mid": midiOf(rows("E4")),
});
const run = (...args) => reprise(args, { cwd });
const compare = (...args) => run("compare", ...args, "--method", "siamese", "--json").json;

describe("--method siamese", () => {
  test("finds eight bars in another place and key, and names them", () => {
    const { level, passages, method } = compare("new.mid", "songs/old.mid");
    expect([level, method]).toEqual(["strong", "siamese"]);
    expect(passages[0]).toMatchObject({
      query: { from: 8, to: 40, fromBar: 3, toBar: 10 },
      source: { fromBar: 10, toBar: 17 },
      semitones: 5,
    });
  });

  test("does not count what is free to use", () => {
    expect(compare("new.mid", "songs/old.mid", "--ignore", "songs/old.mid").level).toBe("chance");
  });

  test.each([
    ["auld.mid", "hymns/0.mid"],
    ["drone.mid", "other-drone.mid"],
    ["note.mid", "other-note.mid"],
  ])("%s and %s are alike only by chance", (a, b) => {
    expect(compare(a, b).level).toBe("chance");
  });

  test("even quarter notes are no evidence", () => {
    const { lines } = run(
      "scan",
      "hymns",
      "--in",
      "hymns",
      "--method",
      "siamese",
      "--all",
      "--json",
    );
    const chances = lines.flatMap(({ hits, searched }) => hits.map((hit) => hit.expect / searched));
    expect(chances.sort((a, b) => a - b)[28]).toBeGreaterThan(0.1);
  });

  test("aligns two ranges of bars even at chance", () => {
    const found = compare("new.mid", "songs/1.mid", "--bars", "13-16", "--source-bars", "5-20");
    expect(found).toMatchObject({
      level: "chance",
      passages: [{ query: { fromBar: 13, toBar: 16 } }],
    });
  });

  test("a scan finds the source of each disguised excerpt, and nothing else", () => {
    run("disguise", "excerpt.mid", "--out", "copies", "--transpose", "-4");
    const { lines } = run("scan", "copies", "--in", "songs", "--method", "siamese", "--json");
    const best = lines.map(({ hits: [hit] }) => [hit.work, hit.passages[0].source.fromBar]);
    expect(best).toEqual(Array(4).fill([join("songs", "old.mid"), 7]));
    expect(
      lines.flatMap(({ hits }) => hits.slice(1)).filter(({ level }) => level !== "possible"),
    ).toEqual([]);
  });

  test("a catalogue that keeps the embeddings gives the scores of its folder", () => {
    run("index", "songs", "--to", "kept", "--method", "siamese");
    const [folder, kept] = ["songs", "kept"].map((source) =>
      run(
        "scan",
        "new.mid",
        "--in",
        source,
        "--method",
        "siamese",
        "--all",
        "--json",
      ).json.hits.map(({ score }) => score),
    );
    expect(kept).toHaveLength(9);
    expect(kept).toEqual(folder);
  });

  test.each([
    [["--method", "siamese", "--model", "new.mid"], "new.mid: it is not a safetensors file"],
    [["--model", "new.mid"], "--model goes with --method siamese"],
  ])("%j is refused", (flags, message) => {
    expect(run("compare", "new.mid", "new.mid", ...flags)).toMatchObject({
      status: 2,
      stderr: `reprise: ${message}\n`,
    });
  });
});

describe("disguise", () => {
  const disguise = (...flags) =>
    run("disguise", "songs/old.mid", "--out", "made", "--generator", "switch", "--json", ...flags);
  const notesIn = async ({ file }) =>
    noteRows((await readPieces(readFileSync(join(cwd, file))))[0].parts[0].notes);

  test("writes a copy with the stated changes, and another seed leaves it alone", async () => {
    const [copy] = disguise("--strength", "50%", "--transpose", "3").json.copies;
    const [other] = disguise("--strength", "50%", "--transpose", "3", "--seed", "2").json.copies;
    const notes = await notesIn(copy);
    expect(notes.map(([at]) => at)).toEqual(old.map(([at]) => at));
    expect(notes.filter((note, i) => note[2] !== old[i][2] + 3)).toHaveLength(copy.changed);
    expect(copy.changed / old.length).toBeCloseTo(0.5, 1);
    expect(await notesIn(other)).not.toEqual(notes);
  });

  test.each([
    ["--strength", "25", "It must be from 0 to 1"],
    ["--transpose", "90", "out of MIDI's range"],
    ["--generator", "shuffle", 'there is no generator "shuffle"'],
  ])("%s %s is refused", (flag, value, message) => {
    expect(disguise(flag, value)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
  });
});

test("inspect --images writes each window as the paper draws it", () => {
  run("inspect", "songs/old.mid", "--images", "images");
  expect(readdirSync(join(cwd, "images")).sort()).toEqual(
    ["1-8", "13-20", "17-24", "5-12", "9-16"].map((range) => `old.bars.${range}.png`),
  );
  const { width, height, data } = decode(readFileSync(join(cwd, "images/old.bars.5-12.png")));
  expect([width, height, data.filter(Boolean).length]).toEqual([320, 128, 320]);
  for (const [at, , pitch] of bars(old, 5, 12, 1)) {
    expect(data[(127 - pitch) * 320 + Math.round(10 * at)]).toBe(255);
  }
});
