// Catalogues that the benchmarks build once and use again.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { syntheticArchives } from "./synthetic.ts";

/** A million synthetic works take about 12 GB here. Delete a catalogue to have it timed again. */
export const KEPT = process.env.REPRISE_BENCH_FOLDER ?? join(tmpdir(), "reprise-bench");

export const realSets = (data: string): string[] =>
  [
    "pop909",
    "disputes",
    "mtc-fs-inst",
    "cocopops",
    "rwc",
    "web-midi",
    "nottingham/ABC_cleaned",
    "formats/lead-sheets",
  ].map((set) => join(data, set));

export interface Cost<Result> {
  readonly result: Result;
  /** Of CPU time, user and system. */
  readonly seconds: number;
  /** At its peak, mapped pages of a catalogue included. */
  readonly residentBytes: number;
}

const REPORT = `process.on("exit", () => console.log(JSON.stringify(process.resourceUsage())))`;

/** Runs the built command on one thread, with its heap held under 2 GB. */
export function command<Result>(args: string[]): Cost<Result> {
  const flags = ["--max-old-space-size=1900", "--import", `data:text/javascript,${REPORT}`];
  const { stdout, stderr, status } = spawnSync(
    process.execPath,
    [...flags, "dist/cli.js", ...args, "--json", "--threads", "1"],
    {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
    },
  );
  if (status !== 0) throw new Error(`reprise ${args[0]} failed: ${stderr.slice(-2000)}`);
  const lines = stdout.trim().split("\n");
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(lines.at(-1)!);
  return {
    result: JSON.parse(lines[0]!),
    seconds: (userCPUTime + systemCPUTime) / 1e6,
    residentBytes: 1024 * maxRSS,
  };
}

export interface Built {
  readonly path: string;
  readonly sources: string[];
  readonly works: number;
  readonly bytes: number;
  /** Of CPU time, when it was built. */
  readonly seconds: number;
}

export function built(name: string, sources: string[]): Built {
  const path = join(KEPT, `${name}.reprise`);
  const record = join(KEPT, `${name}.json`);
  if (!existsSync(path) || !existsSync(record)) {
    rmSync(record, { force: true });
    rmSync(path, { recursive: true, force: true });
    const { result, seconds } = command<{ works: number }>(["index", ...sources, "--to", path]);
    writeFileSync(record, JSON.stringify({ works: result.works, seconds }));
  }
  return {
    path,
    sources,
    bytes: statSync(join(path, "works.mdb")).size,
    ...JSON.parse(readFileSync(record, "utf8")),
  };
}

export const realCatalogue = (data: string): Built => built("real", realSets(data));

export const syntheticCatalogue = async (data: string, works: number): Promise<Built> =>
  built(`synthetic-${works}`, await syntheticArchives(data, KEPT, works));

export async function cpuSeconds(action: () => unknown): Promise<number> {
  const before = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}
