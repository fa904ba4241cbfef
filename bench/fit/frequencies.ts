// Counts the songs that hold each interval 3-gram, for `tversky`: npx tsx bench/fit/frequencies.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { SURPRISE_UNIT, shortEntry, symbolsOf } from "../../src/match/prepare/background.ts";
import { quantise } from "../../src/match/prepare/quantise.ts";
import { songsOf } from "../accuracy/melodies.ts";

const data = process.argv[2]!;
const songs = [
  ...(await songsOf(data, "pop909", "fit")),
  ...(await songsOf(data, "lead-sheets", "fit")),
];
const holders = new Float64Array(25 ** 3);
for (const { melody, grid } of songs) {
  const symbols = symbolsOf(quantise(melody.lines[0]!.notes, grid));
  const entries = symbols.pitch.slice(3).map((_, i) => shortEntry(symbols, "pitch", i + 3));
  for (const entry of new Set(entries)) holders[entry]!++;
}
const inverse = Uint8Array.from(holders, (count) =>
  Math.round(Math.log((songs.length + 2) / (count + 1)) * SURPRISE_UNIT),
);
writeFileSync(
  new URL("../../src/match/baselines/frequencies.table.json", import.meta.url),
  `${JSON.stringify({ inverse: Buffer.from(inverse).toString("base64") })}\n`,
);
