import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { Redis } from "ioredis";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { index } from "../../src/api/index.ts";
import { reprise, startReprise } from "../support/cli.ts";
import { borrowing, midi, tunes, until } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";

// CI names the server, so there these tests cannot skip.
const SERVER =
  process.env.REPRISE_REDIS_SERVER ??
  ["redis-server", "valkey-server"].find((name) => !spawnSync(name, ["--version"]).error);
if (!SERVER)
  process.stderr.write(
    "Skipping queue tests: neither redis-server nor valkey-server is installed.\n",
  );

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

describe.skipIf(!SERVER)("a queue on a Redis server that the test starts on loopback", () => {
  const cwd = tempFolder({
    ...tunes("songs/a", 0, 30),
    ...tunes("songs/b", 30, 60),
    ...tunes("slow", 0, 400),
    "songs/b/cover.mid": midi(borrowing(501, 7)),
    "new/1.mid": midi(borrowing(500, 7)),
    "new/2.mid": midi(borrowing(502, 40)),
  });
  const children = [];
  let server;
  let queue;
  let overlapping;

  async function startWorker(shard) {
    const started = startReprise(["worker", ...queue, "--in", shard, "--threads", "1"], { cwd });
    children.push(started.child);
    await until(() => started.output.stderr);
    expect(started.output.stderr).toContain(`Serving ${shard}`);
    return started;
  }

  beforeAll(async () => {
    const port = await freePort();
    server = spawn(SERVER, ["--bind", "127.0.0.1", "--port", String(port), "--save", ""], { cwd });
    children.push(server);
    let log = "";
    server.stdout.on("data", (text) => {
      log += text;
    });
    await until(() => log.includes("Ready to accept") || server.exitCode !== null);
    expect(server.exitCode).toBe(null);
    queue = ["--queue", `redis://127.0.0.1:${port}`];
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
    expect(reprise([...args, "--json", ...queue], { cwd })).toMatchObject({
      status: 0,
      stdout: local.stdout,
      stderr: local.stderr,
    });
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
