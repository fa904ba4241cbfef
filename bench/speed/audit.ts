// The baseline is exact-search.py, which needs Python with NumPy. Without those the rows have none.
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { randomIndex, seededRandom } from "../../src/base/random.ts";
import type { Audit } from "../../src/commands/audit/result.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { notesFrom } from "../../src/music/notes.ts";
import { type Piece, pitchedParts } from "../../src/music/piece.ts";
import { barsOf, setAt } from "../../src/originality/bars.ts";
import { ANY_KEY } from "../../src/originality/nearest.ts";
import { loadSong, pop909 } from "../support/data.ts";
import { CLI, inScratch, listOf, measureCommand, timeNode } from "../support/process.ts";
import type { Row, Section } from "../support/section.ts";

type Bar = [twelfths: number, pitch: number][];

const QUERIES = 100_000;
const BARS_A_FILE = 80;

const hasNumpy = () => spawnSync("python3", ["-c", "import numpy"]).status === 0;

async function barsIn(paths: string[]): Promise<Bar[]> {
  const all: Bar[] = [];
  for (const path of paths) {
    const { piece, grid } = await loadSong(path);
    const bars = barsOf(pitchedParts(piece), grid);
    for (const i of bars.numbers.keys())
      all.push(Array.from(setAt(bars, i), (note) => [note >> 7, note & 127]));
  }
  return all;
}

/** Distinct bars like those of new songs: held-out ones, in several keys, with a note changed. */
function queriesFrom(heldOut: Bar[]): Bar[] {
  const random = seededRandom(1);
  const distinct = new Map<string, Bar>();
  for (let pass = 0; distinct.size < QUERIES; pass++) {
    for (const bar of heldOut.filter((notes) => notes.at(-1)![0] < 48)) {
      const changed = randomIndex(random, bar.length);
      const notes = bar.map(([at, pitch], i): Bar[0] => [
        at,
        pitch + (pass % 9) - 4 + (i === changed ? 1 + randomIndex(random, 3) : 0),
      ]);
      distinct.set([...new Set(notes.map(String))].sort().join(" "), notes);
    }
  }
  return [...distinct.values()].slice(0, QUERIES);
}

function fileOf(bars: Bar[]): Uint8Array {
  const notes = notesFrom(
    bars.flatMap((bar, n) => bar.map(([at, pitch]) => [4 * n + at / 12, 0.5, pitch] as const)),
  );
  const meters = [{ time: 0, beats: 4, unit: 4 }];
  const piece: Piece = {
    format: "midi",
    title: "",
    parts: [{ name: "", notes, drums: false }],
    meters,
    tempos: [],
    syllables: [],
    repairs: [],
  };
  return writeMidi(piece);
}

/** The queries as files, with their barlines given as they are to the baseline, and the audit of them. */
async function prepared(data: string, scratch: string) {
  const { train, heldOut } = pop909(data);
  const queries = queriesFrom(await barsIn(heldOut));
  const folder = join(scratch, "generated");
  mkdirSync(folder);
  for (let from = 0; from < QUERIES; from += BARS_A_FILE) {
    const bars = queries.slice(from, from + BARS_A_FILE);
    writeFileSync(join(folder, `${1e6 + from}.mid`), fileOf(bars));
  }
  const downbeats = Array.from({ length: BARS_A_FILE }, (_, bar) => `${2 * bar} 1 1\n`);
  writeFileSync(join(folder, "beat_midi.txt"), downbeats.join(""));
  const training = listOf(train, join(scratch, "train.txt"));
  return { queries, command: [CLI, "audit", folder, "--train", training, "--json"] };
}

/** The baseline's pace, and how many of a sample of its values the audit has too. */
function againstNumpy(job: string, reach: number, ours: (number | undefined)[]) {
  const printed = execFileSync("python3", ["bench/speed/exact-search.py", job, `${reach}`]);
  const { originality, queriesPerSecond } = JSON.parse(`${printed}`) as {
    originality: number[];
    queriesPerSecond: number;
  };
  const equal = originality.filter((value, n) => Math.abs(ours[n]! - value) < 1e-6).length;
  return { equal, queriesPerSecond };
}

export const bars: Section = (data) =>
  inScratch(async (scratch) => {
    const { queries, command } = await prepared(data, scratch);
    const train = await barsIn(pop909(data).train);
    return (["same", "any"] as const).map((keys): Row => {
      const [runs, sample, reach] = keys === "same" ? [3, 10_000, 0] : [1, 800, ANY_KEY];
      const flags = ["--keys", keys, "--threads", "1", "--per-bar"];
      const { seconds, stdout } = timeNode([...command, ...flags], runs);
      const work = `${QUERIES} distinct bars against 80% of POP909, ${keys} key, one thread`;
      const measured = `${seconds.toFixed(1)} s, ${(QUERIES / seconds).toFixed(0)} bars/s`;
      if (!hasNumpy()) return { work, measured };
      const picked = Array.from({ length: sample }, (_, n) => Math.floor((n * QUERIES) / sample));
      const job = join(scratch, "job.json");
      writeFileSync(job, JSON.stringify({ train, queries: picked.map((i) => queries[i]) }));
      const byNumber = new Map(
        (JSON.parse(stdout) as Audit).perBar!.map((bar) => [
          Number(bar.work.slice(-10, -4)) + bar.bar - 1,
          bar[`${keys}Key`],
        ]),
      );
      const ours = picked.map((i) => byNumber.get(i));
      const { equal, queriesPerSecond } = againstNumpy(job, reach, ours);
      const ratio = (QUERIES / seconds / queriesPerSecond).toFixed(1);
      return {
        work,
        measured: `${measured} (${ratio}×); ${equal} of ${sample} sampled values equal`,
        baseline: `NumPy, queries alone: ${queriesPerSecond} bars/s`,
      };
    });
  });

/** Two processes at once show what two cores can give. */
export const threads: Section = (data) =>
  inScratch(async (scratch) => {
    const { command } = await prepared(data, scratch);
    const on = (count: number) => [...command, "--threads", `${count}`];
    const [one, two] = [timeNode(on(1), 1), timeNode(on(2), 1)];
    const start = performance.now();
    const run = () => promisify(execFile)(process.execPath, on(1), { maxBuffer: 2 ** 30 });
    await Promise.all([run(), run()]);
    const possible = (2000 * one.seconds) / (performance.now() - start);
    const gain = one.seconds / two.seconds;
    const same = one.stdout === two.stdout ? "the same result" : "ANOTHER RESULT";
    return [
      {
        work: `${QUERIES} distinct bars in any key, two threads`,
        measured: `${two.seconds.toFixed(1)} s, ${gain.toFixed(2)}×, ${((100 * gain) / possible).toFixed(0)}% of what two processes gain; ${same}`,
        baseline: `One thread: ${one.seconds.toFixed(1)} s; two processes: ${possible.toFixed(2)}×`,
      },
    ];
  });

export const catalogue: Section = (data) =>
  inScratch(async (scratch) => {
    const { train, heldOut } = pop909(data);
    const [files, saved] = [listOf(train, join(scratch, "train.txt")), join(scratch, "catalogue")];
    timeNode([CLI, "index", files, "--to", saved], 1);
    return [heldOut, heldOut.slice(0, 10)].map((pieces): Row => {
      const list = listOf(pieces, join(scratch, "pieces.txt"));
      const [second, first] = [saved, files].map((source) => {
        const { seconds, megabytes } = measureCommand(["audit", list, "--train", source], scratch);
        return `${seconds.toFixed(1)} s, ${megabytes.toFixed(0)} MB`;
      });
      return {
        work: `${pieces.length} songs of POP909 against a catalogue of ${train.length} others`,
        measured: second!,
        baseline: `Against their files: ${first}`,
      };
    });
  });
