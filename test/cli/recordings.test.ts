import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { readPieces } from "../../src/formats/index.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { clockOf } from "../../src/music/seconds.ts";
import { CLI, reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer, upload } from "../support/server.ts";
import { madeUp } from "../support/songs.ts";
import { joined, played, silence, spoken, sung, wav } from "../support/sound.ts";
import { piece } from "../support/tunes.ts";

const HOOK = madeUp(1, 8);
const midi = (rows) => writeMidi(piece({ Melody: rows }));
const hum = wav(joined(silence(1), sung(HOOK, { pace: 0.4, semitones: -5 })));
const cwd = tempFolder({
  "hum.wav": hum,
  "hums.zip": zipSync({ "inner.wav": hum }, { level: 0 }),
  "talk.wav": wav(spoken(3)),
  "hook.mid": midi(HOOK),
  "scores/long.mid": midi([...HOOK, ...madeUp(2, 16, 32)]),
  "scores/other.mid": midi(madeUp(3, 16)),
  "sounds/band.wav": wav(played(HOOK, { pace: 0.45, semitones: 2 })),
  "sounds/other.wav": wav(sung(madeUp(4, 4))),
  "sounds/talk.wav": wav(spoken(3)),
  "many.abc": Array.from({ length: 600 }, (_, i) => {
    const notes = madeUp(100 + i, 4).map(
      ([, length, pitch]) => `${"CCDDEFFGGAAB"[pitch % 12]}${4 * length}`,
    );
    return `X:${i + 1}\nL:1/16\nK:C\n${notes.join(" ")}\n`;
  }).join("\n"),
});
const run = (...args) => reprise(args, { cwd });
const found = ({ hits }) =>
  hits
    .filter(({ level }) => level !== "possible")
    .map(({ work }) => work.replace(`${cwd}/`, ""))
    .sort();

test("inspect says what was heard, without bars, and writes it in time with the sound", async () => {
  const { json } = run("inspect", "hum.wav", "--json", "--melody-out", "heard.mid");
  expect(json).toMatchObject({
    format: "audio",
    downbeats: [],
    recording: { texture: "voice" },
    parts: [{ fromBar: null }],
  });
  const [{ tempos, parts }] = await readPieces(readFileSync(join(cwd, "heard.mid")));
  expect([...parts[0].notes.pitch]).toEqual(HOOK.map(([, , pitch]) => pitch - 5));
  expect(clockOf(tempos)(parts[0].notes.onset.at(-1))).toBeCloseTo(1 + 0.4 * HOOK.at(-1)[0], 0.8);
  expect(run("inspect", "hums.zip", "talk.wav").stdout).toMatch(
    /inner.wav[\s\S]*one voice[\s\S]*none: it sounds like speech/,
  );
});

test("a catalogue keeps what was heard, and answers in every direction as the files do", () => {
  expect(run("index", "scores", "sounds", "--to", "all", "--json").json).toMatchObject({
    added: 5,
    works: 5,
  });
  const queries = ["scan", "hum.wav", "hook.mid", "talk.wav", "--json"];
  const { lines, stderr } = run(...queries, "--in", "scores", "--in", "sounds");
  const both = ["scores/long.mid", "sounds/band.wav"];
  expect(lines.map(found)).toEqual([both, both, ["sounds/talk.wav"]]);
  expect(lines[2]).toMatchObject({
    searched: 3,
    bySoundAlone: true,
    hits: [{ identical: true }],
    unchecked: [{ work: "talk.wav", partial: true }],
  });
  expect(stderr).toContain("No tune is heard in talk.wav: it sounds like speech.");

  const gone = tempFolder({ "band.wav": readFileSync(join(cwd, "sounds/band.wav")) });
  run("index", gone, "--to", "gone");
  rmSync(join(gone, "band.wav"));
  const [hit] = run("scan", "hook.mid", "--in", "gone", "--json", "--html", "gone.html").json.hits;
  const { passages } = lines[1].hits.find(({ work }) => work.endsWith("band.wav"));
  expect(hit.passages).toEqual(passages.map((passage) => ({ ...passage, alsoIn: undefined })));

  const scores = (scans) =>
    scans.map(({ hits }) => hits.map(({ score, expect }) => [score, expect]));
  expect(scores(run(...queries, "--in", "all").lines)).toEqual(scores(lines));
});

test("the shortlist finds what an exhaustive search does, with the score that compare gives", () => {
  const scan = (...flags) =>
    run("scan", "hum.wav", "--in", "many.abc", "--in", "scores", "--json", ...flags).json;
  const { hits, searched } = scan();
  expect([hits[0].work, searched]).toEqual(["scores/long.mid", 602]);
  expect(hits).toEqual(scan("--exhaustive", "--threads", "1").hits);
  const pair = run("compare", "hum.wav", "scores/long.mid", "--json").json;
  expect([hits[0].score, hits[0].expect]).toEqual([pair.score, 602 * pair.expect]);
});

test("text and tables give a recording's times, and no bars for it", () => {
  const { stdout } = run("compare", "hum.wav", "scores/long.mid", "--csv", "pair.csv");
  expect(stdout).toMatch(/0:01–0:14 of A ↔ bars 1–8 of B.*, 5 semitones lower, 2\d% faster/);
  const [head, row] = readFileSync(join(cwd, "pair.csv"), "utf8")
    .split("\r\n")
    .map((line) => line.split(","));
  const cell = (name) => row[head.indexOf(name)];
  expect([cell("queryFromBar"), Math.round(cell("queryFromSeconds")), cell("sourceToBar")]).toEqual(
    ["", 1, "8"],
  );
});

test("an audit of recordings reports copied melodies, and names what needs bars", () => {
  const { json, status } = run(
    "audit",
    "sounds",
    "--train",
    "scores",
    "--json",
    "--fail-on",
    "strong",
    "--html",
    "audit.html",
  );
  expect(status).toBe(1);
  expect(json).toMatchObject({
    pieces: 2,
    tuneless: 1,
    unchecked: [{ side: "generated", reason: expect.stringContaining("no tune is heard") }],
    passageShare: 1 / 2,
    copiedPieces: [{ work: "sounds/band.wav", source: "scores/long.mid", semitones: 2 }],
    needsBars: expect.arrayContaining(["sameKey", "anyKey"]),
  });
  const { stdout, stderr } = run("audit", "hook.mid", "--train", "hum.wav");
  expect(stdout).toMatch(
    /^1 of 1 generated piece holds.*hook.mid +bars 1–8 +hum.wav +0:01–0:14.*MORr.* need written bars/s,
  );
  expect(stderr).not.toContain("Skipped");
});

test("an audit of written music keeps its figures beside a stray recording", () => {
  const { json, stderr } = run(
    "audit",
    "hook.mid",
    "--train",
    "scores",
    "--train",
    "hum.wav",
    "--json",
  );
  expect(json.sameKey.mean).toBe(0);
  expect([json.recordings.training, json.unchecked, stderr.includes("hum.wav")]).toEqual([
    1,
    [],
    false,
  ]);
});

test("dedupe joins a recording with its score, and clears none that it could not compare", () => {
  const dedupe = (...args) => run("dedupe", ...args, "--json");
  expect(dedupe("hum.wav", "hook.mid", "scores/other.mid", "sounds/other.wav").json).toMatchObject({
    groups: [["hook.mid", "hum.wav"]],
    unchecked: [],
  });
  const gated = ["--against", "scores/other.mid", "--fail-on", "leak"];
  expect(dedupe("hum.wav", "talk.wav", ...gated)).toMatchObject({
    status: 2,
    json: { works: 1, leaks: [], unchecked: [{ work: "talk.wav", side: "source" }] },
  });
});

test.each([
  [["motifs", "hum.wav"], /this command needs written bars/],
  [
    ["compare", "hum.wav", "hook.mid", "--bars", "1-2"],
    /hum.wav: it is a recording, which has no bars/,
  ],
  [["compare", "hook.mid", "hum.wav", "--method", "edit"], /the method edit needs written notes/],
  [
    ["audit", "hum.wav", "--train", "scores", "--prompt-bars", "4"],
    /--prompt-bars needs written bars/,
  ],
  [["inspect", "talk.wav", "--melody-out", "none.mid"], /no tune was heard/],
])("%j says what it lacks", (args, message) => {
  expect(run(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
});

test("the web API answers as the command does, and its report holds the upload's passage", async () => {
  const server = await startServer(["--in", join(cwd, "scores")]);
  const query = upload(join(cwd, "hum.wav"));
  const scans = await (await server.post("scan", { query })).json();
  expect(scans).toEqual(run("scan", "hum.wav", "--in", join(cwd, "scores"), "--json").lines);
  const { report } = await (await server.post("scan", { query, format: "report" })).json();
  expect(report.scans[0].query.tune.recording.clips).toHaveLength(1);
});

test("nothing of sound is loaded for MIDI files", () => {
  const loaded = (...args) => {
    const env = { ...process.env, NODE_V8_COVERAGE: tempFolder() };
    spawnSync(process.execPath, [CLI, ...args, "--threads", "1"], { cwd, env });
    const { result } = JSON.parse(
      readFileSync(join(env.NODE_V8_COVERAGE, readdirSync(env.NODE_V8_COVERAGE)[0])),
    );
    const files = result.filter(({ url }) => url.startsWith("file:"));
    return (
      files
        .map(({ url }) => readFileSync(new URL(url), "utf8"))
        .join()
        .match(/src\/(audio|match\/recording)\b/g) ?? []
    );
  };
  expect(loaded("scan", "hook.mid", "--in", "scores", "--html", "notes.html")).toEqual([]);
  expect(new Set(loaded("compare", "hum.wav", "hook.mid")).size).toBe(2);
});
