import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll } from "vitest";
import { until } from "./collections.ts";
import { tempFolder } from "./folders.ts";

// CI names the server, so there these tests cannot skip.
export const SERVER =
  process.env.REPRISE_REDIS_SERVER ??
  ["redis-server", "valkey-server"].find((name) => !spawnSync(name, ["--version"]).error);
if (!SERVER)
  process.stderr.write(
    "Skipping queue tests: neither redis-server nor valkey-server is installed.\n",
  );

const started = [];
afterAll(() => {
  for (const child of started) child.kill("SIGKILL");
});

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** A server of the test's own, on loopback. */
export async function startRedis(settings = []) {
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", String(port), "--save", "", ...settings];
  const child = spawn(SERVER, args, { cwd: tempFolder() });
  started.push(child);
  let log = "";
  child.stdout.on("data", (text) => {
    log += text;
  });
  await until(() => log.includes("Ready to accept") || child.exitCode !== null);
  if (child.exitCode !== null) throw new Error(log);
  return { child, url: `redis://127.0.0.1:${port}` };
}
