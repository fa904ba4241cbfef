import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { index } from "../../src/api/index.ts";
import { reprise, startReprise } from "../support/cli.ts";
import { borrowing, midi, tunes, until } from "../support/collections.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { SERVER, startRedis } from "../support/redis.ts";

describe.skipIf(!SERVER)("a queue on a Redis server that the test starts on loopback", () => {
  const cwd = tempFolder({
    ...tunes("songs/a", 0, 30),
    ...tunes("songs/b", 30, 60),
    ...tunes("slow", 0, 400),
    "songs/b/cover.mid": midi(borrowing(501, 7)),
    "songs/b/cut.mid": "MThd",
    "new/1.mid": midi(borrowing(500, 7)),
    "new/2.mid": midi(borrowing(502, 40)),
  });
  const children = [];
  let server;
  let queue;
  let overlapping;

  async function startWorker(shard, { folder = cwd, env } = {}) {
    const started = startReprise(["worker", ...queue, "--in", shard, "--threads", "1"], {
      cwd: folder,
      env: { ...process.env, ...env },
    });
    children.push(started.child);
    await until(() => started.output.stderr);
    expect(started.output.stderr).toContain(`Serving ${shard}`);
    return started;
  }

  beforeAll(async () => {
    const redis = await startRedis();
    server = redis.child;
    queue = ["--queue", redis.url];
    for (const name of ["a", "b"])
      await index([join(cwd, "songs", name)], { to: join(cwd, name), threads: 1 });
    await Promise.all(["a", "b"].map(startWorker));
  });
  afterAll(() => {
    for (const child of children) child.kill("SIGKILL");
  });

  test.each([
    [["scan", "new", "--in", "a", "--in", "b", "--all"]],
    [["audit", "new", "--train", "a", "--train", "b", "--per-bar"]],
  ])("%j gives the local results", (args) => {
    const local = reprise([...args, "--json"], { cwd });
    expect(local.stdout).toMatch(
      /songs.a.7\.mid[\s\S]*songs.b.40\.mid|songs.b.40\.mid[\s\S]*songs.a.7\.mid/,
    );
    expect(local.json.unchecked).toMatchObject([{ work: join(cwd, "songs/b/cut.mid") }]);
    const queued = reprise([...args, "--json", ...queue], { cwd });
    expect(queued).toMatchObject({ status: 0, stdout: local.stdout });
    // Progress is printed by the clock.
    const notices = ({ stderr }) => stderr.replace(/^.*: \d+ of \d+ \(\d+%\)\n/gm, "");
    expect(notices(queued)).toBe(notices(local));
  });

  test.each([
    ["scan", "--in", ["--all"]],
    ["audit", "--train", ["--keys", "same"]],
  ])("%s counts a work that is in several shards once", async (command, flag, more) => {
    overlapping ??= Promise.all(["songs", "songs/b"].map(startWorker));
    await overlapping;
    const run = (...args) => reprise([command, "new", ...more, "--json", ...args], { cwd }).json;
    const { searched, training } = run(flag, "songs");
    const shards = ["a", "songs", "songs/b"].flatMap((shard) => [flag, shard]);
    const remote = run(...shards, ...queue);
    expect([remote.searched, remote.training]).toEqual([searched, training]);
  });

  test("no query or answer stays on the server", async () => {
    const redis = new Redis(queue[1]);
    const kept = await redis.keys("*");
    const logs = kept.filter((key) => key.endsWith(":events"));
    const events = await Promise.all(logs.map((key) => redis.xrange(key, "-", "+")));
    redis.disconnect();
    expect(logs).not.toEqual([]);
    expect(kept.filter((key) => /:(request|answer):/.test(key))).toEqual([]);
    expect(events.flat(3).filter((value) => value.length > 50)).toEqual([]);
  });

  test("a killed worker's job is retried", async () => {
    const args = ["scan", "new", "--in", "slow", "--json"];
    const doomed = await startWorker("slow");
    const asking = startReprise([...args, ...queue], { cwd });
    await until(() => doomed.output.stderr.includes("Searching"));
    doomed.child.kill("SIGKILL");
    const heir = await startWorker("slow");
    expect(await asking.ended).toMatchObject({ status: 0, stdout: reprise(args, { cwd }).stdout });
    heir.child.kill("SIGTERM");
    expect(await heir.ended).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Searching/),
    });
  });

  test("a worker keeps its pulse and its lock while its search never pauses", async () => {
    const folder = tempFolder({
      ...tunes("busy", 5, 9),
      "busy.cjs": `const fs = require("fs");
        const { readFileSync } = fs;
        fs.readFileSync = (...args) => {
          if (typeof args[0] === "number" && !fs.existsSync("done")) {
            fs.writeFileSync("done", "");
            Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 4500);
          }
          return readFileSync(...args);
        };`,
    });
    const env = { NODE_OPTIONS: `--require ${join(folder, "busy.cjs")}` };
    const { output } = await startWorker("busy", { folder, env });
    const args = ["scan", "new/1.mid", "--in", "busy", "--queue-timeout", "3", ...queue];
    expect(await startReprise(args, { cwd }).ended).toMatchObject({ status: 0 });
    expect(existsSync(join(folder, "done"))).toBe(true);
    // No job ran twice: a scan that does not block makes as many.
    const jobs = () => output.stderr.match(/Searching/g).length;
    const blocked = jobs();
    await startReprise(args, { cwd }).ended;
    expect(jobs()).toBe(2 * blocked);
  });

  test("workers must serve the same content under one name", async () => {
    const [first, second] = [0, 1].map(() => tempFolder(tunes("copied", 5, 9)));
    const workers = await Promise.all(
      [first, second].map((folder) => startWorker("copied", { folder })),
    );
    const run = () => reprise(["scan", "new/1.mid", "--in", "copied", ...queue], { cwd });
    expect(run()).toMatchObject({ status: 0, stdout: expect.stringContaining("7.mid") });
    writeFiles(second, { "copied/7.mid": midi(borrowing(503, 8)) });
    expect(run()).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/copied: its workers serve different content/),
    });
    workers[1].child.kill("SIGTERM");
    await workers[1].ended;
    expect(run().status).toBe(0);
  });

  test("a shard that never answers is an error, not a shorter list", () => {
    const args = [
      "scan",
      "new",
      "--in",
      "a",
      "--in",
      "elsewhere",
      "--queue-timeout",
      "3",
      ...queue,
    ];
    expect(reprise(args, { cwd })).toMatchObject({
      status: 2,
      stdout: "",
      stderr: expect.stringMatching(/elsewhere: no worker for this shard has answered/),
    });
  });

  test("a server that has gone is named, without its password", async () => {
    server.kill("SIGKILL");
    await once(server, "exit");
    const { status, stderr } = reprise(
      ["scan", "new", "--in", "a", "--queue", queue[1].replace("//", "//:secret@")],
      { cwd },
    );
    expect([status, stderr]).toEqual([
      2,
      expect.stringMatching(/^reprise: cannot reach the queue at 127\.0\.0\.1:\d+: /),
    ]);
    expect(stderr).not.toContain("secret");
  });
});
