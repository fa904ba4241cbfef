import { once } from "node:events";
import { mkdirSync, readdirSync, utimesSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { until } from "../support/collections.ts";
import { startServer } from "../support/server.ts";

const PART = '--x\r\nContent-Disposition: form-data; name="query"; filename="a.mid"\r\n\r\n';
const FORM = "Content-Type: multipart/form-data; boundary=x";

async function begin({ url }, headers) {
  const { port, host } = new URL(url);
  const socket = connect(port, "127.0.0.1");
  await once(socket, "connect");
  socket.write(`POST /api/scan HTTP/1.1\r\nHost: ${host}\r\n${headers.join("\r\n")}\r\n\r\n`);
  return socket;
}

test("a client that sends all before it listens hears why it was refused", async () => {
  const server = await startServer(["--max-upload", "1"]);
  const [chunk, chunks] = [Buffer.alloc(2 ** 20), 12];
  const statusOf = async (headers) => {
    const socket = await begin(server, [...headers, `Content-Length: ${chunks * chunk.length}`]);
    socket.pause().on("error", () => {});
    for (let i = 0; i < chunks; i++) {
      await new Promise((sent, failed) => socket.write(chunk, (e) => (e ? failed(e) : sent())));
      await sleep(80);
    }
    const [reply] = await once(socket.resume(), "data");
    socket.destroy();
    return Number(String(reply).split(" ")[1]);
  };
  const asked = [[FORM], [FORM, "Connection: close"], [FORM, "Origin: http://example.com"]];
  expect(await Promise.all(asked.map(statusOf))).toEqual([413, 413, 403]);
  const large = new File([new Uint8Array(2 ** 26)], "large.mid");
  expect((await server.post("scan", { query: large })).status).toBe(413);
});

test("a server removes the uploads of killed servers, and no others", async () => {
  const killed = await startServer();
  const { temporary } = killed;
  const running = await startServer([], { TMPDIR: temporary });
  const sockets = [];
  for (const server of [running, killed]) {
    const socket = await begin(server, [FORM, "Content-Length: 9999"]);
    socket.on("error", () => {}).write(`${PART}MThd`);
    sockets.push(socket);
    await until(() => readdirSync(temporary).length === sockets.length);
  }
  killed.child.kill("SIGKILL");
  await killed.ended;
  // Those of other containers are known only by their age.
  const [old, recent] = ["old", "recent"].map((name) => `reprise-upload-1-00000000-${name}`);
  for (const name of [old, recent, "notes"]) mkdirSync(join(temporary, name));
  for (const name of [old, "notes"]) utimesSync(join(temporary, name), 1e9, 1e9);

  await startServer([], { TMPDIR: temporary });
  const isRunning = (name) => name.startsWith(`reprise-upload-${running.child.pid}-`);
  const left = readdirSync(temporary).map((name) => (isRunning(name) ? "running" : name));
  expect(left.sort()).toEqual(["notes", recent, "running"]);
  for (const socket of sockets) socket.destroy();
});
