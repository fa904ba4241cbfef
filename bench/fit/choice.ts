/** Fits linear weights so that, of several options, the right one scores highest. */
import type { Curve } from "../../src/music/melody/curves.ts";
import { adam } from "./adam.ts";

export interface Option {
  /** Each has a curve, and adds nothing where it is absent. */
  readonly measures: readonly (number | undefined)[];
  /** Further features, each with one weight. */
  readonly terms: readonly (readonly [index: number, value: number])[];
  /** From 0 to 1: how right this option is. */
  readonly gain: number;
}

export interface Choice {
  readonly options: readonly Option[];
  /** How right it is to take none of them, which scores 0. */
  readonly gainOfNone: number;
  readonly weight: number;
}

const KNOT_QUANTILES = [0.03, 0.25, 0.5, 0.75, 0.97];
const STEPS = 250;

const rounded = (value: number): number => Math.round(value * 100) / 100;

/** Multinomial logistic regression, with `ridge[i]` pulling term i to 0 and curves kept smooth. */
export function fitChoices(
  choices: readonly Choice[],
  ridge: readonly number[],
  smoothness: number,
): { curves: Curve[]; terms: number[] } {
  const knots = knotsOf(choices.flatMap(({ options }) => options));
  let size = ridge.length;
  const starts = knots.map((at) => {
    size += at.length;
    return size - at.length;
  });
  const rows = choices.map(({ options }) => options.map((each) => design(each, knots, starts)));
  const weights = new Float64Array(size);
  const optimiser = adam(weights);
  for (let step = 0; step < STEPS; step++) {
    const gradient = weights.map((weight, i) => weight * (ridge[i] ?? 0.02));
    knots.forEach((at, m) => {
      for (let i = starts[m]! + 1; i < starts[m]! + at.length; i++) {
        const pull = smoothness * (weights[i]! - weights[i - 1]!);
        gradient[i]! += pull;
        gradient[i - 1]! -= pull;
      }
    });
    for (const [c, choice] of choices.entries()) addGradient(choice, rows[c]!, weights, gradient);
    optimiser(gradient, 0.15 * (1 - step / STEPS));
  }
  const fitted = Array.from(weights, rounded);
  return {
    curves: knots.map((at, m) => ({ at, adds: fitted.slice(starts[m], starts[m]! + at.length) })),
    terms: fitted.slice(0, ridge.length),
  };
}

interface Row {
  readonly index: Int32Array;
  readonly value: Float64Array;
}

function knotsOf(options: readonly Option[]): number[][] {
  const length = options.reduce((most, { measures }) => Math.max(most, measures.length), 0);
  return Array.from({ length }, (_, m) => {
    const sorted = Float64Array.from(options.flatMap(({ measures }) => measures[m] ?? [])).sort();
    const at = KNOT_QUANTILES.map((share) => rounded(sorted[Math.floor(share * sorted.length)]!));
    return [...new Set(at)];
  });
}

function design({ measures, terms }: Option, knots: number[][], starts: number[]): Row {
  const entries = [...terms];
  measures.forEach((measure, m) => {
    if (measure === undefined) return;
    const at = knots[m]!;
    const value = Math.min(measure, at.at(-1)!);
    const above = at.findIndex((knot) => knot >= value);
    const share = above ? (value - at[above - 1]!) / (at[above]! - at[above - 1]!) : 1;
    entries.push([starts[m]! + above, share]);
    if (above) entries.push([starts[m]! + above - 1, 1 - share]);
  });
  return {
    index: Int32Array.from(entries, ([index]) => index),
    value: Float64Array.from(entries, ([, value]) => value),
  };
}

/** The loss is minus the log of the expected gain, so that any one of several doublings will do. */
function addGradient(choice: Choice, rows: Row[], weights: Float64Array, gradient: Float64Array) {
  const odds = rows.map(({ index, value }) => {
    let score = 0;
    for (let i = 0; i < index.length; i++) score += weights[index[i]!]! * value[i]!;
    return Math.exp(score);
  });
  const all = odds.reduce((sum, each) => sum + each, 1);
  const right = odds.reduce((sum, o, i) => sum + o * choice.options[i]!.gain, choice.gainOfNone);
  rows.forEach(({ index, value }, r) => {
    const slope = choice.weight * odds[r]! * (1 / all - choice.options[r]!.gain / right);
    for (let i = 0; i < index.length; i++) gradient[index[i]!]! += slope * value[i]!;
  });
}
