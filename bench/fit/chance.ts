// Fits how high unrelated songs score by written melody: npx tsx bench/fit/chance.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { seededRandom } from "../../src/base/random.ts";
import { realSongs } from "../support/world.ts";
import { fitChances } from "./chance-network.ts";
import { examinePairs } from "./chance-pairs.ts";
import { hasKnownRelatives } from "./rivals.ts";

const songs = (await realSongs(process.argv[2]!)).filter(
  (song) => song.split === "fit" && hasKnownRelatives(song),
);
const { table } = fitChances(examinePairs(songs, seededRandom(2)), seededRandom(2));
writeFileSync(
  new URL("../../src/match/score/chance.table.json", import.meta.url),
  `${JSON.stringify(table())}\n`,
);
