// Fits the weights of the matcher's evidence: npx tsx bench/fit/weights.ts DATA_FOLDER
// Paths depend on the weights, so each run starts from the last; two or three runs settle.
import { writeFileSync } from "node:fs";
import { dot, mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { shortlist } from "../../src/match/align/prefilter.ts";
import type { EncodedLine } from "../../src/match/prepare/encode.ts";
import { reprise } from "../../src/match/reprise.ts";
import { TERMS } from "../../src/match/score/evidence.ts";
import {
  logOdds as eitherOf,
  examine,
  type Features,
  type oddsOf,
} from "../../src/match/score/odds.ts";
import { FEATURES, weights } from "../../src/match/score/weights.ts";
import type { Song } from "../../src/music/song.ts";
import { casesFrom, fittingPools } from "./cases.ts";
import { minimise } from "./minimise.ts";

const random = seededRandom(1);
const cases = casesFrom(await fittingPools(process.argv[2]!), 600, 50, random);

const prepared = new Map<Song, EncodedLine[]>();
function featuresOf(query: EncodedLine[], song: Song): Features {
  if (!prepared.has(song)) prepared.set(song, reprise.prepare(song));
  const pairing = shortlist(query, prepared.get(song)!)[0]!;
  return examine(pairing.query, pairing.source, pairing.candidates);
}
const examined = cases.map(({ kind, query, related, unrelated }) => {
  const encodedLines = reprise.prepare(query);
  const against = (songs: Song[]) => songs.map((song) => featuresOf(encodedLines, song));
  return { kind, related: against(related), unrelated: against(unrelated) };
});

const SPLIT = weights.passage.length;
const values = Float64Array.from([...weights.passage, ...weights.version]);
weights.passage = values.subarray(0, SPLIT);
weights.version = values.subarray(SPLIT);

// The fit sees the plain sums; the check that pitches bear them out comes after it.
const linear: typeof oddsOf = (hypothesis, features) => dot(features, weights[hypothesis]);
const logOdds = (features: Features) => eitherOf(features, linear);

function addSlope(slope: Float64Array, features: Features, odds: number, amount: number): void {
  if (Math.abs(amount) < 1e-4) return;
  const ofPassage = Math.exp(linear("passage", features.passage) - odds);
  for (let i = 0; i < SPLIT; i++) slope[i]! += amount * ofPassage * features.passage[i]!;
  const { version = [] } = features;
  for (let i = 0; i < version.length; i++)
    slope[SPLIT + i]! += amount * (1 - ofPassage) * version[i]!;
}

/** Some pairs labelled related share nothing that can be heard; they must not steer the fit. */
const HOPELESS = 0.002;
/** The log of the size of catalogue in which a related pair should stand out. */
const CATALOGUE = 5;
const DECAY = 0.008;
const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));

// Each related pair should outrank the case's unrelated ones, and both should fall on their side of
// one threshold, which makes the odds comparable from query to query.
function caseSlope(slope: Float64Array, { related, unrelated }: (typeof examined)[number]): void {
  const rivals = unrelated.map(logOdds);
  const top = Math.max(...rivals);
  const crowd = top + Math.log(rivals.reduce((sum, odds) => sum + Math.exp(odds - top), 0));
  const perRival = Math.exp(CATALOGUE) / rivals.length;
  const loss = (margin: number) =>
    (sigmoid(margin) * sigmoid(-margin)) / (sigmoid(margin) + HOPELESS) / related.length;
  let pressure = 0;
  for (const features of related) {
    const odds = logOdds(features);
    const ranking = loss(odds - crowd - Math.log(perRival));
    pressure += ranking;
    addSlope(slope, features, odds, -ranking - loss(odds - CATALOGUE));
  }
  for (const [i, odds] of rivals.entries()) {
    addSlope(
      slope,
      unrelated[i]!,
      odds,
      pressure * Math.exp(odds - crowd) + perRival * sigmoid(odds - CATALOGUE),
    );
  }
}

/** What a passage's terms are taken to be worth until the data say otherwise. */
const PRIOR: Record<string, number> = {
  equal: 0.3,
  semitoneOff: -0.5,
  toneOff: -0.6,
  thirdOff: -0.8,
  farOff: -1,
  leapRare: 0.3,
  gapRare: 0.25,
  gapNear: -0.3,
  gapFar: -0.7,
  skipCost: -0.7,
  skipInTime: 0.5,
  furtherPassages: 0.5,
  octaveJump: -0.5,
  smaller: -1,
  larger: -1,
};
const names = [...FEATURES.passage, ...FEATURES.version];
const sample = examined.flatMap(({ unrelated }) => unrelated.slice(0, 1));
const spreads = names.map((_, i) => {
  const column = sample.flatMap(({ passage, version }) =>
    i < SPLIT ? passage[i]! : (version?.[i - SPLIT] ?? []),
  );
  const centre = mean(column);
  return Math.max(0.1, Math.sqrt(mean(column.map((value) => (value - centre) ** 2))));
});
const decays = names.map((name, i) => {
  if (name === "base") return 0;
  return i < SPLIT && i < TERMS ? DECAY * Math.max(spreads[i]! ** 2, 8) : DECAY * spreads[i]! ** 2;
});
// Further passages occur only in pairs that are plain already, so the data cannot weigh them.
decays[SPLIT - 1] = 1;
const training = examined.filter((_, i) => i % 4 > 0);
const BATCH = 32;
minimise(
  values,
  spreads.map((spread) => 0.03 / Math.max(spread, 0.3)),
  2000,
  (slope) => {
    for (let n = 0; n < BATCH; n++) caseSlope(slope, pick(training, random));
    for (const [i, value] of values.entries()) {
      slope[i]! += BATCH * decays[i]! * (value - (i < SPLIT ? (PRIOR[names[i]!] ?? 0) : 0));
    }
  },
);

const summary: string[] = [];
for (const kind of new Set(examined.map((each) => each.kind))) {
  const margins = examined
    .filter((each, i) => each.kind === kind && i % 4 === 0)
    .flatMap(({ related, unrelated }) => {
      const rivals = unrelated.map(logOdds);
      return related.map(
        (features) => 1 / (1 + rivals.filter((odds) => odds >= logOdds(features)).length),
      );
    });
  summary.push(`${kind} ${(margins.reduce((a, b) => a + b) / margins.length).toFixed(3)}`);
}
console.log(`Mean reciprocal rank in the quarter of cases left out: ${summary.join(", ")}`);

const named = (names: string[], fitted: Float64Array) =>
  Object.fromEntries(names.map((name, i) => [name, Number(fitted[i]!.toFixed(3))]));
const table = {
  passage: named(FEATURES.passage, weights.passage),
  version: named(FEATURES.version, weights.version),
};
writeFileSync(
  new URL("../../src/match/score/weights.table.json", import.meta.url),
  `${JSON.stringify(table, null, 1)}\n`,
);
