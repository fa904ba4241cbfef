// Fits the weights of the evidence. See odds.ts.
import { dot, logSum, mean } from "../../src/base/arithmetic.ts";
import { pick, type Random } from "../../src/base/random.ts";
import { TERMS } from "../../src/match/score/evidence.ts";
import type { Features } from "../../src/match/score/odds.ts";
import { FEATURES, weights } from "../../src/match/score/weights.ts";
import { minimise } from "./minimise.ts";
import { type Examined, isLeftOut, slopesOf, summaryOf } from "./ranking-loss.ts";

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
  pairsLacking: -1,
  octaveJump: -0.5,
  smaller: -1,
  larger: -1,
};
/** A passage's terms are held nearer to their prior, since long passages rest on them alone. */
const DECAY = { terms: 0.05, others: 0.008 };
const BATCH = 32;

/** It changes `weights`. */
export function fitWeights(cases: readonly Examined[], random: Random): void {
  const SPLIT = weights.passage.length;
  const values = Float64Array.from([...weights.passage, ...weights.version]);
  const ofVersions = values.subarray(SPLIT);
  const oddsOf = ({ passage, version }: Features) =>
    logSum(dot(passage, values), version ? dot(version, ofVersions) : -Infinity);

  function addSlope(slope: Float64Array, features: Features, amount: number): void {
    if (Math.abs(amount) < 1e-4) return;
    const { passage, version = [] } = features;
    const ofPassage = Math.exp(dot(passage, values) - oddsOf(features));
    for (let i = 0; i < SPLIT; i++) slope[i]! += amount * ofPassage * passage[i]!;
    for (let i = 0; i < version.length; i++)
      slope[SPLIT + i]! += amount * (1 - ofPassage) * version[i]!;
  }

  const names = [...FEATURES.passage, ...FEATURES.version];
  const sample = cases.map(({ unrelated }) => pick(unrelated, random).features);
  const spreads = names.map((_, i) => {
    const column = sample.flatMap(({ passage, version }) =>
      i < SPLIT ? passage[i]! : (version?.[i - SPLIT] ?? []),
    );
    const centre = mean(column);
    return Math.max(0.1, Math.sqrt(mean(column.map((value) => (value - centre) ** 2))));
  });
  const decays = names.map((name, i) => {
    // Further passages occur only in pairs that are plain already, so the data cannot weigh them.
    if (name === "furtherPassages") return 1;
    if (name === "base") return 0;
    return i < TERMS
      ? DECAY.terms * Math.max(spreads[i]! ** 2, 8)
      : DECAY.others * spreads[i]! ** 2;
  });
  const training = cases.filter((each, i) => !isLeftOut(each, i));
  const rates = spreads.map((spread) => 0.02 / Math.max(spread, 0.3));
  minimise(values, rates, 2500, (slope) => {
    for (let n = 0; n < BATCH; n++) {
      slopesOf(pick(training, random), oddsOf, (features, amount) =>
        addSlope(slope, features, amount),
      );
    }
    for (const [i, value] of values.entries()) {
      slope[i]! += BATCH * decays[i]! * (value - (i < SPLIT ? (PRIOR[names[i]!] ?? 0) : 0));
    }
  });
  console.log(
    `Mean reciprocal rank in the cases left out, by the sums: ${summaryOf(cases.filter(isLeftOut), oddsOf)}`,
  );
  weights.passage.set(values.subarray(0, SPLIT));
  weights.version.set(ofVersions);
}
