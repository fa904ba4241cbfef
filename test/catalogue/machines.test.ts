// A catalogue among other processes, in containers, and under a machine's limits.
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { beforeAll, describe, expect, test } from "vitest";
import { index, listWorks } from "../../src/api/index.ts";
import { withWriter } from "../../src/catalogue/open.ts";
import { CLI } from "../support/cli.ts";
import { borrowing, midi, tunes } from "../support/collections.ts";
import { tempFolder, writeFiles } from "../support/folders.ts";

const cwd = tempFolder({ ...tunes("songs", 0, 9), "new.mid": midi(borrowing(500, 7)) });
beforeAll(() => index([join(cwd, "songs")], { to: join(cwd, "saved"), threads: 1 }));

const run = promisify(execFile);
const LIBRARY = JSON.stringify(new URL("../../dist/index.js", import.meta.url));
const program = (code) => [
  "--input-type=module",
  "-e",
  `import { index, listWorks, scan } from ${LIBRARY};\n${code}`,
];

/** Runs a shell script in which `reprise` is the executable. */
const shell = (script, before = []) => {
  const [command, ...args] = [...before, "sh", "-c", `reprise() { "$N" "$CLI" "$@"; }; ${script}`];
  const env = { ...process.env, N: process.execPath, CLI };
  return spawnSync(command, args, { cwd, env, encoding: "utf8" });
};

test("readers and writers come and go", async () => {
  const loop = (action) =>
    program(`
      for (const end = Date.now() + 1000; Date.now() < end; ) {
        await ${action};
        await new Promise((resolve) => setTimeout(resolve, Math.random()));
      }
      console.log((await listWorks("saved")).length);`);
  const actions = ['listWorks("saved")', 'index([], { to: "saved" })'];
  const runs = [...actions, ...actions].map((each) => run(process.execPath, loop(each), { cwd }));
  expect(await Promise.all(runs)).toEqual(Array(4).fill({ stdout: "9\n", stderr: "" }));
});

test("no commit is lost to a reader that began to open the catalogue before it", async () => {
  const to = join(tempFolder(), "saved");
  await index([join(cwd, "songs")], { to, threads: 1 });
  // Such a reader ends by writing the count of commits that it read into the lock file.
  const lateReader = `const fs = require("node:fs"), file = fs.openSync(process.argv[1], "r+");
    const count = new BigUint64Array(1);
    fs.readSync(file, count, 0, 8, 8);
    count[0]--;
    fs.writeSync(file, count, 0, 8, 8);`;
  await withWriter(to, {}, async (writer) => {
    for (const work of [0, 1, 2]) {
      const statements = [{ sheet: "a.csv", time: 0, values: { year: 1900 + work } }];
      writer.putLabel(work, { ...writer.storedLabel(work), statements });
      writer.commit();
      await run(process.execPath, ["-e", lateReader, join(to, "works.mdb-lock")]);
      expect(writer.label(work).metadata).toEqual({ year: 1900 + work });
    }
  });
  const years = (await listWorks(to)).flatMap(({ year }) => year ?? []);
  expect(years).toEqual([1900, 1901, 1902]);
});

describe.skipIf(process.platform !== "linux")("on Linux", () => {
  test("a copy opens, and takes more works, in 64 GB of address space", () => {
    cpSync(join(cwd, "saved"), join(cwd, "copy"), { recursive: true });
    const { stdout, stderr } = shell(
      `ulimit -v ${64 * 2 ** 20}; reprise scan new.mid --in copy && reprise index new.mid --to copy`,
    );
    expect(stderr).toBe("");
    expect(stdout).toMatch(/7\.mid[\s\S]*1 added/);
  });

  test("no more threads start than fit there", () => {
    writeFiles(cwd, tunes("many", 100, 900));
    const { stdout, stderr } = shell(
      `ulimit -v ${64 * 2 ** 20}; reprise index many --to many.reprise --threads 16`,
    );
    expect(stdout).toMatch(/^800 added, .* 0 skipped/);
    expect(stderr).toMatch(/^(Threads that fit within ulimit -v: 2\..*\n)?$/);
  });

  test("a copy whose check is killed is not called damaged", () => {
    cpSync(join(cwd, "saved"), join(cwd, "unchecked"), { recursive: true });
    const dying = 'if (/verify/.test(process.argv[1])) process.kill(process.pid, "SIGKILL");';
    const preload = join(tempFolder({ "dying.cjs": dying }), "dying.cjs");
    expect(
      shell(`export NODE_OPTIONS="-r ${preload}"; reprise index --list --to unchecked`),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/unchecked: cannot check the catalogue: .*SIGKILL/),
    });
  });
});

const CONTAINER = ["unshare", "--map-root-user", "--mount", "--pid", "--kill-child"];
const hasContainers = spawnSync(CONTAINER[0], [...CONTAINER.slice(1), "true"]).status === 0;
if (!hasContainers)
  process.stderr.write("Skipping container tests: unshare is not allowed here.\n");

describe.skipIf(!hasContainers)("in a container", () => {
  test("a disk that is already full gives a message", () => {
    const { stdout, stderr } = shell(
      `mkdir disk && mount -t tmpfs -o size=2m tmpfs disk && mkdir disk/saved &&
       cp -p saved/*.json saved/works.mdb disk/saved && cp -r saved copied && touch copied/works.mdb
       cat /dev/zero >disk/filler 2>/dev/null
       reprise index --list --to disk/saved; echo $?
       reprise index songs --to disk/saved; echo $?
       reprise index songs --to disk/new; echo $?
       (export TMPDIR=$PWD/disk; reprise index --list --to copied); echo $?
       rm disk/filler; reprise index songs --to disk/new`,
      CONTAINER,
    );
    expect(stderr).toMatch(/^(reprise: .*the disk is full\n){4}$/);
    expect(stdout).toMatch(/^(2\n){4}9 added/);
  });

  test("a process with the id of another container's is told so", async () => {
    const inContainer = (code) => [...CONTAINER.slice(1), process.execPath, ...program(code)];
    const holding = `await scan(["new.mid"], { in: ["saved"], threads: 1, onProgress({ stage }) {
      if (stage !== "Choosing works") return;
      console.log(process.pid);
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
    } });`;
    const first = spawn("unshare", inContainer(holding), { cwd });
    try {
      expect(String(await once(first.stdout, "data"))).toBe("1\n");
      const listing = 'console.log(process.pid, (await listWorks("saved")).length);';
      await expect(run("unshare", inContainer(listing), { cwd })).rejects.toThrow(
        /saved: cannot open the catalogue: another container .* same process id \(1\)/,
      );
    } finally {
      first.kill("SIGKILL");
    }
  });
});
