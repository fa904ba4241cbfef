import { readdirSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { beforeAll, describe, expect, it } from "vitest";
import { safePath } from "../../src/server/upload.ts";
import { BRIDGE, EARLIER, HOOK, LATER, midi } from "../support/borrowing.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { startServer, upload } from "../support/server.ts";

const cwd = tempFolder({
  "later.mid": LATER,
  "earlier.mid": EARLIER,
  "songs/hook.mid": midi({ Voice: HOOK }),
  "songs/bridge.mid": midi({ Voice: BRIDGE }),
});
const songs = join(cwd, "songs");
const file = (name, as = name) => upload(join(cwd, name), as);
const pair = { a: file("later.mid"), b: file("earlier.mid") };
const printed = (...args) => reprise([...args, "--json"], { cwd });
const STREAMED = { headers: { Accept: "application/x-ndjson" } };
const SLOWLY = { timeout: 30_000 };

async function refusal(reply) {
  const answered = await reply;
  return `${answered.status} ${(await answered.json()).error}`;
}

/** A request with headers that `fetch` will not send, or with a body that is left unfinished. */
function raw(url, { body, finish = true, ...options }) {
  const outgoing = request(url, options);
  const status = new Promise((resolve) => {
    outgoing.on("response", (reply) => resolve(reply.resume().statusCode)).on("error", resolve);
  });
  if (body) outgoing.write(body);
  if (finish) outgoing.end();
  return { outgoing, status };
}
const unfinished = {
  method: "POST",
  headers: { "Content-Type": "multipart/form-data; boundary=x" },
  body: '--x\r\nContent-Disposition: form-data; name="a"; filename="a.mid"\r\n\r\nMThd',
};
const inHand = async ({ url }) => (await (await fetch(`${url}api/status`)).json()).requests;

let server;
beforeAll(async () => {
  server = await startServer(["--in", songs, "--max-upload", "1"]);
});

describe("the JSON API", () => {
  it("returns what the library does", async () => {
    const compared = await server.post("compare", { ...pair, bars: "9-14" });
    expect(await compared.json()).toEqual(
      printed("compare", "later.mid", "earlier.mid", "--bars", "9-14").json,
    );
    const scanned = await server.post("scan?top=1", { query: pair.a });
    expect(await scanned.json()).toEqual(
      printed("scan", "later.mid", "--in", songs, "--top", "1").lines,
    );
  });

  it.each([
    ["audit", "generated", ["--train", songs]],
    ["motifs", "source", []],
    ["inspect", "source", []],
  ])("does so for %s", async (command, field, flags) => {
    const reply = await server.post(command, { [field]: pair.a });
    expect([await reply.json()].flat()).toEqual(printed(command, "later.mid", ...flags).lines);
  });

  it("groups versions, within one set and across two", async () => {
    const source = [file("songs/hook.mid", "a.mid"), file("songs/hook.mid", "b.mid"), pair.a];
    const within = await (await server.post("dedupe", { source })).json();
    expect(within).toMatchObject({ groups: [["a.mid", "b.mid"]], works: 3, unchecked: [] });
    const across = await server.post("dedupe", { source: source[0], against: source.slice(1) });
    expect((await across.json()).leaks).toMatchObject([{ work: "a.mid", against: ["b.mid"] }]);
  });

  it("takes a file input that was left empty for no file", async () => {
    const body = [
      `--x\r\nContent-Disposition: form-data; name="in"; filename=""\r\nContent-Type: application/octet-stream\r\n\r\n\r\n`,
      `--x\r\nContent-Disposition: form-data; name="query"; filename="a.mid"\r\n\r\n`,
      LATER,
      "\r\n--x--\r\n",
    ];
    const reply = await fetch(`${server.url}api/scan`, { ...unfinished, body: new Blob(body) });
    expect(await reply.json()).toMatchObject([{ searched: 2 }]);
  });

  it("searches uploaded files in place of its own, under the names they were sent by", async () => {
    const hook = file("songs/hook.mid", "mine/歌 «1».mid");
    const broken = new File(["MThd"], "mine/broken.mid");
    const reply = await server.post("scan", { query: pair.a, in: [hook, hook, broken] });
    const [{ hits }] = await reply.json();
    expect(hits.map(({ work }) => work).sort()).toEqual(["mine/歌 «1» (2).mid", "mine/歌 «1».mid"]);
    expect(reply.headers.get("Reprise-Skipped")).toBe("1");
  });

  it("streams what it skips and then the result, when asked to", async () => {
    const fields = { query: pair.a, in: [pair.b, new File(["MThd"], "broken.mid")] };
    const text = await (await server.post("scan", fields, STREAMED)).text();
    const lines = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(lines.find(({ skipped }) => skipped).skipped.work).toBe("broken.mid");
    expect(lines.at(-1).result[0].hits[0].work).toBe("earlier.mid");
  });

  it("gives a page or a table, and names no folder of its own in either", async () => {
    const html = await (await server.post("compare", { ...pair, format: "html" })).text();
    expect(html).toContain("Comparison of later.mid with earlier.mid");
    expect(html).not.toContain(server.temporary);
    const csv = await (await server.post("compare", { ...pair, format: "csv" })).text();
    expect(csv).toContain("\r\nlater.mid,earlier.mid,");
  });

  it("gives each of many clients its own answer", async () => {
    const names = Array.from({ length: 50 }, (_, i) => `${i}.mid`);
    const replies = names.map(async (name, i) => {
      const b = file(i % 2 ? "songs/hook.mid" : "songs/bridge.mid", "b.mid");
      const reply = await server.post("compare", { a: file("later.mid", name), b });
      const { query, passages } = await reply.json();
      return [query, passages[0].query.fromBar];
    });
    expect(await Promise.all(replies)).toEqual(names.map((name, i) => [name, i % 2 ? 9 : 1]));
    expect(readdirSync(server.temporary)).toEqual([]);
  });
});

describe("a request that cannot be met", () => {
  const large = new File([new Uint8Array(3e6)], "large.mid");
  it.each([
    [{ ...pair, a: new File(["Dear diary"], "notes.txt") }, /^422 notes\.txt: it is not /],
    [{ ...pair, a: large }, /^413 .*limit of 1 MB/],
    [{ a: pair.a }, /^400 Send a file in the field "b"/],
    [{ ...pair, c: pair.a }, /^400 No file is taken as "c"/],
    [{ ...pair, bar: "9-14" }, /^400 There is no setting "bar"/],
    [{ ...pair, bars: "14-9" }, /^400 "bars" must be two bar numbers/],
    [{ ...pair, bars: "90-99" }, /^422 later\.mid: it has only 14 bars/],
    [{ a: pair.a, b: join(cwd, "earlier.mid") }, /^400 .*reads no paths/],
    [{ a: pair.a, b: new File([join(cwd, "earlier.mid")], "@list.txt") }, /^422 @list\.txt/],
  ])("gets its reason, and the server goes on (%#)", async (fields, expected) => {
    expect(await refusal(server.post("compare", fields))).toMatch(expected);
    expect((await server.post("compare", pair)).status).toBe(200);
    expect(readdirSync(server.temporary)).toEqual([]);
  });

  it("is refused when it is not a form, is cut off, or passes the limit unannounced", async () => {
    const url = `${server.url}api/compare`;
    expect(await refusal(fetch(url, { method: "POST", body: "{}" }))).toMatch(/^415 .*multipart/);
    expect(await raw(url, unfinished).status).toBe(400);
    expect(await raw(url, { ...unfinished, body: unfinished.body + "0".repeat(2e6) }).status).toBe(
      413,
    );
    expect(readdirSync(server.temporary)).toEqual([]);
  });

  it("is told when the queue is full, until a client leaves", async () => {
    const small = await startServer(["--max-requests", "1"]);
    const { outgoing } = raw(`${small.url}api/compare`, { ...unfinished, finish: false });
    await expect.poll(() => inHand(small), SLOWLY).toBe(1);
    expect(await refusal(small.post("compare", pair))).toMatch(/^503 .*queue is full/);
    outgoing.destroy();
    await expect.poll(() => inHand(small), SLOWLY).toBe(0);
    expect((await small.post("compare", pair)).status).toBe(200);
    expect(await refusal(small.post("scan", { query: pair.a }))).toMatch(
      /start the server with --in/,
    );
  });
});

describe("a long job", () => {
  const many = (folder) =>
    Array.from({ length: 1200 }, (_, i) => file("later.mid", `${folder}/${i}.mid`));
  async function underWay(busy, signal) {
    const fields = { query: many("q"), in: many("s"), exhaustive: "true" };
    const reader = (await busy.post("scan", fields, { ...STREAMED, signal })).body.getReader();
    expect(new TextDecoder().decode((await reader.read()).value)).toContain('{"progress":');
  }

  it("holds up no other, and ends when its client leaves or the server stops", async () => {
    const busy = await startServer(["--threads", "1"]);
    const client = new AbortController();
    await underWay(busy, client.signal);
    expect((await busy.post("compare", pair)).status).toBe(200);
    expect(await inHand(busy)).toBe(1);
    client.abort();
    await expect.poll(() => inHand(busy), SLOWLY).toBe(0);
    expect(readdirSync(busy.temporary)).toEqual([]);

    await underWay(busy);
    busy.child.kill("SIGINT");
    expect(await busy.ended).toMatchObject({ status: 0, stderr: "" });
    expect(readdirSync(busy.temporary)).toEqual([]);
  });
});

describe("access", () => {
  it("is for localhost and its own page only", async () => {
    const { port } = new URL(server.url);
    const status = (headers) => raw(`${server.url}api/status`, { headers }).status;
    expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await status({ Host: `localhost:${port}`, Origin: `http://localhost:${port}` })).toBe(
      200,
    );
    expect(await status({ Host: `songs.example:${port}` })).toBe(403);
    expect(await status({ Origin: "http://songs.example" })).toBe(403);
    expect(await status({ Origin: "null" })).toBe(403);
  });

  it("from any other address needs a token, and the token is checked", async () => {
    const open = reprise(["serve", "--host", "0.0.0.0", "--port", "0"], { timeout: 20_000 });
    expect(open).toMatchObject({ status: 2, stderr: expect.stringContaining("needs a token") });
    const token = "a-token-for-this-test";
    const guarded = await startServer([], { REPRISE_TOKEN: token });
    const bearing = (given) =>
      guarded.post("compare", pair, { headers: { Authorization: `Bearer ${given}` } });
    expect(await refusal(guarded.post("compare", pair))).toMatch(/^401 .*token/);
    expect((await bearing(`${token}!`)).status).toBe(401);
    expect((await bearing(token)).status).toBe(200);
  });

  it("stores an upload within its own folder, whatever it is called", async () => {
    expect(safePath("../../a/./b.mid")).toBe(join("a", "b.mid"));
    expect(safePath("..\\..\\b.mid")).toBe("b.mid");
    expect(safePath("..")).toBe("upload");
    const a = file("later.mid", join(cwd, "earlier.mid"));
    const b = file("earlier.mid", `${"歌".repeat(200)}.mid`);
    expect((await server.post("compare", { a, b })).status).toBe(200);
    expect(readFileSync(join(cwd, "earlier.mid"))).toEqual(Buffer.from(EARLIER));
  });

  it("says why it cannot start", () => {
    const fault = (...args) => reprise(["serve", ...args], { timeout: 20_000 }).stderr;
    expect(fault("--port", new URL(server.url).port)).toContain("the port is in use");
    expect(fault("--port", "0", "--in", join(cwd, "absent"))).toContain("no such file or folder");
  });
});

describe("a server in trouble", () => {
  it("says so when it cannot store an upload", async () => {
    const { post } = await startServer([], { TMPDIR: join(cwd, "absent") });
    expect(await refusal(post("compare", pair))).toMatch(/^507 The upload cannot be stored/);
  });

  it("fails only the job whose process dies", async () => {
    const dying = `const { emit } = process;
      process.emit = (...event) =>
        event[1]?.command === "motifs" ? process.kill(process.pid, "SIGKILL") : emit.apply(process, event);`;
    const preload = join(tempFolder({ "dying.cjs": dying }), "dying.cjs");
    const { post, temporary } = await startServer([], { NODE_OPTIONS: `--require ${preload}` });
    const [died, lived] = [post("motifs", { source: pair.a }), post("compare", pair)];
    expect(await refusal(died)).toMatch(/^500 The job ended early/);
    expect([(await lived).status, (await post("compare", pair)).status]).toEqual([200, 200]);
    expect(readdirSync(temporary)).toEqual([]);
  });
});
