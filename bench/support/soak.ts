// Clients scan through a server on loopback, while `index` adds works to its catalogue and removes them.
import { execFile } from "node:child_process";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual, promisify } from "node:util";
import type { Scan } from "../../src/index.ts";
import { CLI, megabytes, post, withServer } from "./process.ts";

export interface Soak {
  /** It holds the works that stay. */
  readonly catalogue: string;
  /** The works that come and go: few enough to be added in one commit. */
  readonly passing: string;
  readonly queries: readonly string[];
  readonly clients: number;
  readonly seconds: number;
  /** Memory and the database's size are given for each of so many parts of the time. */
  readonly parts: number;
}

const SAMPLE_MS = 500;

async function reprise(...args: string[]): Promise<string> {
  const run = promisify(execFile)(process.execPath, [CLI, ...args], { maxBuffer: 2 ** 28 });
  return (await run).stdout;
}

/** The command and the server name their inputs differently. */
const unnamed = ({ query: _, provenance, ...scan }: Scan) => ({
  ...scan,
  hashes: provenance?.inputs.map(({ sha256 }) => sha256),
});

/** Every reply must be, in full, what the command gives either with the passing works or without. */
export async function soak({ catalogue, passing, queries, clients, seconds, parts }: Soak) {
  const updates = [[passing], ["--remove", passing]].map(
    (args) => () => reprise("index", ...args, "--to", catalogue, "--threads", "1"),
  );
  const right: ReturnType<typeof unnamed>[][] = [];
  for (const update of updates) {
    await update();
    const lines = await reprise("scan", ...queries, "--in", catalogue, "--json");
    right.push(
      lines
        .trim()
        .split("\n")
        .map((line) => unnamed(JSON.parse(line))),
    );
  }
  const files = queries.map((path) => new File([readFileSync(path)], "query"));

  return withServer(["--in", catalogue], async ({ url, pid }) => {
    const tally = { withThem: 0, without: 0, wrong: 0, updates: 0, failures: [] as string[] };
    const peaks = Array.from({ length: parts }, () => ({ memory: 0, database: 0 }));
    const start = performance.now();
    const elapsed = () => (performance.now() - start) / (1000 * seconds);
    const sampler = setInterval(() => {
      const peak = peaks[Math.min(Math.floor(elapsed() * parts), parts - 1)]!;
      peak.memory = Math.max(peak.memory, megabytes(pid));
      peak.database = statSync(join(catalogue, "works.mdb")).size / 2 ** 20;
    }, SAMPLE_MS);

    let asked = 0;
    async function ask(): Promise<void> {
      const q = asked++ % queries.length;
      const reply = await post(`${url}api/scan`, { query: files[q]! });
      if (!reply.ok) throw new Error(`${reply.status} ${await reply.text()}`);
      const result = unnamed((await reply.json())[0]);
      const state = right.findIndex((results) => isDeepStrictEqual(results[q], result));
      tally[(["withThem", "without"] as const)[state] ?? "wrong"]++;
    }
    const update = () => updates[tally.updates++ % updates.length]!();
    const repeat = async (action: () => Promise<unknown>) => {
      while (elapsed() < 1) await action().catch((error) => tally.failures.push(error.message));
    };
    await Promise.all([update, ...Array(clients).fill(ask)].map(repeat));
    clearInterval(sampler);
    return { ...tally, peaks, works: right.map(([first]) => first!.searched) };
  });
}
