// Nothing is lost: with real processes.
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { zipSync } from "fflate";
import { beforeAll, expect, test } from "vitest";
import { index, listWorks, scan } from "../../src/api/index.ts";
import { CLI, reprise, startReprise } from "../support/cli.ts";
import { borrowing, midi, tunes, until } from "../support/collections.ts";
import { tempFolder, treeOf } from "../support/folders.ts";

const [EARLIER, MORE] = [20, 700];
const root = tempFolder({
  ...tunes("earlier", 0, EARLIER),
  "more.zip": zipSync(tunes("more", 100, 100 + MORE), { level: 0 }),
  "new.mid": midi(borrowing(5000, 7)),
});
const at = (path) => join(root, path);
beforeAll(() => index([at("earlier")], { to: at("base"), threads: 1 }));

function copy() {
  const path = join(tempFolder(), "songs.reprise");
  cpSync(at("base"), path, { recursive: true });
  return path;
}

const update = (to) => ["index", at("more.zip"), "--to", to, "--json", "--threads", "1"];
/** The file is empty for a moment, and names no writer yet. */
const isWriting = (path) => statSync(join(path, "writer.pid"), { throwIfNoEntry: false })?.size;
const sizeOf = (path) => statSync(join(path, "works.mdb")).size;

/** The earlier works are found. Gives how many were searched. */
async function searchable(path) {
  const [{ hits, searched }] = await scan([at("new.mid")], { in: [path], threads: 1 });
  expect(hits[0]).toMatchObject({ work: at("earlier/7.mid"), level: "strong" });
  return searched;
}

test("a kill at any moment leaves every earlier work searchable, and a rerun completes it", async () => {
  const path = copy();
  let works = EARLIER;
  // As it begins, as a commit is being written, and some way past one.
  for (const [waitForGrowth, ms] of [
    [false, 0],
    [true, 0],
    [true, 1],
    [true, 30],
  ]) {
    const size = sizeOf(path);
    rmSync(join(path, "writer.pid"), { force: true });
    const { child, ended } = startReprise(update(path));
    await until(
      () => child.exitCode !== null || (waitForGrowth ? sizeOf(path) > size : isWriting(path)),
    );
    await sleep(ms);
    child.kill("SIGKILL");
    await ended;
    const now = await searchable(path);
    expect(now).toBeGreaterThanOrEqual(works);
    expect(await listWorks(path)).toHaveLength(now);
    works = now;
  }
  expect(reprise(update(path)).json).toMatchObject({
    added: EARLIER + MORE - works,
    works: EARLIER + MORE,
  });
});

test.each([
  [{ "writer.mdb": "" }],
  [{ "works.mdb.part": "half", ".reprise-catalogue.json.1.part": "{" }],
  [{ "works.mdb.part": "half", "reprise-catalogue.json": '{"format":1}' }],
])("a run that was killed while making the catalogue is completed: %j", async (files) => {
  expect(await index([at("earlier")], { to: tempFolder(files), threads: 1 })).toMatchObject({
    works: EARLIER,
  });
});

test("a full disk gives a clear error and a sound catalogue", async () => {
  const path = copy();
  const blocks = Math.ceil(sizeOf(path) / 512) + 100;
  const { status, stderr } = spawnSync(
    "sh",
    ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", process.execPath, CLI, ...update(path)],
    { encoding: "utf8" },
  );
  expect(stderr).toMatch(
    /reprise: .*songs\.reprise: cannot write the catalogue: .*(disk is full|size limit)/,
  );
  expect(status).toBe(2);
  expect(await searchable(path)).toBe(EARLIER);
  expect(reprise(update(path)).json.works).toBe(EARLIER + MORE);
});

test("scans run during an update, and a second writer waits", async () => {
  const path = copy();
  const first = startReprise(update(path));
  await until(() => isWriting(path));
  first.child.kill("SIGSTOP");
  const second = startReprise(update(path));
  try {
    await until(() => second.output.stderr);
    expect(second.output.stderr).toContain(`Waiting for process ${first.child.pid}`);
    expect(await searchable(path)).toBeLessThan(EARLIER + MORE);
  } finally {
    first.child.kill("SIGCONT");
  }
  while (first.child.exitCode === null) await searchable(path);
  expect(JSON.parse((await first.ended).stdout)).toMatchObject({ added: MORE });
  expect(JSON.parse((await second.ended).stdout)).toMatchObject({ added: 0, unchanged: MORE });
});

test("runs that make one catalogue at once all add their works", async () => {
  const to = join(tempFolder(), "new/songs.reprise");
  const runs = [1, 2, 3].map(
    (n) => startReprise(["index", at(`earlier/${n}.mid`), "--to", to]).ended,
  );
  expect(await Promise.all(runs)).toMatchObject(Array(3).fill({ status: 0 }));
  expect(await listWorks(to)).toHaveLength(3);
});

test("one process can scan and update at once, and is told of its own second writer", async () => {
  const path = copy();
  let writing;
  const write = () => index([at("more.zip/more/100.mid")], { to: path, threads: 1 });
  const onProgress = ({ stage }) => {
    if (stage === "Choosing works") writing ??= Promise.allSettled([write(), write()]);
  };
  await scan([at("new.mid"), at("earlier")], { in: [path], threads: 1, onProgress });
  await Promise.all([searchable(path), searchable(path), writing]);
  expect(await writing).toMatchObject([
    { value: { added: 1 } },
    { reason: { message: expect.stringMatching(/already writing/) } },
  ]);
});

const overwrite = (from, to, byte) => (file) => {
  const bytes = readFileSync(file);
  writeFileSync(
    file,
    bytes.fill(byte, Math.floor(from * bytes.length), Math.floor(to * bytes.length)),
  );
};

test.each([
  ["cut short", "works.mdb", (file) => truncateSync(file, statSync(file).size >> 1), /damaged/],
  ["emptied", "works.mdb", (file) => truncateSync(file), /damaged/],
  ["overwritten at its start", "works.mdb", overwrite(0, 0.1, 0xab), /damaged/],
  ["overwritten in its middle", "works.mdb", overwrite(0.4, 0.6, 0x41), /damaged/],
  ["without its database", "works.mdb", rmSync, /damaged/],
  ["without its format", "reprise-catalogue.json", overwrite(0, 1, 0), /damaged/],
  [
    "from a newer release",
    "reprise-catalogue.json",
    (file) => writeFileSync(file, '{"format":99}'),
    /format 99, from a newer release/,
  ],
])(
  "a catalogue that is %s is refused by name and left untouched",
  async (_, name, harm, reason) => {
    const path = copy();
    harm(join(path, name));
    const before = treeOf(path);
    const { status, stderr } = reprise(["scan", at("new.mid"), "--in", path]);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^reprise: .*songs\.reprise: /)]);
    expect(stderr).toMatch(reason);
    await expect(index([at("earlier")], { to: path })).rejects.toThrow(reason);
    expect(treeOf(path)).toEqual(before);
  },
);

test("--to a path that holds something else overwrites nothing", async () => {
  const folder = tempFolder({ "song.mid": "mine", "data.mdb": "another program's" });
  const before = treeOf(folder);
  for (const to of [folder, join(folder, "song.mid")]) {
    await expect(index([at("earlier")], { to })).rejects.toThrow(
      /holds something that is not a catalogue/,
    );
  }
  expect(treeOf(folder)).toEqual(before);
});
