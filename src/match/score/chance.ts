// How high unrelated songs score. They reach some log odds in three ways: by luck, which grows rarer
// quickly; by a formula of their style; and by a whole phrase of their tradition, which grows rarer
// slowly. From two songs' traits, a small network gives each way's rate at log odds of 0, and its fall.
import { countUpTo, logSum } from "../../base/arithmetic.ts";
import { Perceptron } from "../../base/perceptron.ts";
import { SONG_TRAITS } from "../prepare/traits.ts";
import fitted from "./chance.table.json" with { type: "json" };

/** In nats. Between two, and beyond the last, the log of the chance is a straight line. */
export const KNOTS = [-16, -12, -9, -6, -3, 0, 3, 6, 9, 13, 18, 25, 35, 50];

/** The chance that unrelated pairs reach each of `KNOTS`. */
export type Tail = readonly number[];

/** log₁₀(1 + odds), and back. */
export const scoreOf = (logOdds: number): number => logSum(logOdds, 0) / Math.LN10;
export const logOddsOf = (score: number): number =>
  score > 15 ? score * Math.LN10 : Math.log(Math.expm1(score * Math.LN10));

export const CHANCE_INPUTS = ["smaller", "larger", "apart"].flatMap((song) =>
  SONG_TRAITS.map((name) => `${song}.${name}`),
);

const NOVELTY = SONG_TRAITS.indexOf("novelty");

/** Unrelated songs of one style are this near in a trait. A copy is nearer, and must not count less for that. */
const LEAST_APART = 0.25;

export function chanceInputs(ours: readonly number[], theirs: readonly number[]): number[] {
  const [smaller, larger] = ours[NOVELTY]! <= theirs[NOVELTY]! ? [ours, theirs] : [theirs, ours];
  return smaller.concat(
    larger,
    ours.map((value, i) => Math.max(Math.abs(value - theirs[i]!), LEAST_APART)),
  );
}

export const WAYS = [0, 1, 2] as const;

/** Which of the network's outputs is the log of a way's fall for each nat. Luck's is gentler below 0. */
export const fallOf = (way: number, logOdds: number): number =>
  WAYS.length + (way || logOdds >= 0 ? way : WAYS.length);

/** How often a pair reaches some log odds in one way, from the network's outputs. */
export const rateOf = (outputs: Float64Array, way: number, logOdds: number): number =>
  Math.exp(outputs[way]! - logOdds * Math.exp(outputs[fallOf(way, logOdds)]!));

const tailFrom = (outputs: Float64Array): number[] =>
  KNOTS.map(
    (knot) => -Math.expm1(-WAYS.reduce<number>((sum, way) => sum + rateOf(outputs, way, knot), 0)),
  );

let network: Perceptron | undefined;

/** Of two songs with these traits. One without lines has none, and reaches no odds. */
export function tailOf(ours: readonly number[], theirs: readonly number[]): Tail {
  if (!ours.length || !theirs.length) return KNOTS.map(() => 0);
  network ??= new Perceptron(fitted, CHANCE_INPUTS);
  return tailFrom(network.run(chanceInputs(ours, theirs)));
}

/** The chance that an unrelated pair with this tail reaches these log odds. */
export function chanceOf(logOdds: number, tail: Tail): number {
  if (!(logOdds >= KNOTS[0]! && tail[0])) return 1;
  const k = Math.min(countUpTo(KNOTS, logOdds), KNOTS.length - 1);
  const steps = (logOdds - KNOTS[k - 1]!) / (KNOTS[k]! - KNOTS[k - 1]!);
  return tail[k - 1]! * (tail[k]! / tail[k - 1]!) ** steps;
}

/** The log odds that an unrelated pair with this tail reaches with this chance, up to the last knot. */
export function oddsAt(chance: number, tail: Tail): number {
  const k = tail.findIndex((each) => each <= chance);
  if (k <= 0) return k ? KNOTS.at(-1)! : -Infinity;
  const steps = Math.log(chance / tail[k - 1]!) / Math.log(tail[k]! / tail[k - 1]!);
  return KNOTS[k - 1]! + steps * (KNOTS[k]! - KNOTS[k - 1]!);
}
