import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseMidi } from "midi-file";
import { readPieces } from "../../src/formats/index.ts";
import { writtenGrid } from "../../src/music/grid.ts";
import { findLines } from "../../src/music/melody/index.ts";
import { filesIn } from "../support/data.ts";
import type { Section } from "../support/section.ts";

/** Processor seconds, which other work on the machine disturbs less than it does the clock. */
function cpuSeconds(work: () => void): number {
  const before = process.cpuUsage();
  work();
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1e6;
}

const melody: Section = async (data) => {
  let finding = 0;
  let parsing = 0;
  for (const path of filesIn(join(data, "web-midi"), /\.(midi?|kar)$/i)) {
    const bytes = readFileSync(path);
    for (const piece of await readPieces(bytes).catch(() => [])) {
      const grid = writtenGrid(piece);
      finding += cpuSeconds(() => findLines(piece, grid));
    }
    parsing += cpuSeconds(() => {
      try {
        parseMidi(bytes);
      } catch {
        // A file that midi-file refuses costs it only the time until then.
      }
    });
  }
  return [
    {
      work: "Finding the lines of web-midi, one thread",
      measured: `${finding.toFixed(2)} s (${(finding / parsing).toFixed(1)}×)`,
      baseline: `midi-file parsing it ${parsing.toFixed(2)} s`,
    },
  ];
};

export default melody;
