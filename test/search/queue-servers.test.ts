// Redis servers as hosts set them up. Each is started by the test, on loopback.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { scan, worker } from "../../src/api/index.ts";
import { borrowing, midi, tunes } from "../support/collections.ts";
import { tempFolder } from "../support/folders.ts";
import { freePort, SERVER, startRedis } from "../support/redis.ts";

describe.skipIf(!SERVER)("a queue", () => {
  const cwd = tempFolder({ ...tunes("songs", 0, 13), "new.mid": midi(borrowing(500, 7)) });
  const program = `
    import { scan, worker } from ${JSON.stringify(new URL("../../dist/index.js", import.meta.url))};
    const shards = Array.from({ length: 13 }, (_, i) => "songs/" + i + ".mid");
    const options = { queue: process.argv[1], in: shards, threads: 1 };
    const running = await worker(options);
    const [{ hits, searched }] = await scan(["new.mid"], options);
    await running.close();
    console.log(hits[0].work, searched);`;

  test.each([
    [
      "evicts keys, and has signs in its password",
      ["--maxmemory", "100mb", "--maxmemory-policy", "allkeys-lru", "--requirepass", "1%/#%zz"],
      ":1%/#%zz@",
    ],
    ["has no INFO", ["--rename-command", "INFO", ""], ""],
    ["forbids INFO", "--user us on >5% ~* &* +@all -info".split(" "), "us:5%25@"],
  ])("of 13 shards works in silence on a server that %s", async (_, settings, user) => {
    const url = (await startRedis(settings)).url.replace("//", `//${user}`);
    const args = ["--input-type=module", "-e", program, url];
    expect(await promisify(execFile)(process.execPath, args, { cwd })).toEqual({
      stdout: "songs/7.mid 13\n",
      stderr: "",
    });
  });

  test.each([
    [
      /cluster mode/,
      async () => ["--cluster-enabled", "yes", "--cluster-port", `${await freePort()}`],
    ],
    [/its memory is full/, () => ["--maxmemory", "1"]],
    [/needs a password/, () => ["--requirepass", "secret"]],
  ])("names the cause: %s", async (cause, settings) => {
    const options = { queue: (await startRedis(await settings())).url, in: [`${cwd}/songs`] };
    for (const run of [() => scan([`${cwd}/new.mid`], options), () => worker(options)]) {
      await expect(run()).rejects.toMatchObject({
        name: "InputError",
        message: expect.stringMatching(cause),
      });
    }
  });
});
