import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { reprise, startReprise } from "../support/cli.ts";
import { until } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { SERVER, startRedis } from "../support/redis.ts";
import { startServer, upload } from "../support/server.ts";
import { clatter, cutOf, faster, looped, mixed, wav } from "../support/sound.ts";

const [beat, other, third] = [clatter(12, 1), clatter(12, 2), clatter(6, 3)];
const cwd = tempFolder({
  "train/beat.wav": wav(beat),
  "train/third.wav": wav(third),
  "new/clip.wav": wav(cutOf(beat, 3, 8)),
  "new/fast.wav": wav(faster(beat, 1.08)),
  "new/loop.wav": wav(mixed(other, looped(faster(cutOf(beat, 4, 7), 1.1), 4), 0.5)),
  "new/own.wav": wav(clatter(6, 4)),
});
const run = (...args) => reprise([...args, "--threads", "1"], { cwd });

test("a finding says in plain words what is shared, from a catalogue as from files", () => {
  run("index", "train", "--to", "all");
  const { stdout } = run("scan", "new", "--in", "all", "--details", "--html", "scan.html");
  expect(stdout).toContain("A is 5 s of the same recording as B.");
  expect(stdout).toContain("A is the same recording as B, 8% faster and so 1.3 semitones higher.");
  expect(stdout).toContain("a sample of 3 s, looped four times, 10% faster and so 1.");
  expect(stdout).toMatch(/own.wav\nNothing beyond chance among 2 works/);
  const hitsIn = (source) =>
    run("scan", "new", "--in", source, "--json").lines.map(({ hits }) =>
      hits.map(({ level, score, expect, passages }) => ({ level, score, expect, passages })),
    );
  const hits = hitsIn("all");
  expect(hits.map(([hit]) => hit?.level)).toEqual(["strong", "same", "strong", undefined]);
  expect(hitsIn("train")).toEqual(hits);
});

test("dedupe groups copies and excerpts of a recording, and no mere sample", () => {
  const copies = ["train/beat.wav", "new/fast.wav", "new/clip.wav"];
  const split = ["--split", "1:1", "--out", "lists", "--html", "groups.html", "--json"];
  const { groups, split: lists } = run("dedupe", "train", "new", ...split).json;
  expect(groups).toEqual([copies]);
  const held = lists.map(
    ({ file }) => readFileSync(join(cwd, file), "utf8").match(/beat|fast|clip/g)?.length ?? 0,
  );
  expect(held.sort()).toEqual([0, 3]);
  const { json, status } = run(
    "dedupe",
    "new",
    "--against",
    "train",
    "--fail-on",
    "leak",
    "--json",
  );
  expect([status, json.leaks.map(({ work }) => work)]).toEqual([
    1,
    ["new/clip.wav", "new/fast.wav"],
  ]);
});

test("an audit names generated sound that repeats training sound", () => {
  expect(run("audit", "new", "--train", "train", "--json").json.copiedPieces).toMatchObject(
    Array(3).fill({ source: "train/beat.wav", kind: "sound" }),
  );
});

test.skipIf(!SERVER)("a worker finds the sound that a local search does", async () => {
  const queue = ["--queue", (await startRedis()).url];
  run("index", "train", "--to", "shard");
  const { child, output } = startReprise(["worker", ...queue, "--in", "shard"], { cwd });
  onTestFinished(() => child.kill("SIGKILL"));
  await until(() => output.stderr);
  for (const command of [
    ["scan", "new/loop.wav", "--in", "shard", "--json"],
    ["audit", "new/loop.wav", "--train", "shard", "--json"],
  ]) {
    const { stdout } = run(...command, ...queue);
    expect(stdout).toContain('"kind":"sound"');
    expect(stdout).toBe(run(...command).stdout);
  }
});

test("the web API finds sound, and its report holds both spectra", async () => {
  const server = await startServer(["--in", join(cwd, "train")]);
  const query = upload(join(cwd, "new/loop.wav"));
  const { report } = await (await server.post("scan", { query, format: "report" })).json();
  const [{ query: ours, hits }] = report.scans;
  expect(hits).toMatchObject([{ level: "strong", passages: [{ kind: "sound" }] }]);
  for (const { tune } of [ours, hits[0]])
    expect(tune.recording.clips[0].spectrum).toMatch(/^iVBOR/);
});
