import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseMidi } from "midi-file";
import { InputError } from "../../src/base/errors.ts";
import { readPieces } from "../../src/formats/index.ts";
import { analyse } from "../../src/music/song.ts";
import { filesIn, pop909 } from "../support/data.ts";
import type { Row, Section } from "../support/section.ts";

type Job = (bytes: Uint8Array) => unknown;

function parseEvents(bytes: Uint8Array): void {
  try {
    parseMidi(bytes);
  } catch {
    // A file that midi-file refuses costs it only the time until then.
  }
}

async function readAndAnalyse(bytes: Uint8Array): Promise<unknown> {
  try {
    return (await readPieces(bytes)).map((piece) => analyse(piece).melody);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
}

/** The best of some rounds on files in memory, in processor seconds, which other work disturbs least. */
async function againstMidiFile(
  paths: string[],
  job: Job,
  rounds: number,
): Promise<Omit<Row, "work">> {
  const files = paths.map((path) => new Uint8Array(readFileSync(path)));
  const best = [Infinity, Infinity];
  for (let round = 0; round < rounds; round++) {
    for (const [i, each] of [job, parseEvents].entries()) {
      const before = process.cpuUsage();
      for (const bytes of files) await each(bytes);
      const { user, system } = process.cpuUsage(before);
      best[i] = Math.min(best[i]!, (user + system) / 1e6);
    }
  }
  const [ours, theirs] = best as [number, number];
  return {
    measured: `${ours.toFixed(2)} s (${(ours / theirs).toFixed(2)}× the time)`,
    baseline: `midi-file, events alone, ${theirs.toFixed(2)} s`,
  };
}

const formats: Section = async (data) => {
  const web = filesIn(join(data, "web-midi"), /\.(midi?|kar)$/i);
  return [
    {
      work: "Reading POP909 into notes",
      ...(await againstMidiFile(pop909(data).all, readPieces, 5)),
    },
    {
      work: "Reading web-midi and finding its bars and lines, one thread",
      ...(await againstMidiFile(web, readAndAnalyse, 2)),
    },
  ];
};
export default formats;
