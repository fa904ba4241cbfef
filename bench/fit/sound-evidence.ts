// Fits the worth of agreeing peaks, and then the chance of unrelated pairs: npx tsx bench/fit/sound-evidence.ts DATA_FOLDER
// bench/support/sound-music.ts says which recordings it needs.
import { writeFileSync } from "node:fs";
import { logSum, mean } from "../../src/base/arithmetic.ts";
import { pick, seededRandom } from "../../src/base/random.ts";
import { logChance } from "../../src/match/score/chance-curve.ts";
import { STRONG } from "../../src/match/score/significance.ts";
import {
  evidenceOf,
  PEAK_INPUTS,
  type PeakEvidence,
  TERMS,
  weigh,
} from "../../src/match/sound/evidence.ts";
import type { Overlay } from "../../src/match/sound/overlay.ts";
import { candidatesOf, traitsOf } from "../../src/match/sound/score.ts";
import { Sound } from "../../src/match/sound/sound.ts";
import { keptOf } from "../../src/music/peaks.ts";
import { type Track, tracksOf } from "../support/sound-music.ts";
import { type Disguise, excerptOf, peaksOf, queriesOf } from "../support/sound-queries.ts";
import { minimise } from "./minimise.ts";
import { addSlopes, freshPerceptron } from "./perceptron.ts";
import { fitTail } from "./tail.ts";

const random = seededRandom(5);
const tracks = tracksOf(process.argv[2]!, "fit");
const sources = new Map(tracks.map((track) => [track, new Sound(keptOf(peaksOf(track)))]));

interface Pair {
  readonly name: string;
  readonly traits: number[];
  readonly evidences: PeakEvidence[];
  /** How many pairs it stands for. */
  readonly weight: number;
}

function pairOf(name: string, query: Sound, source: Sound, weight = 1, semitones?: number): Pair {
  const isIt = (overlay: Overlay) =>
    semitones === undefined || Math.abs(overlay.semitones - semitones) < 0.2;
  const overlays = candidatesOf(query, source)
    .filter(isIt)
    .slice(0, semitones === undefined ? undefined : 1);
  const evidences = overlays.map((overlay) => evidenceOf(query, source, overlay));
  return { name, traits: traitsOf(query, source), evidences, weight };
}

const SYNTHESISED = ["band", "drums"] as const;
const COPIES: [Disguise, number, (readonly Track["kind"][])?][] = [
  ["clip", 40],
  ["room", 50],
  ["apart", 20],
  ["tempo", 12],
  ["once", 70],
  ["loop", 70],
  ["shiftedLoop", 12],
  ["faint", 40],
  ["clip", 20, SYNTHESISED],
  ["once", 20, SYNTHESISED],
  ["loop", 20, SYNTHESISED],
];

/** Each copy looks for its source, as heard and as kept, and the source looks for every third. */
const related = COPIES.map(([disguise, count, kinds]) => ({
  name: `${disguise} ${kinds ?? ""}`,
  pairs: queriesOf(tracks, disguise, count, kinds, false).flatMap((copy, i) => {
    const { name, semitones } = copy;
    const [heard, source] = [new Sound(peaksOf(copy)), sources.get(copy.source)!];
    return [
      pairOf(name, heard, source, 1, semitones),
      pairOf(name, heard.asKept, source, 1, semitones),
      ...(i % 3
        ? []
        : [pairOf(name, new Sound(peaksOf(copy.source)), heard.asKept, 1, -semitones)]),
    ];
  }),
}));

/** A track meets every other that shares its sound font or its plainness, and one in so many of the rest. */
const THINNED = { excerpt: 3, whole: 8 };
const isMade = ({ kind }: Track) => kind !== "record" && kind !== "game";

const unrelated = tracks.flatMap((track, i) => {
  const heard = peaksOf(track);
  const excerpt = excerptOf(heard, pick([3, 8, 10, 15, 20, 30], random), random());
  return [excerpt, ...(i % 2 ? [heard] : [])].flatMap((peaks, isWhole) => {
    const query = new Sound(i % 5 ? peaks : keptOf(peaks));
    return tracks.flatMap((other, k) => {
      const step = isMade(track) && isMade(other) ? 1 : THINNED[isWhole ? "whole" : "excerpt"];
      if (other.family === track.family || (i + k) % step) return [];
      return pairOf(`${track.name} ${other.name}`, query, sources.get(other)!, step);
    });
  });
});

/** These share their notes and none of their sound. */
const covers = tracks.flatMap((track) => {
  if (!track.cover) return [];
  const [{ name }, cover] = [track.cover, new Sound(peaksOf(track.cover))];
  return [
    pairOf(name, cover, sources.get(track)!),
    pairOf(name, new Sound(peaksOf(track)), cover.asKept),
  ];
});

const copies = related.flatMap(({ pairs }) => pairs).filter(({ evidences }) => evidences.length);
const sample = copies.flatMap(({ evidences }) => evidences[0]!.rows.slice(0, 10));
const { network, table } = freshPerceptron(PEAK_INPUTS, sample, 12, [0], random);
/** The network's weights, the terms' weights, and those of the traits, which only the fit uses. */
const values = Float64Array.from([
  ...network.weights,
  ...TERMS.map(() => 0),
  -4,
  -0.1,
  -0.1,
  0,
  -1,
]);
const [firstTerm, firstTrait] = [network.weights.length, network.weights.length + TERMS.length];
const model = { worth: network, weights: values.subarray(firstTerm, firstTrait) };
const statisticOf = ({ evidences }: Pair) =>
  Math.max(0, ...evidences.map((evidence) => weigh(evidence, model)));
const sigmoid = (x: number) => 1 / (1 + Math.exp(-x));
const marginOf = (statistic: number, { traits }: Pair) =>
  traits.reduce((sum, trait, i) => sum + trait * values[firstTrait + i]!, statistic);

/** Log odds for a unit of the statistic. */
const STEEPNESS = 4;

function addLoss(pair: Pair, isCopy: boolean, weight: number, slope: Float64Array): void {
  const statistics = pair.evidences.map((evidence) => weigh(evidence, model));
  const statistic = Math.max(...statistics);
  const { rows, terms } = pair.evidences[statistics.indexOf(statistic)]!;
  const odds = sigmoid(STEEPNESS * marginOf(statistic, pair));
  // A copy that is far out of reach pulls little, so that it does not raise everything else.
  const error = weight * (isCopy ? (-(1 - odds) * odds) / (odds + 0.02) : odds);
  if (Math.abs(error) < 1e-3) return;
  for (const [i, term] of terms.entries()) slope[firstTerm + i]! += error * term;
  for (const [i, trait] of pair.traits.entries()) slope[firstTrait + i]! += error * trait;
  const worth = rows.reduce((sum, row) => sum + logSum(network.run(row)[0]!, 0), 1);
  for (const row of rows)
    addSlopes(network, [(error * sigmoid(network.run(row)[0]!)) / worth], slope);
}

/** Each round fits against the unrelated pairs that have come highest in any round. */
const hardest = new Set<Pair>();
for (const rate of [0.02, 0.01, 0.005]) {
  const margins = new Map(unrelated.map((pair) => [pair, marginOf(statisticOf(pair), pair)]));
  for (const pair of unrelated.toSorted((a, b) => margins.get(b)! - margins.get(a)!).slice(0, 600))
    hardest.add(pair);
  const rivals = [...hardest, ...covers.filter(({ evidences }) => evidences.length)];
  minimise(
    values,
    Array.from(values, () => rate),
    500,
    (slope) => {
      for (let n = 0; n < 24; n++) {
        addLoss(pick(copies, random), true, 1, slope);
        addLoss(pick(rivals, random), false, (8 * rivals.length) / copies.length, slope);
      }
      for (let i = 0; i < firstTrait; i++) slope[i]! += 0.02 * values[i]!;
      network.weights.set(values.subarray(0, firstTerm));
    },
  );
}

const samples = unrelated.map((pair) => ({
  name: pair.name,
  statistic: statisticOf(pair),
  traits: pair.traits,
}));
const tail = fitTail(samples, [0.7, 0.3, 0.1, 0.03, 0.01, 0.002, 0.0002], random);
const write = (name: string, value: unknown) =>
  writeFileSync(`src/match/sound/${name}.table.json`, `${JSON.stringify(value)}\n`);
write("evidence", {
  worth: table(),
  weights: Array.from(model.weights, (weight) => Number(weight.toFixed(3))),
});
write("chance", tail);

const isStrong = (pair: Pair) =>
  logChance(tail, statisticOf(pair), pair.traits) <= Math.log(STRONG / 300);
for (const { name, pairs } of related) {
  const shares = [0, 1, 2].map((way) =>
    mean(pairs.filter((_, i) => i % 3 === way).map(isStrong)).toFixed(2),
  );
  console.log(`${name}: strong among 300 as heard, as kept, and reversed: ${shares.join(", ")}`);
}
console.log(`The least likely of ${samples.length} unrelated pairs:`);
const chances = samples.map(({ name, statistic, traits }) => ({
  name,
  statistic,
  log: logChance(tail, statistic, traits),
}));
for (const { name, log, statistic } of chances.sort((a, b) => a.log - b.log).slice(0, 25))
  console.log(Math.exp(log).toExponential(1), statistic.toFixed(2), name);
console.log(JSON.stringify(tail), values.subarray(firstTerm).join(" "));
