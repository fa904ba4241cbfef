// Whether a bar that the works have is telling. A thin or plain bar is there by chance, as are most
// of the bars of a folk tune among a few hundred others. bench/fit/bar-chance.ts fits the table.
import { mean } from "../base/arithmetic.ts";
import { Perceptron } from "../base/perceptron.ts";
import { CHORD_SPREAD, type Sequence } from "../music/layers.ts";
import type { Located } from "./any-barring.ts";
import fitted from "./bar-chance.table.json" with { type: "json" };

export const BAR_INPUTS = [
  ...["notes", "onsets", "pitches", "pitchClasses", "range", "isLine", "gaps"],
  ...["works", "rarestSeed", "usualSeed", "ownSeeds"],
  ...["isExact", "isVerbatim"],
];

/** How near a bar is to its source: 0 at the threshold, 1 with all its notes, and 2 in its key too. */
export const nearnessOf = ({ similarity, semitones }: Located): number =>
  similarity < 1 ? 0 : semitones ? 1 : 2;

export const withNearness = (inputs: readonly number[], nearness: number): number[] => [
  ...inputs,
  +(nearness >= 1),
  +(nearness >= 2),
];

/** `holders` has, for each of the bar's seeds, how many of the `works` hold it. */
export function barInputs(
  { time, pitch }: Sequence,
  holders: readonly number[],
  works: number,
): number[] {
  const gaps = [...time]
    .slice(1)
    .map((onset, i) => onset - time[i]!)
    .filter((gap) => gap > CHORD_SPREAD);
  // One holder is the source.
  const others = [...holders, works].map((count) => Math.log(Math.max(count, 1)));
  return [
    Math.log(pitch.length),
    Math.log(gaps.length + 1),
    Math.log(new Set(pitch).size),
    Math.log(new Set(pitch.map((each) => each % 12)).size),
    (Math.max(...new Set(pitch)) - Math.min(...new Set(pitch))) / 12,
    +(gaps.length + 1 === pitch.length),
    Math.log1p(new Set(gaps.map((gap) => Math.round(12 * gap))).size),
    Math.log(works),
    others.reduce((a, b) => Math.min(a, b)),
    mean(others),
    Math.log1p(holders.filter((count) => count <= 1).length),
  ];
}

/**
 * A bar is a copy when unseen bars like it are as near to some known bar at most this often. Most bars
 * of a single line lie near their limit, and few bars of chords do, so the same share of each is stopped.
 */
const MOST_CHANCE = { line: 0.04, chords: 0.25 };

let network: Perceptron | undefined;

/** The network gives the log of that chance. */
export function isTelling({ copy, inputs }: { copy: Located; inputs: readonly number[] }): boolean {
  network ??= new Perceptron(fitted, BAR_INPUTS);
  return (
    network.run(withNearness(inputs, nearnessOf(copy)))[0]! <=
    Math.log(MOST_CHANCE[inputs[BAR_INPUTS.indexOf("isLine")] ? "line" : "chords"])
  );
}
