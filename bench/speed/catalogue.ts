// Indexing, scanning and deduplicating, in CPU time on one thread.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplicates } from "../../src/commands/dedupe/index.ts";
import { scan } from "../../src/commands/scan.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { count } from "../../src/report/text.ts";
import {
  type Built,
  command,
  cpuSeconds,
  KEPT,
  realCatalogue,
  syntheticCatalogue,
} from "../support/catalogues.ts";
import { pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";
import { composerFrom, originalOf, pieceOf } from "../support/synthetic.ts";

const seconds = (value: number) => `${value.toPrecision(3)} s`;
const times = (slow: number, fast: number) => `${count(Math.round(slow / fast))}×`;

/** The mean time of a scan, from opening the catalogue to the passages, once it is warm. */
async function scanSeconds(
  queries: string[],
  { path }: Built,
  exhaustive = false,
): Promise<number> {
  const all = async () => {
    for (const query of queries) await scan([query], { in: [path], threads: 1, exhaustive });
  };
  if (!exhaustive) await all();
  return (await cpuSeconds(all)) / queries.length;
}

function indexRows(name: string, built: Built): Row[] {
  const again = command(["index", ...built.sources, "--to", built.path]).seconds;
  return [
    {
      work: `Index ${name}`,
      measured: `${seconds(built.seconds)}, ${((1000 * built.seconds) / built.works).toFixed(2)} ms a work`,
    },
    {
      work: "… on disk, a work",
      measured: `${(built.bytes / built.works / 1000).toFixed(1)} kB`,
    },
    {
      work: "… again, with nothing changed",
      measured: `${seconds(again)} (${times(built.seconds, again)})`,
    },
  ];
}

export const real: Section = async (data) => {
  const built = realCatalogue(data);
  const queries = pop909(data).heldOut.slice(0, 2);
  const [seeded, exhaustive] = [
    await scanSeconds(queries, built),
    await scanSeconds(queries, built, true),
  ];
  return [
    ...indexRows(`the real sets, ${count(built.works)} works`, built),
    {
      work: "Scan a POP909 arrangement against them",
      measured: `${seconds(seeded)} (${times(exhaustive, seeded)})`,
      baseline: `exhaustive ${seconds(exhaustive)}`,
    },
  ];
};

/** Whole songs that are in no catalogue, each with eight bars of a synthetic work in its middle. */
async function borrowers(data: string, sources: number[]): Promise<string[]> {
  const composer = await composerFrom(data);
  mkdirSync(join(KEPT, "queries"), { recursive: true });
  return sources.map((source, n) => {
    const isInside = ([onset]: readonly unknown[]) =>
      (onset as number) >= 32 && (onset as number) < 64;
    const borrowed = composer
      .song(source)
      .filter(isInside)
      .map(([onset, length, pitch]) => [onset, length, pitch + 2] as const);
    const path = join(KEPT, "queries", `${source}.mid`);
    writeFileSync(
      path,
      writeMidi(
        pieceOf([...composer.song(1e8 + n).filter((note) => !isInside(note)), ...borrowed]),
      ),
    );
    return path;
  });
}

const numberOf = (id: string) => Number(id.match(/(\d+)\.mid$/)![1]);

async function syntheticRows(data: string, works: number): Promise<Row[]> {
  const [built, sample] = [
    await syntheticCatalogue(data, works),
    await syntheticCatalogue(data, 10_000),
  ];
  const sources = Array.from({ length: 20 }, (_, n) => (n * works) / 20 + 2);
  const queries = await borrowers(data, sources);
  const scans = await scan(queries, { in: [built.path], threads: 1 });
  const found = scans.filter(
    ({ hits }, n) => hits[0] && originalOf(numberOf(hits[0].work)) === sources[n],
  );
  const exhaustive =
    ((await scanSeconds(queries.slice(0, 2), sample, true)) * works) / sample.works;
  const [melody, arrangement] = [
    await scanSeconds(queries, built),
    await scanSeconds(pop909(data).heldOut.slice(0, 5), built),
  ];
  const _million = works === 1_000_000;
  return [
    ...indexRows(`${count(works)} synthetic melodies, in under 2 GB of heap`, built),
    {
      work: "Scan a whole synthetic melody against them",
      measured: `${seconds(melody)} (${times(exhaustive, melody)})`,
      baseline: `exhaustive ${seconds(exhaustive)}, extrapolated from 10,000 works`,
    },
    {
      work: "… its 8 planted bars lead to their source first",
      measured: `${found.length} of ${scans.length}`,
    },
    {
      work: "Scan a POP909 arrangement, all its lines, against them",
      measured: seconds(arrangement),
    },
  ];
}

export const hundredThousand: Section = (data) => syntheticRows(data, 100_000);
export const million: Section = (data) => syntheticRows(data, 1_000_000);

export const duplicates: Section = async (data) => {
  const run = async (works: number) =>
    command<Duplicates>(["dedupe", (await syntheticCatalogue(data, works)).path]);
  const [small, large] = [await run(10_000), await run(100_000)];
  const pairs = (size: number) => (size * (size - 1)) / 2;
  const truePairs = (works: number[]) => {
    const sizes = new Map<number, number>();
    for (const song of works.map(originalOf)) sizes.set(song, (sizes.get(song) ?? 0) + 1);
    return [...sizes.values()].reduce((sum, size) => sum + pairs(size), 0);
  };
  const { groups, works } = large.result;
  const right = groups.reduce((sum, group) => sum + truePairs(group.map(numberOf)), 0);
  const precision = right / groups.reduce((sum, { length }) => sum + pairs(length), 0);
  const recall = right / truePairs([...Array(works).keys()]);
  return [
    {
      work: "Dedupe 100,000 synthetic works",
      measured: `${seconds(large.seconds)} (${(large.seconds / small.seconds).toFixed(1)}×)`,
      baseline: `10,000 works ${seconds(small.seconds)}`,
    },
    {
      work: "… precision and recall of pairs",
      measured: `${precision.toFixed(3)}, ${recall.toFixed(3)}`,
    },
  ];
};
