// The baseline is exact-search.py, which needs Python with NumPy. Without those the rows have none.
import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomIndex, seededRandom } from "../../src/base/random.ts";
import type { Audit } from "../../src/commands/audit/result.ts";
import { writeMidi } from "../../src/formats/midi/write.ts";
import { notesFrom } from "../../src/music/notes.ts";
import { type Piece, pitchedParts } from "../../src/music/piece.ts";
import { barsOf, setAt } from "../../src/originality/bars.ts";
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

const audit: Section = (data) =>
  inScratch(async (scratch) => {
    const { train, heldOut } = pop909(data);
    const queries = queriesFrom(await barsIn(heldOut));
    const folder = join(scratch, "generated");
    mkdirSync(folder);
    for (let from = 0; from < QUERIES; from += BARS_A_FILE) {
      writeFileSync(
        join(folder, `${1e6 + from}.mid`),
        fileOf(queries.slice(from, from + BARS_A_FILE)),
      );
    }
    const training = listOf(train, join(scratch, "train.txt"));
    const command = (...flags: string[]) => [
      "audit",
      folder,
      "--train",
      training,
      "--json",
      ...flags,
    ];
    const trainBars = await barsIn(train);
    const rows: Row[] = ["same", "any"].map((keys) => ({
      work: `Audit of ${QUERIES} distinct bars against 80% of POP909, ${keys} key, whole command, one thread, finding their barlines too`,
      measured: `${timeNode([CLI, ...command("--keys", keys, "--threads", "1")], 1).seconds.toFixed(1)} s`,
    }));
    // From here on the barlines are given, as they are to the reference, so the values must be equal.
    const downbeats = Array.from({ length: BARS_A_FILE }, (_, bar) => `${2 * bar} 1 1\n`);
    writeFileSync(join(folder, "beat_midi.txt"), downbeats.join(""));

    for (const [keys, sample] of [
      ["same", 10_000],
      ["any", 800],
    ] as const) {
      const runs = keys === "same" ? 3 : 1;
      const [one, two] = ["1", "2"].map((threads) =>
        timeNode([CLI, ...command("--keys", keys, "--threads", threads, "--per-bar")], runs),
      );
      const rate = QUERIES / one!.seconds;
      const row: Row = {
        work: `With the barlines given, ${keys} key`,
        measured: `${one!.seconds.toFixed(1)} s, ${rate.toFixed(0)} bars/s`,
      };
      if (hasNumpy()) {
        const picked = Array.from({ length: sample }, (_, n) => Math.floor((n * QUERIES) / sample));
        const job = join(scratch, "job.json");
        writeFileSync(
          job,
          JSON.stringify({ train: trainBars, queries: picked.map((i) => queries[i]) }),
        );
        const printed = execFileSync(
          "python3",
          ["bench/speed/exact-search.py", job, keys === "any" ? "12" : "0"],
          { encoding: "utf8" },
        );
        const { originality, queriesPerSecond } = JSON.parse(printed) as {
          originality: number[];
          queriesPerSecond: number;
        };
        const ours = new Map(
          (JSON.parse(one!.stdout) as Audit).perBar!.map((bar) => [
            Number(bar.work.slice(-10, -4)) + bar.bar - 1,
            bar[`${keys}Key`]!,
          ]),
        );
        const equal = picked.filter(
          (i, n) => Math.abs(ours.get(i)! - originality[n]!) < 1e-6,
        ).length;
        row.measured += ` (${(rate / queriesPerSecond).toFixed(1)}×); ${equal} of ${sample} sampled values equal`;
        row.baseline = `NumPy, queries alone: ${queriesPerSecond} bars/s`;
      }
      const same = one!.stdout === two!.stdout ? "the same result" : "ANOTHER RESULT";
      rows.push(row, {
        work: "The same on two threads",
        measured: `${two!.seconds.toFixed(1)} s (${(one!.seconds / two!.seconds).toFixed(2)}×), ${same}`,
      });
    }

    const ofPop909 = ["audit", listOf(heldOut, join(scratch, "held-out.txt")), "--train", training];
    rows.push({
      work: "Peak memory: POP909's held-out songs against the rest, any key",
      measured: `${measureCommand(ofPop909, scratch).megabytes.toFixed(0)} MB`,
    });
    return rows;
  });
export default audit;
