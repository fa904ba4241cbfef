// Timing whole processes, as a user meets them.
import { spawnSync } from "node:child_process";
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
export function timeNode(args: readonly string[], runs = 3): Timed {
  const all = Array.from({ length: runs }, () => {
    const start = performance.now();
    const { status, stdout, stderr } = spawnSync(process.execPath, args, {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    });
    if (status !== 0) throw new Error(`node ${args.join(" ")} failed: ${stderr}`);
    return { seconds: (performance.now() - start) / 1000, stdout };
  });
  return all.sort((a, b) => a.seconds - b.seconds)[runs >> 1]!;
}

/** One run of the executable, with its peak resident memory. */
export function peakMegabytes(args: readonly string[], scratch: string): number {
  const [hook, result] = [join(scratch, "peak.cjs"), join(scratch, "peak.txt")];
  const save = `require("node:fs").writeFileSync(${JSON.stringify(result)}, String(process.resourceUsage().maxRSS))`;
  writeFileSync(hook, `process.on("exit", () => ${save});`);
  timeNode(["--require", hook, CLI, ...args], 1);
  return Number(readFileSync(result, "utf8")) / 1024;
}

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
