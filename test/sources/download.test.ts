import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { zipSync } from "fflate";
import { afterAll, beforeEach, expect, test, vi } from "vitest";
import { COLLECTIONS } from "../../src/cli/collections.ts";
import { index, inspect, listWorks } from "../../src/index.ts";
import { STALL_MS } from "../../src/sources/download/index.ts";
import { reprise } from "../support/cli.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { midiOf, tarOf } from "./support.ts";

const songs = (...numbers) =>
  Object.fromEntries(numbers.map((n) => [`set/Made Up/Tune ${n}.mid`, midiOf(n)]));
const archive = gzipSync(await tarOf(songs(1, 2, 3)));

let site;
const server = createServer(({ url, headers }, response) => {
  const { body, etag, breakAt } = site;
  if (site.once) return site.once.shift()?.(response, headers) ?? response.writeHead(500).end();
  if (url === "/moved") return response.writeHead(302, { location: "/set.tar.gz" }).end();
  const from = etag && headers["if-range"] === etag ? Number(/\d+/.exec(headers.range)) : 0;
  const status = !body ? 404 : etag && headers["if-none-match"] === etag ? 304 : from ? 206 : 200;
  site.answers.push(status);
  if (status > 300) return response.writeHead(status).end();
  response.writeHead(status, {
    "content-length": body.length - from,
    ...(etag && { etag }),
    ...(site.disposition && { "content-disposition": site.disposition }),
    ...(from && { "content-range": `bytes ${from}-${body.length - 1}/${body.length}` }),
  });
  if (!breakAt) return response.end(body.subarray(from));
  site.breakAt = 0;
  response.write(body.subarray(0, breakAt));
  site.cut = () => response.destroy();
});
await once(server.listen(0, "127.0.0.1"), "listening");
afterAll(() => server.close());
const origin = `http://127.0.0.1:${server.address().port}`;
const url = `${origin}/set.tar.gz`;

let options;
beforeEach(() => {
  site = { body: archive, etag: '"1"', answers: [] };
  options = { to: `${tempFolder()}/songs.reprise`, onProgress: () => site.cut?.() };
});

test.each([
  ["tar.gz", archive],
  ["zip", zipSync(songs(1, 2, 3))],
])(
  "index takes the URL of a %s, names its works by their paths, and fetches it once",
  async (_, body) => {
    site.body = body;
    expect(await index([`${origin}/moved`], options)).toMatchObject({ added: 3, works: 3 });
    const [first] = await listWorks(options.to);
    expect(first).toMatchObject({ title: "Tune 1", artist: "Made Up" });
    expect(await inspect([first.work])).toMatchObject([{ notes: 12 }]);
    expect(await index([`${origin}/moved`], options)).toMatchObject({ added: 0, unchanged: 3 });
    expect(site.answers).toEqual([200, 304]);
  },
);

test.each([
  ["goes on where it stopped", {}, {}, 206, 3],
  ["starts again if the server has no ranges", { etag: "" }, {}, 200, 3],
  ["starts again if the file has changed", {}, { etag: '"2"', body: zipSync(songs(4, 5)) }, 200, 2],
])("a broken download %s", async (_, before, after, status, works) => {
  Object.assign(site, before, { breakAt: 100 });
  await expect(index([url], options)).rejects.toThrow(/connection failed.*Run the command again/);
  Object.assign(site, after, { cut: undefined });
  expect(await index([url], options)).toMatchObject({ added: works, skipped: 0, works });
  expect(site.answers).toEqual([200, status]);
});

test.each([
  [undefined, /set.tar.gz: the server answered 404 Not Found$/],
  [Buffer.from("<html>Sign in</html>"), /set.tar.gz: it is a web page/],
])(
  "a wrong link is refused without its query, and costs the catalogue nothing",
  async (body, cause) => {
    await index([`${url}?key=secret`], options);
    Object.assign(site, { body, etag: '"2"' });
    await expect(index([`${url}?key=secret`], options)).rejects.toThrow(cause);
    expect(await inspect([(await listWorks(options.to))[0].work])).toHaveLength(1);
  },
);

const range =
  (from, to, body = archive, etag = '"1"') =>
  (response) =>
    response
      .writeHead(206, { etag, "content-range": `bytes ${from}-${to - 1}/${body.length}` })
      .end(body.subarray(from, to));

async function breakAt100() {
  site.breakAt = 100;
  await expect(index([url], options)).rejects.toThrow(/connection failed/);
  site.cut = undefined;
}

test("a range that ends early is followed by the next", async () => {
  await breakAt100();
  site.once = [range(100, 150), range(150, archive.length)];
  expect(await index([url], options)).toMatchObject({ added: 3, skipped: 0 });
});

test("a range of another version is not joined to the part", async () => {
  await breakAt100();
  const other = zipSync(songs(4, 5));
  site.once = [range(100, other.length, other, '"2"'), (response) => response.end(other)];
  expect(await index([url], options)).toMatchObject({ added: 2, skipped: 0 });
});

test.each([
  ["tar.gz", archive],
  ["zip", zipSync(songs(1, 2, 3))],
])("a %s that a wrong length cut off is fetched again", async (_, body) => {
  site.body = body.subarray(0, -40);
  await index([url], options).catch(() => {});
  site.body = body;
  expect(await index([url], options)).toMatchObject({ works: 3, skipped: 0 });
  await index([url], options);
  expect(site.answers).toEqual([200, 200, 304]);
});

test("a server that falls silent is given up", async () => {
  const { setTimeout: real } = globalThis;
  const timers = vi.spyOn(globalThis, "setTimeout");
  timers.mockImplementation((act, ms, ...rest) => real(act, ms === STALL_MS ? 200 : ms, ...rest));
  site.once = [(response) => response.write("PK") || true];
  await expect(index([url], options)).rejects.toThrow(/sent nothing for 30 s/);
  timers.mockRestore();
});

test("a new signature makes no second copy, but a query that picks another file does", async () => {
  const works = async (query) => (await index([`${url}?${query}`], options)).works;
  expect([await works("X-Amz-Signature=a"), await works("X-Amz-Signature=b")]).toEqual([3, 3]);
  expect(site.answers).toEqual([200, 304]);
  expect(await works("unknown-seal=c")).toBe(3);
  Object.assign(site, { body: zipSync(songs(4, 5)), etag: '"2"' });
  expect(await works("id=2&X-Amz-Signature=d")).toBe(5);
});

test.each([
  ['attachment; filename="../my tunes.csv"', "my_tunes.csv"],
  ["attachment; filename=x.csv; filename*=UTF-8''%E6%AD%8C.csv", "歌.csv"],
])("a download is named by %s", async (disposition, name) => {
  Object.assign(site, { disposition, body: Buffer.from("abc\nX:1\\nK:C\\nCDEF|GABc|\n") });
  await index([`${origin}/get`], options);
  expect(await index([`${origin}/get`], options)).toMatchObject({ unchanged: 1, works: 1 });
  expect((await listWorks(options.to))[0].work).toMatch(new RegExp(`downloads/\\w+/${name}#1$`));
});

test("only index fetches, and only what was typed", async () => {
  const list = `@${writeFiles(tempFolder(), { list: url })}/list`;
  await expect(inspect([url])).rejects.toThrow(/only index fetches a URL/);
  await expect(index([list], options)).rejects.toThrow(/names no file/);
  expect(site.answers).toEqual([]);
});

test("a scan with nowhere to search names the public collections of the guide", () => {
  const { status, stderr } = reprise(["scan", "song.mid"]);
  expect(status).toBe(2);
  for (const { url } of COLLECTIONS) {
    expect(stderr).toContain(url);
    expect(readFileSync("docs/datasets.md", "utf8")).toContain(url);
  }
});
