// Indexing, scanning and deduplicating, in CPU time on one thread.
import { mkdirSync, realpathSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Duplicates } from "../../src/commands/dedupe/index.ts";
import { scan } from "../../src/commands/scan.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { musicalTime } from "../../src/music/grid.ts";
import { type Note, noteRows } from "../../src/music/notes.ts";
import { count } from "../../src/report/text.ts";
import {
  type Built,
  command,
  cpuSeconds,
  KEPT,
  realCatalogue,
  syntheticCatalogue,
} from "../support/catalogues.ts";
import { loadSong, pop909 } from "../support/data.ts";
import { CLI, timeNode } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";
import { type Composer, composerFrom, originalOf, pieceOf } from "../support/synthetic.ts";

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

const BORROWERS = 40;

/** Whole songs that are in no catalogue, each with eight bars of a source in its middle. */
function borrowers(composer: Composer, name: string, sources: readonly Note[][]): string[] {
  mkdirSync(join(KEPT, "queries"), { recursive: true });
  const isInside = ([onset]: Note) => onset >= 32 && onset < 64;
  return sources.map((source, n) => {
    const borrowed = source
      .filter(isInside)
      .map(([onset, length, pitch]): Note => [onset, length, pitch + 2]);
    const own = composer.song(1e8 + n).filter((note) => !isInside(note));
    const path = join(KEPT, "queries", `${name}-${n}.mid`);
    writeFileSync(path, writeMidi(pieceOf([...own, ...borrowed])));
    return path;
  });
}

/** On sixteenths, from the first bar in which it sounds. */
async function melodyAt(path: string): Promise<Note[]> {
  const { melody, grid } = await loadSong(path);
  const stepOf = (time: number) =>
    Math.round(4 * (musicalTime(grid, time) - musicalTime(grid, grid.downbeats[0]!))) / 4;
  const rows = noteRows(melody.lines[0]!.notes);
  const start = 4 * Math.floor(stepOf(rows[0]![0]) / 4);
  return rows.map(([onset, length, pitch]) => [stepOf(onset) - start, length, pitch]);
}

const numberOf = (id: string) => Number(id.match(/(\d+)\.mid$/)![1]);

async function syntheticRows(data: string, works: number): Promise<Row[]> {
  const [built, real] = [await syntheticCatalogue(data, works), realCatalogue(data)];
  const composer = await composerFrom(data);
  const numbers = Array.from({ length: BORROWERS }, (_, n) => (n * works) / BORROWERS + 2);
  const songs = pop909(data).heldOut.slice(0, BORROWERS);
  const kinds = {
    synthetic: {
      queries: borrowers(composer, "synthetic", numbers.map(composer.song)),
      isSource: (work: string, n: number) =>
        work.includes("synthetic") && originalOf(numberOf(work)) === numbers[n],
    },
    POP909: {
      queries: borrowers(composer, "real", await Promise.all(songs.map(melodyAt))),
      isSource: (work: string, n: number) => work === realpathSync(songs[n]!),
    },
  };
  const rows = indexRows(`${count(works)} synthetic melodies, in under 2 GB of heap`, built);
  for (const [kind, { queries, isSource }] of Object.entries(kinds)) {
    const scans = await scan(queries, { in: [built.path, real.path] });
    const listed = scans.filter(({ hits }, n) => hits.some(({ work }) => isSource(work, n)));
    rows.push({
      work: `8 planted bars of a ${kind} melody are listed, with the real works beside them`,
      measured: `${listed.length} of ${scans.length}`,
    });
  }
  const wholeCommand = (query: string) =>
    seconds(timeNode([CLI, "scan", query, "--in", built.path, "--in", real.path], 3).seconds);
  return [
    ...rows,
    { work: "Scan a melody, whole command", measured: wholeCommand(kinds.POP909.queries[0]!) },
    { work: "Scan a POP909 arrangement, whole command", measured: wholeCommand(songs[0]!) },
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
