// What goes wrong around the executable: pipes, disks, permissions, signals and names.
import { execFileSync, spawn } from "node:child_process";
import {
  chmodSync,
  closeSync,
  existsSync,
  linkSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { index, inspect, listWorks } from "../../src/api/index.ts";
import { sha256Of } from "../../src/files/hash.ts";
import { CLI, reprise, startReprise } from "../support/cli.ts";
import { borrowing, midi, tune, tunes, until } from "../support/collections.ts";
import { tempFolder, treeOf } from "../support/folders.ts";

const SONG = midi(borrowing(500, 1));
const workspace = (more = {}) => tempFolder({ ...tunes("songs", 0, 3), "new.mid": SONG, ...more });
const words = (line) => line.split(" ");
const refusal = (pattern) => ({ status: 2, stderr: expect.stringMatching(pattern) });

describe("a closed pipe", () => {
  test.each([
    ["scan new.mid --in songs --fail-on strong", 1, "songs"],
    ["inspect songs --melody-out melodies/", 0, "melodies/2.melody.mid"],
    ["dedupe songs --csv groups.csv", 0, "groups.csv"],
    ["index songs --to saved", 0, "saved/works.mdb"],
    ["inspect songs", 0, "songs"],
    ["inspect absent.mid", 2, "songs"],
  ])("changes neither the status nor the files of %s", async (line, status, file) => {
    const cwd = workspace({ "songs/0-cut.mid": "MThd" });
    const { child, ended } = startReprise(words(line), { cwd });
    child.stdout.destroy();
    child.stderr.destroy();
    expect((await ended).status).toBe(status);
    expect(existsSync(join(cwd, file))).toBe(true);
  });
});

describe.skipIf(!existsSync("/dev/full"))("a full disk", () => {
  const cwd = workspace();
  function withFull(line, stream) {
    const full = openSync("/dev/full", "w");
    const result = reprise(words(line), {
      cwd,
      stdio: ["ignore", "pipe", "pipe"].with(stream, full),
    });
    closeSync(full);
    return result;
  }

  test.each(["inspect songs", "compare new.mid songs/1.mid --fail-on strong", "--help"])(
    "under stdout fails %s, once and in plain words",
    (line) => {
      expect(withFull(line, 1)).toMatchObject({
        status: 2,
        stderr: "reprise: cannot write the results: the disk is full\n",
      });
    },
  );

  test("under stderr is not taken for a finding, and under a report is named", () => {
    expect(withFull("inspect absent.mid", 2).status).toBe(2);
    expect(reprise(words("motifs new.mid --csv /dev/full"), { cwd })).toMatchObject(
      refusal(/disk is full/),
    );
  });
});

// Permissions do not bind root, so there the child is another user, if that one can reach the checkout.
const stranger = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : {};

describe.skipIf(reprise(["--version"], stranger).status !== 0)("without permission", () => {
  const cwd = workspace({ "songs/secret.mid": SONG, "kept.csv": "mine" });
  const saved = join(cwd, "saved");
  const run = (line) => reprise(words(line), { cwd, ...stranger });
  async function locked(action) {
    await index([join(cwd, "songs/1.mid")], { to: saved });
    const paths = [
      cwd,
      saved,
      join(cwd, "kept.csv"),
      ...readdirSync(saved).map((name) => join(saved, name)),
    ];
    for (const path of paths) chmodSync(path, 0o555);
    chmodSync(join(cwd, "songs/secret.mid"), 0);
    const unlock = () => paths.map((path) => chmodSync(path, 0o755));
    try {
      await action(unlock);
    } finally {
      unlock();
    }
  }

  test.each([
    "scan new.mid --in songs --html hits.html",
    "motifs new.mid --csv kept.csv",
    "inspect new.mid --melody-out melody.mid",
    "index songs --to another",
    "index songs --to saved",
    "dedupe songs --split 2:1",
    "disguise new.mid",
    "generate --out samples",
  ])("%s says so, and prints no result", (line) =>
    locked(() =>
      expect(run(line)).toMatchObject({ ...refusal(/permission is denied/), stdout: "" }),
    ),
  );

  test("a catalogue is searched, and a file that cannot be read costs no report", () =>
    locked(() => {
      expect(run("scan new.mid --in saved --json").json.hits).toHaveLength(1);
      const page = join(tempFolder(), "hits.html");
      chmodSync(join(page, ".."), 0o777);
      expect(run(`scan new.mid --in songs --html ${page}`)).toMatchObject({
        status: 0,
        stderr: expect.stringMatching(/secret\.mid: permission is denied\nWrote/),
      });
    }));

  test("a reader that cannot lock a catalogue does not outlast its updates", () =>
    locked(async (unlock) => {
      const script = `
        const { inspectEach } = await import(${JSON.stringify(join(CLI, "../index.js"))});
        const { readSync } = await import("node:fs");
        const wait = () => { console.log("reading"); readSync(0, Buffer.alloc(1)); };
        await inspectEach(["saved"], wait).catch(({ message }) => console.log(message));`;
      const child = spawn(process.execPath, ["--input-type=module", "-e", script], {
        cwd,
        ...stranger,
      });
      let said = "";
      child.stdout.on("data", (text) => {
        said += text;
      });
      await until(() => said);
      if (!stranger.uid) unlock();
      for (const name of ["0", "2"]) await index([join(cwd, `songs/${name}.mid`)], { to: saved });
      child.stdin.end();
      await until(() => child.exitCode !== null && said.split("\n").length > 2);
      expect(said).toMatch(/updated while it was read/);
    }));
});

describe("a signal", () => {
  const cwd = workspace(tunes("many", 10, 700));

  test.each(["SIGINT", "SIGTERM"])(
    "%s leaves a catalogue that a rerun completes",
    async (signal) => {
      const args = ["index", "many", "--to", signal, "--json", "--threads", "1"];
      const { child, ended } = startReprise(args, { cwd });
      const seal = join(cwd, signal, "seal.json");
      await until(() => existsSync(seal) && JSON.parse(readFileSync(seal, "utf8")).commits);
      child.kill(signal);
      const progressAlone = expect.stringMatching(/^(Indexing: .*\n)*$/);
      expect(await ended).toMatchObject({ signal, stdout: "", stderr: progressAlone });
      const { length } = await listWorks(join(cwd, signal));
      expect(reprise(args, { cwd }).json).toMatchObject({ unchanged: length, works: 690 });
    },
  );

  test("leaves only whole pieces of a generation", async () => {
    const { child, ended } = startReprise(
      words("generate --out out --count 999 --bars 1 --threads 1"),
      { cwd },
    );
    await until(() => existsSync(join(cwd, "out/piece-1.mid")));
    child.kill("SIGINT");
    await ended;
    writeFileSync(join(cwd, "out/.piece-9.mid.123.part"), SONG.subarray(0, 99));
    const pieces = await inspect([join(cwd, "out")], { onSkip: ({ work }) => expect.fail(work) });
    expect(pieces.flatMap(({ repairs }) => repairs)).toEqual([]);
  });
});

test("a stray error is not taken for a finding", () => {
  const cwd = workspace({
    "stray.cjs": `process.once("beforeExit", () => { throw new Error("stray"); });`,
  });
  const env = { ...process.env, NODE_OPTIONS: "--require ./stray.cjs" };
  expect(reprise(words("inspect new.mid"), { cwd, env })).toMatchObject(
    refusal(/^reprise: stray .*\n$/),
  );
});

describe("piped input", () => {
  const cwd = workspace();

  test.each(["-", "/dev/stdin"])("%s is read once, for a result and its page", (pipe) => {
    const run = reprise(["compare", pipe, "songs/1.mid", "--json", "--html", "page.html"], {
      cwd,
      input: SONG,
    });
    expect([run.status, run.json.level]).toEqual([0, "strong"]);
    expect(readFileSync(join(cwd, "page.html"), "utf8")).toContain(sha256Of(SONG));
  });

  test("serves as a training set or a list, but has no place in a catalogue", () => {
    expect(
      reprise(words("audit new.mid --train - --json"), { cwd, input: SONG }).json.anyKey.mean,
    ).toBe(0);
    const listed = reprise(words("scan new.mid --in @- --json --html page.html"), {
      cwd,
      input: "songs/1.mid\n",
    });
    expect([listed.status, listed.json.searched]).toEqual([0, 1]);
    expect(reprise(words("index - --to saved"), { cwd, input: SONG })).toMatchObject(
      refusal(/a pipe has none/),
    );
  });

  test.each(["/dev/zero", "@/dev/zero"])("%s, which never ends, is refused", (source) => {
    expect(reprise(["inspect", source])).toMatchObject(refusal(/too large/));
  });
});

describe("an output", () => {
  test.each([
    ["scan new.mid --in songs --html unnamed", /is a music file/],
    ["scan new.mid --in songs --html link.html", /is a music file/],
    ["scan new.mid --in @list.txt --csv list.txt", /one of the inputs/],
    ["audit new.mid --train songs --perplexity list.txt --csv twin.csv", /one of the inputs/],
    ["scan new.mid --in songs --csv saved/seal.json", /part of a catalogue/],
    ["motifs new.mid --html both --csv both", /the same file/],
    ["motifs new.mid --html songs", /it is a folder/],
    ["inspect --melody-out songs/0.mid songs/1.mid", /exists.*--overwrite/],
    ["inspect new.mid --melody-out new.mid --overwrite", /being read/],
    ["disguise new.mid --generator remove", /exists.*--overwrite/],
    ["train composer songs --out new.mid --overwrite", /is a music file/],
  ])("never replaces what the user has: %s", (line, reason) => {
    const cwd = workspace({
      unnamed: SONG,
      "list.txt": "songs\n",
      "new.remove-25-seed1.mid": SONG,
      "saved/seal.json": "{}",
      "saved/reprise-catalogue.json": "{}",
    });
    symlinkSync("songs/0.mid", join(cwd, "link.html"));
    linkSync(join(cwd, "list.txt"), join(cwd, "twin.csv"));
    const before = treeOf(cwd);
    expect(reprise(words(line), { cwd })).toMatchObject(refusal(reason));
    expect(treeOf(cwd)).toEqual(before);
  });
});

describe("names", () => {
  const NAMES = ["a b.mid", "take #2.mid", "take#2", "@home.mid", "-1.mid", "茉莉花.mid"];
  const cwd = tempFolder(
    Object.fromEntries(NAMES.map((name, i) => [`my 歌/${name}`, midi(tune(i))])),
  );
  const inside = join(cwd, "my 歌");

  test("are kept as typed, through a catalogue and into a report", async () => {
    await index([inside], { to: join(cwd, "目录 #1") });
    const args = [
      "scan",
      "--in",
      "../目录 #1",
      "--all",
      "--json",
      "--html",
      "../页.html",
      "--",
      ...NAMES,
    ];
    const { status, lines } = reprise(args, { cwd: inside });
    expect([status, lines.map(({ query, searched }) => [query, searched])]).toEqual([
      0,
      NAMES.map((name) => [name, NAMES.length - 1]),
    ]);
    expect(reprise(["inspect", "-1.mid"], { cwd: inside })).toMatchObject(
      refusal(/write \.\/-1\.mid/),
    );
  });

  const lines = (each) => NAMES.map((name) => `${each(name)}\r\n`).join("");
  test.each([
    ["Notepad", `\ufeff${lines((name) => `my 歌/${name} `)}\r\n`],
    ["PowerShell", Buffer.from(`\ufeff${lines((name) => `.\\my 歌\\${name}`)}`, "utf16le")],
    ["Copy as path", lines((name) => `"${join(inside, name)}"`)],
  ])("are read from a list that %s made", async (_, content) => {
    mkdirSync(join(cwd, "lists"), { recursive: true });
    writeFileSync(join(cwd, "lists/list.txt"), content);
    expect(await inspect([`@${cwd}/lists/list.txt`])).toHaveLength(NAMES.length);
  });

  test("in another encoding, and a list that is no text, are named as such", async () => {
    const folder = tempFolder({
      "list.txt": Buffer.from("caf\xe9.mid\n", "latin1"),
      "a.mid": SONG,
    });
    expect(reprise(["inspect", "@list.txt"], { cwd: folder })).toMatchObject(refusal(/not UTF-8/));
    await expect(inspect([`@${folder}/a.mid`])).rejects.toThrow(/not a text file/);
  });
});

describe("a wildcard after a flag", () => {
  const cwd = workspace({ "more/0.mid": SONG });

  test.each([
    "scan new.mid --in songs/0.mid songs/1.mid songs/2.mid",
    "scan --in songs/0.mid songs/1.mid new.mid",
    "audit new.mid --train more songs",
  ])("is refused, not searched in part: %s", (line) => {
    expect(reprise(words(line), { cwd })).toMatchObject(refusal(/takes one SOURCE/));
  });

  test.each(["scan --in songs/0.mid songs/1.mid", "scan --in songs more new.mid"])(
    "is not seen in %s",
    (line) => {
      expect(reprise(words(line), { cwd }).status).toBe(0);
    },
  );
});

describe("a folder", () => {
  test("is read past broken links, pipes and a database of another program's", () => {
    const cwd = workspace({ "songs/works.mdb": "Standard Jet DB" });
    symlinkSync("absent.mid", join(cwd, "songs/dangling.mid"));
    symlinkSync("loop.mid", join(cwd, "songs/loop.mid"));
    symlinkSync("/dev/zero", join(cwd, "songs/device.mid"));
    execFileSync("mkfifo", ["songs/pipe.mid", "songs/beat_midi.txt"], { cwd });
    const { lines, stderr } = reprise(words("inspect songs --json"), { cwd, timeout: 30_000 });
    expect(lines).toHaveLength(3);
    expect(stderr).toMatch(
      /dangling\.mid: there is no such file.*\n.*loop\.mid: its links form a loop\n$/,
    );
  });

  test("that holds a catalogue says that it was passed over", async () => {
    const cwd = workspace();
    await index([join(cwd, "songs")], { to: join(cwd, "shards/1") });
    expect(reprise(words("inspect ."), { cwd }).stderr).toMatch(
      /Passed over the catalogue \.\/shards\/1/,
    );
    expect(reprise(words("inspect shards"), { cwd })).toMatchObject(refusal(/itself: shards\/1/));
  });
});
