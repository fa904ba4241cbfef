/**
 * Picks the decoys from POP909's training songs and the public-domain lead sheets. Run before
 * recordings-chance.ts: tsx bench/fit/recordings-decoys.ts DATA_FOLDER
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DECOY_TICKS } from "../../src/match/recording/decoys.ts";
import { clockOf } from "../../src/music/seconds.ts";
import { filesIn, loadSong, pop909 } from "../support/data.ts";

const EACH = 20;
const NOTES = 40;

const data = process.argv[2]!;
const spread = (paths: string[]) =>
  Array.from({ length: EACH }, (_, i) => paths[Math.floor((i * paths.length) / EACH)]!);
const [pop, sheets] = [
  pop909(data).train,
  filesIn(join(data, "formats/lead-sheets"), /\.mxl$/),
].map(spread);
const table = [];
for (const path of pop!.flatMap((path, i) => [path, sheets![i]!])) {
  const { piece, melody } = await loadSong(path);
  const { onset, duration, pitch, length } = melody.lines[0]!.notes;
  const clock = clockOf(piece.tempos);
  const ticks = (time: number) => Math.round(DECOY_TICKS * clock(time));
  const first = Math.max((length - NOTES) >> 1, 0);
  table.push(
    Array.from(onset.subarray(first, first + NOTES), (time, k) => [
      k && ticks(time) - ticks(onset[first + k - 1]!),
      ticks(time + duration[first + k]!) - ticks(time),
      pitch[first + k],
    ]),
  );
}
writeFileSync("src/match/recording/decoys.table.json", `${JSON.stringify(table)}\n`);
