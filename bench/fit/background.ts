// Counts the background's intervals and rhythms: npx tsx bench/fit/background.ts DATA_FOLDER
import { writeFileSync } from "node:fs";
import { type QuantisedLine, quantise } from "../../src/match/prepare/quantise.ts";
import { leapEntry, paceEntry, SURPRISE_UNIT } from "../../src/match/prepare/rarity.ts";
import { melodiesOf } from "../accuracy/melodies.ts";

const data = process.argv[2]!;
const songs = [
  ...(await melodiesOf(data, "pop909", "fit")),
  ...(await melodiesOf(data, "lead-sheets", "fit")),
];
const quantisedLines = songs.map(({ melody, grid }) => quantise(melody.lines[0]!.notes, grid));

/** Each entry once a song for every figure that it ends, so that a chorus counts as often as a verse. */
function count(size: number, entry: (quantised: QuantisedLine, i: number) => number): Float64Array {
  const counts = new Float64Array(size);
  for (const quantised of quantisedLines) {
    const seen = new Set<string>();
    for (let i = 3; i < quantised.length; i++) {
      const figure = [i, i - 3].map((at) => leapEntry(quantised, at)).join();
      if (!seen.has(figure)) counts[entry(quantised, i)]!++;
      seen.add(figure);
    }
  }
  return counts;
}

/** Surprise of each symbol after two others, each context drawn towards the shorter one below it. */
function surprises(counts: Float64Array, symbols: number): Uint8Array {
  const PRIOR = 12;
  const folded = (size: number) => {
    const sums = new Float64Array(size);
    for (const [entry, value] of counts.entries()) sums[entry % size]! += value;
    return sums;
  };
  let chances: Float64Array = Float64Array.of(1 / symbols);
  for (const level of [folded(symbols), folded(symbols ** 2), counts]) {
    const below = chances;
    chances = level.map((value, entry) => {
      const start = entry - (entry % symbols);
      const total = level.subarray(start, start + symbols).reduce((a, b) => a + b);
      return (value + PRIOR * below[entry % below.length]!) / (total + PRIOR);
    });
  }
  return Uint8Array.from(chances, (chance) =>
    Math.min(127, Math.round(-Math.log(chance) * SURPRISE_UNIT)),
  );
}

const documents = new Float64Array(25 ** 3);
for (const quantised of quantisedLines) {
  const entries = new Set(quantised.pitch.slice(3).map((_, i) => leapEntry(quantised, i + 3)));
  for (const entry of entries) documents[entry]!++;
}
const inverseFrequencies = Uint8Array.from(documents, (holders) =>
  Math.round(Math.log((quantisedLines.length + 2) / (holders + 1)) * SURPRISE_UNIT),
);

const base64 = (bytes: Uint8Array) => Buffer.from(bytes).toString("base64");
const save = (name: string, value: unknown) =>
  writeFileSync(
    new URL(`../../src/match/${name}.table.json`, import.meta.url),
    `${JSON.stringify(value)}\n`,
  );
save("prepare/background", {
  leaps: base64(surprises(count(25 ** 3, leapEntry), 25)),
  paces: base64(surprises(count(4 * 17 ** 2, paceEntry), 17)),
});
save("baselines/frequencies", { inverse: base64(inverseFrequencies) });
console.log(`Counted ${quantisedLines.length} melodies.`);
