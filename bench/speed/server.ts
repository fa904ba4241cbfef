// The API against the library, and under load. The server is started here, on loopback.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import type * as Library from "../../src/index.ts";
import { pop909 } from "../support/data.ts";
import { megabytes, post, withServer } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";

const built = (name: string) => new URL(`../../dist/${name}`, import.meta.url);
const SCANS = 3;
const CLIENTS = 50;
const LOAD_MS = 60_000;
const SAMPLES = 12;

async function scanTimes(
  url: string,
  library: typeof Library,
  query: string,
  folder: string,
): Promise<Row> {
  const ways = {
    api: async () =>
      (await post(`${url}api/scan`, { query: new File([readFileSync(query)], "q") })).json(),
    direct: () => library.scan([query], { in: [folder] }),
  };
  const best = { api: Infinity, direct: Infinity };
  for (let run = 0; run < SCANS; run++) {
    for (const way of ["api", "direct"] as const) {
      const start = performance.now();
      const [result] = await ways[way]();
      best[way] = Math.min(best[way], performance.now() - start);
      if (!result?.searched) throw new Error(`the ${way} scan failed`);
    }
  }
  return {
    work: `A song against the POP909 folder, through the API (best of ${SCANS})`,
    measured: `${best.api.toFixed(0)} ms, ${(best.api / best.direct).toFixed(2)}×`,
    baseline: `the library: ${best.direct.toFixed(0)} ms`,
  };
}

/** Each client compares its own pair again and again, and checks every reply against the library. */
async function load(
  url: string,
  pid: number,
  library: typeof Library,
  songs: string[],
): Promise<Row[]> {
  const clients = [];
  for (let i = 0; i < CLIENTS; i++) {
    const [a, b] = [songs[i]!, songs[i % 5 ? i + 1 : i]!];
    const { score, passages } = await library.compare(a, b, { barlines: "file" });
    const expected = JSON.parse(JSON.stringify({ score, passages }));
    clients.push({ a: readFileSync(a), b: new File([readFileSync(b)], "b"), expected });
  }
  const tally = { sent: 0, failed: 0, mixed: 0 };
  const memory: number[] = [];
  const sampler = setInterval(() => memory.push(megabytes(pid)), LOAD_MS / SAMPLES);
  const end = performance.now() + LOAD_MS;
  await Promise.all(
    clients.map(async ({ a, b, expected }) => {
      while (performance.now() < end) {
        const name = `${tally.sent++}.mid`;
        const reply = await post(`${url}api/compare?barlines=file`, {
          a: new File([a], name),
          b,
        }).catch(() => undefined);
        const { query, score, passages } = reply?.ok
          ? await reply.json()
          : ({} as Library.Comparison);
        if (!reply?.ok) tally.failed++;
        else if (query !== name || !isDeepStrictEqual({ score, passages }, expected)) tally.mixed++;
      }
    }),
  );
  clearInterval(sampler);
  const peak = (third: number) =>
    Math.max(...memory.slice((third * SAMPLES) / 3, ((third + 1) * SAMPLES) / 3)).toFixed(0);
  return [
    {
      work: `${CLIENTS} clients comparing POP909 songs for a minute`,
      measured: `${tally.sent} replies, ${tally.failed} failed, ${tally.mixed} mixed up`,
    },
    {
      work: "Peak memory of the server and its processes in each third of that minute",
      measured: `${peak(0)}, ${peak(1)}, ${peak(2)} MB`,
    },
  ];
}

const section: Section = async (data) => {
  const library: typeof Library = await import(built("index.js").href);
  const folder = join(data, "pop909");
  return withServer(["--in", folder], async ({ url, pid }) => {
    const underLoad = await load(url, pid, library, pop909(data).all);
    return [await scanTimes(url, library, join(data, "rwc", "RWC_P001.mid"), folder), ...underLoad];
  });
};
export default section;
