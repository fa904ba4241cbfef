// Fits the chance of notes that are copied as they stand: npx tsx bench/fit/copied-notes.ts DATA_FOLDER
// A sum of terms is first fitted to tell copies from what honest pieces share with a training set, and
// from stock figures. It is then scaled so that honest pieces reach each `expect` as often as that says.
import { writeFileSync } from "node:fs";
import { dot, mean } from "../../src/base/arithmetic.ts";
import { seededRandom } from "../../src/base/random.ts";
import {
  COPY_TERMS,
  KINDS,
  SEARCH_TERMS,
  termsOfCopy,
  termsOfSearch,
} from "../../src/match/notes/chance.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import { percent } from "../support/figures.ts";
import { inFull, realSongs } from "../support/world.ts";
import { fitSum } from "./logistic.ts";
import { hasKnownRelatives } from "./rivals.ts";
import { type Searched, searchesAmong, stockPairs } from "./shared-notes.ts";

const STOCK_PAIRS = 3500;
/** Against an honest pair's 1. */
const COPY_WEIGHT = 0.1;

const random = seededRandom(7);
const songs = await inFull(
  (await realSongs(process.argv[2]!)).filter(
    (song) => song.split === "fit" && hasKnownRelatives(song),
  ),
);

/** The terms of each kind of copy, of which only its own are not 0, and then those of the search. */
function measured({ found, works, ...searched }: Searched) {
  const pairs = found.map(({ copy, holders, isCommon }) => ({
    inputs: [
      ...KINDS.flatMap((kind) => termsOfCopy(copy).map((term) => term * +(kind === copy.kind))),
      ...termsOfSearch(works, holders),
    ],
    label: searched.isCopy,
    weight: searched.isCopy ? COPY_WEIGHT * +!isCommon : 1,
  }));
  return { ...searched, pairs };
}

const real = Array.from(searchesAmong(songs, random), measured);
const all = [...real, ...Array.from(stockPairs(songs, STOCK_PAIRS, random), measured)];
const weights = fitSum(all.flatMap(({ pairs }) => pairs));
const bestOf = ({ pairs }: (typeof all)[number]) =>
  Math.max(...pairs.map(({ inputs }) => dot(inputs, weights)));

// The far tail of the honest pieces' best sums is an exponential one.
const best = real
  .filter(({ isCopy }) => !isCopy)
  .map(bestOf)
  .sort((a, b) => b - a);
const tail = best.slice(0, Math.round(0.015 * best.length));
const scale = mean(tail) - tail.at(-1)!;
const atStrong = best[Math.round(STRONG * best.length)]!;

for (const kind of [...new Set(all.map((each) => each.kind))].sort()) {
  const own = all.filter((each) => each.kind === kind);
  console.log(
    `${kind}: ${percent(own.map((each) => bestOf(each) >= atStrong))} of ${own.length} are strong`,
  );
}

const left = [...weights];
const next = (names: readonly string[]) =>
  Object.fromEntries(
    names.map((name) => {
      const weight = left.shift()!;
      const scaled =
        name === "base" ? (weight - atStrong) / scale - Math.log(STRONG) : weight / scale;
      return [name, Number(scaled.toFixed(3))];
    }),
  );
const table = {
  ...Object.fromEntries(KINDS.map((kind) => [kind, next(COPY_TERMS)])),
  search: next(SEARCH_TERMS),
};
writeFileSync(
  new URL("../../src/match/notes/chance.table.json", import.meta.url),
  `${JSON.stringify(table)}\n`,
);
