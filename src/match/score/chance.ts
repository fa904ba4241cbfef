// How high unrelated songs score. From two songs' traits, a small network gives the chance that a
// pair like them, having reached one of a few set log odds, also reaches the next.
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

export function chanceInputs(ours: readonly number[], theirs: readonly number[]): number[] {
  const [smaller, larger] = ours[NOVELTY]! <= theirs[NOVELTY]! ? [ours, theirs] : [theirs, ours];
  return smaller.concat(
    larger,
    ours.map((value, i) => Math.abs(value - theirs[i]!)),
  );
}

/** Each output is the log odds of reaching its knot from the one before. */
export function tailFrom(outputs: Float64Array): number[] {
  let chance = 1;
  return KNOTS.map((_, k) => {
    chance /= 1 + Math.exp(-outputs[k]!);
    return chance;
  });
}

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
