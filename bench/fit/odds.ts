// Fits the matcher's odds: npx tsx bench/fit/odds.ts DATA_FOLDER [weights]
// It fits the network that shifts the sums of the evidence, and the ceiling that pitches set. With
// `weights` it first fits the sums. A passage's ends depend on those, so each run starts from the last.
import { writeFileSync } from "node:fs";
import { seededRandom } from "../../src/base/random.ts";
import { FEATURES, weights } from "../../src/match/score/weights.ts";
import { realSongs } from "../support/world.ts";
import { examineCases } from "./ranking-loss.ts";
import { fitShift } from "./shift.ts";
import { fitWeights } from "./weights.ts";

const random = seededRandom(1);
const songs = (await realSongs(process.argv[2]!)).filter(({ split }) => split === "fit");
const cases = examineCases(songs, 660, random);

// A sum cannot say how little a narrow walk's notes tell, and would give every note less for them.
const tunes = cases.filter(({ kind }) => !kind.includes("walk"));
if (process.argv[3] === "weights") fitWeights(tunes, random);
const shift = fitShift(cases, random);

const named = (hypothesis: keyof typeof FEATURES) =>
  Object.fromEntries(
    FEATURES[hypothesis].map((name, i) => [name, Number(weights[hypothesis][i]!.toFixed(3))]),
  );
const table = { passage: named("passage"), version: named("version"), ceiling: named("ceiling") };
const path = (name: string) => new URL(`../../src/match/score/${name}.table.json`, import.meta.url);
writeFileSync(path("weights"), `${JSON.stringify(table, null, 1)}\n`);
writeFileSync(path("shift"), `${JSON.stringify(shift)}\n`);
