// Timing whole processes, as a user meets them.
import { execFileSync, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));

export interface Timed {
  readonly seconds: number;
  readonly stdout: string;
}

/** Runs Node with these arguments several times, and gives the median run. */
export function timeNode(args: readonly string[], runs = 3, node = [process.execPath]): Timed {
  const all = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(node[0]!, [...node.slice(1), ...args], {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, stdout };
  });
  return all.sort((a, b) => a.seconds - b.seconds)[runs >> 1]!;
}

/** One run of the executable, with its peak resident memory. */
export function measureCommand(args: readonly string[], scratch: string) {
  const [hook, result] = [join(scratch, "peak.cjs"), join(scratch, "peak.txt")];
  const save = `require("node:fs").writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(hook, `process.on("exit", () => ${save});`);
  // A process inherits the peak of the one that it was forked from, so a shell forks it.
  const forked = ["sh", "-c", '"$@"; exit $?', "sh", process.execPath];
  const { seconds } = timeNode(["--require", hook, CLI, ...args], 1, forked);
  return { seconds, megabytes: Number(readFileSync(result, "utf8")) / 1024 };
}

/** Runs `reprise serve` on a free loopback port for as long as `use` does. */
export async function withServer<T>(
  args: readonly string[],
  use: (server: { url: string; pid: number }) => Promise<T>,
): Promise<T> {
  const server = spawn(process.execPath, [CLI, "serve", "--port", "0", ...args], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const url = String(await once(server.stdout, "data")).match(/http\S+/)![0];
    return await use({ url, pid: server.pid! });
  } finally {
    server.kill();
  }
}

export function post(url: string, files: Record<string, File>): Promise<Response> {
  const body = new FormData();
  for (const [field, file] of Object.entries(files)) body.append(field, file);
  return fetch(url, { method: "POST", body });
}

/** The resident memory of a process and its children, in megabytes. */
export const megabytes = (pid: number): number =>
  execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="], { encoding: "utf8" })
    .split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number))
    .filter(([own, parent]) => own === pid || parent === pid)
    .reduce((sum, row) => sum + row[2]! / 1024, 0);

export async function inScratch<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), "reprise-bench-"));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Writes paths as a list, and returns it as a SOURCE. */
export function listOf(paths: readonly string[], file: string): string {
  writeFileSync(file, paths.join("\n"));
  return `@${file}`;
}
