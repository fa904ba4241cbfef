// The package as users get it, in folders outside the checkout. These tests need the npm registry.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { resolve } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { tempFolder, writeFiles } from "../support/folders.ts";
import { blocksOf, lacks, projectFiles, succeeds, usersEnv } from "./support.ts";

const INSTALL_TIMEOUT = 600_000;
const offline = lacks("npm view fflate name --fetch-retries=0", "the install tests");
const manifest = JSON.parse(readFileSync("package.json", "utf8"));

let source;
let tarball;

// The tarball holds the checkout's build, and the git URL makes its own. Some npm versions build on
// packing whatever they are told, so it is done in a copy: other tests are using that build.
beforeAll(() => {
  if (offline) return;
  source = tempFolder();
  for (const path of projectFiles()) cpSync(path, `${source}/${path}`);
  const git = "git -c user.name=Test -c user.email=test@example.com -c commit.gpgsign=false";
  succeeds(`git init -q && git add -A && ${git} commit -q --no-verify -m Test`, source);
  symlinkSync(resolve("node_modules"), `${source}/node_modules`);
  cpSync("dist", `${source}/dist`, { recursive: true });
  succeeds("npm pack --ignore-scripts", source);
  tarball = `${source}/reprise-${manifest.version}.tgz`;
}, INSTALL_TIMEOUT);

/** What each of docs/library.md's snippets must print, in order. */
const PRINTED = [
  /new-song\.mid strong .*londonderry-air\.abc\nmissing\.mid: there is no such file/,
  /^strong: bar 10 is bar 8, moved by 5$/m,
  /^Londonderry Air 1855$/m,
  /^0\.\d+ beside people's 0\.\d+\n[\s\S]*2\.mid has 37 notes of .*korobeiniki\.abc/,
  /^Draw again: that is bar 1 of .*korobeiniki\.abc$/m,
  /londonderry-air\.abc,.*strong/,
  /^(same|strong) 7 \[ 0, 1, 76 \]$/m,
  /^shared-pitches 3$/m,
];

function installedFrom(what) {
  const cwd = tempFolder({ "package.json": '{ "type": "module" }' });
  succeeds(`npm install --prefer-offline --no-audit --no-fund ${what}`, cwd);
  return cwd;
}

describe.skipIf(offline)("installed from a tarball, without install scripts", () => {
  let cwd;
  const installed = (path) => `${cwd}/node_modules/${path}`;
  const reprise = (args) => {
    const { stdout, stderr } = succeeds(`npx --no reprise ${args} --json`, cwd);
    expect(stderr).not.toMatch(/\(node:\d+\)/);
    return JSON.parse(stdout.split("\n")[0]);
  };
  const SONG = "examples/new-song.mid";
  const AIR = "examples/catalogue/londonderry-air.abc";
  const foundAir = { hits: [{ level: "strong", work: expect.stringContaining(AIR) }] };

  beforeAll(() => {
    cwd = installedFrom(`--ignore-scripts "${tarball}"`);
    cpSync(installed("reprise/examples"), `${cwd}/examples`, { recursive: true });
  }, INSTALL_TIMEOUT);

  test("it is under 20 MB, compiled nothing, and brought no optional package", async () => {
    expect(parseInt(succeeds("du -sk node_modules/reprise", cwd).stdout, 10)).toBeLessThan(19_500);
    expect(existsSync(installed("lmdb/build"))).toBe(false);
    const extras = Object.keys({ ...manifest.peerDependencies, ...manifest.devDependencies });
    expect(extras.filter((name) => existsSync(installed(name)))).toEqual([]);
    const listener = createServer().listen(0, "127.0.0.1").unref();
    await once(listener, "listening");
    const queue = `redis://127.0.0.1:${listener.address().port}`;
    expect(() => reprise(`scan ${SONG} --in shard --queue ${queue}`)).toThrow(
      /npm install bullmq ioredis/,
    );
  });

  test("a git URL gives the same files, which run", { timeout: INSTALL_TIMEOUT }, () => {
    const other = installedFrom(`--allow-git=root "git+file://${source}"`);
    const filesIn = (folder) => readdirSync(`${folder}/node_modules/reprise`, { recursive: true });
    // A bundle's name ends in a hash, which the packages' real paths go into.
    const namesIn = (folder) => filesIn(folder).map((name) => name.replace(/-[\w-]{8}\./, "."));
    expect(namesIn(other).sort()).toEqual(namesIn(cwd).sort());
    expect(existsSync(`${other}/node_modules/lmdb/build`)).toBe(false);
    succeeds(`npx --no reprise index ${cwd}/examples/catalogue --to saved`, other);
    const { stdout } = succeeds(`npx --no reprise scan ${cwd}/${SONG} --in saved --json`, other);
    expect(JSON.parse(stdout)).toMatchObject(foundAir);
  });

  test("its code imports every dependency, and no other package", () => {
    const code = readdirSync(installed("reprise/dist"))
      .filter((name) => name.endsWith(".js") && name !== "page.js")
      .map((name) => readFileSync(installed(`reprise/dist/${name}`), "utf8"))
      .join("\n");
    const imports = /(?:^import .*|\bimport\()"(?!node:)((?:@[\w-]+\/)?\w[\w-]*)[^"]*"/gm;
    const used = new Set(Array.from(code.matchAll(imports), ([, name]) => name));
    for (const optional of Object.keys(manifest.peerDependencies)) used.delete(optional);
    expect([...used].sort()).toEqual(Object.keys(manifest.dependencies).sort());
  });

  test("it compares, and writes a report", () => {
    expect(reprise(`compare ${SONG} ${AIR} --html report.html`).level).toBe("strong");
    const page = readFileSync(`${cwd}/report.html`, "utf8");
    expect(page).toContain("londonderry-air");
    expect(page.length).toBeGreaterThan(readFileSync(installed("reprise/dist/page.js")).length / 4);
  });

  test("it scans on two threads", () => {
    const scan = `NODE_DEBUG=worker npx --no reprise scan ${AIR} --in @many.txt --threads 2 --json`;
    const song = readFileSync(SONG);
    // A thread starts only for work that pays for it, which on a faster machine is more.
    const threaded = [500, 2000, 8000].some((works) => {
      const paths = Array.from({ length: works }, (_, i) => `many/${i}.mid`);
      const files = Object.fromEntries(paths.map((path) => [path, song]));
      writeFiles(cwd, { ...files, "many.txt": paths.join("\n") });
      const { stdout, stderr } = succeeds(`${scan} --top 1`, cwd);
      expect(JSON.parse(stdout)).toMatchObject({ searched: works, hits: [{ work: paths[0] }] });
      return stderr.includes("reprise/dist/worker.js");
    });
    expect(threaded).toBe(true);
  });

  test("it saves a catalogue, and scans a copy of it", () => {
    expect(reprise("index examples/catalogue --to saved").works).toBe(8);
    // A copy is checked by a separate script, which has to be in the package too.
    cpSync(`${cwd}/saved`, `${cwd}/copied`, { recursive: true });
    expect(reprise(`scan ${SONG} --in copied`)).toMatchObject(foundAir);
  });

  test("it audits", () => {
    const { runs } = reprise("audit examples/generated --train examples/catalogue --prompt-bars 4");
    expect(runs.map(({ bars }) => bars)).toEqual([8, 8]);
  });

  test("it loads both shipped models", () => {
    expect(reprise(`compare ${AIR} ${AIR} --method siamese`).level).toBe("same");
    const [piece] = reprise("generate --bars 2 --out samples").pieces;
    expect(piece.notes).toBeGreaterThan(0);
  });

  test("it serves the web app, its examples and a scan", async () => {
    const args = ["serve", "--port", "0", "--in", "examples/catalogue"];
    const server = spawn(installed(".bin/reprise"), args, { cwd, env: usersEnv });
    onTestFinished(async () => {
      if (server.kill()) await once(server, "close");
    });
    const [url] = String(await once(server.stdout, "data")).match(/http\S+/);
    expect(await (await fetch(url)).text()).toContain("<script");
    expect(Object.keys(await (await fetch(`${url}api/examples`)).json())).toContain("new-song.mid");
    const body = new FormData();
    body.append("query", new File([readFileSync(SONG)], "song.mid"));
    const reply = await fetch(`${url}api/scan`, { method: "POST", body });
    expect(await reply.json()).toMatchObject([foundAir]);
  });

  test("the library's snippets type-check strictly, with either resolution, and run", () => {
    const snippets = blocksOf("docs/library.md", "ts");
    expect(snippets).toHaveLength(PRINTED.length);
    writeFiles(cwd, {
      ...Object.fromEntries(snippets.map((code, i) => [`snippet-${i}.ts`, code])),
      // Were the types lost, this call would be allowed, and the comment would be the error.
      "snippet-typed.ts": `import { compare } from "reprise";
        // @ts-expect-error
        compare("a", "b", { method: "none" });`,
    });
    const tsc = `"${resolve("node_modules/.bin/tsc")}" --strict --target es2022`;
    const nodeTypes = `--typeRoots "${resolve("node_modules/@types")}" --types node --lib es2022`;
    succeeds(`${tsc} --module nodenext ${nodeTypes} snippet-*.ts`, cwd);
    const withoutNode = [...snippets.keys()].filter((i) => !snippets[i].includes("node:"));
    const files = [...withoutNode, "typed"].map((name) => `snippet-${name}.ts`).join(" ");
    succeeds(`${tsc} --module esnext --moduleResolution bundler --noEmit ${files}`, cwd);
    for (const [i, printed] of PRINTED.entries()) {
      expect(succeeds(`node snippet-${i}.js`, cwd)).toEqual({
        stdout: expect.stringMatching(printed),
        stderr: "",
      });
    }
  });
});
