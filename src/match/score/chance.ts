// How high unrelated songs score. A small network gives the scores that pairs like the one in hand
// reach with a few set chances, from the two songs' sizes and habits. Between those, and beyond,
// the log of the chance is a straight line in the log odds.
import { logSum } from "../../base/arithmetic.ts";
import { Perceptron } from "../../base/perceptron.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { HABITS } from "../prepare/habits.ts";
import fitted from "./chance.table.json" with { type: "json" };
import { couldBeVersions } from "./whole-tune.ts";

export const CHANCES = [0.5, 0.05, 2e-3, 1e-4, 5e-6];
const LOG_CHANCES = CHANCES.map(Math.log);

/**
 * Within a tradition, different tunes share whole phrases far more often than that line says. Pairs
 * that do reach these log odds, and grow rarer by a factor of e with each `decay` nats more.
 */
export const SHARED_PHRASE = { logOdds: 15, decay: 10 };

/** The log odds that unrelated pairs reach with each of `CHANCES`, then the log chance of a shared phrase. */
export type Tail = readonly number[];
export const TAIL_LENGTH = CHANCES.length + 1;

/** log₁₀(1 + odds), and back. */
export const scoreOf = (logOdds: number): number => logSum(logOdds, 0) / Math.LN10;
export const logOddsOf = (score: number): number =>
  score > 15 ? score * Math.LN10 : Math.log(Math.expm1(score * Math.LN10));

const OF_SONG = [
  "novelty",
  "length",
  "surprise",
  "otherNovelty",
  "otherLines",
  "otherSurprise",
  ...HABITS,
];

export const CHANCE_INPUTS = [
  ...["smaller", "larger", "apart"].flatMap((song) => OF_SONG.map((name) => `${song}.${name}`)),
  "couldBeVersions",
];

/** The first line stands for the melody, also where the melody rests throughout. */
function traitsOf(lines: readonly EncodedLine[]): number[] {
  const { line, surprise, habits } = lines[0]!;
  let [novelty, length, otherNovelty, otherLines, otherNats] = [0, 0, 0, 0, 0];
  for (const each of lines) {
    if (each.line === line) {
      novelty += each.novelty;
      length += each.length;
    } else {
      otherNovelty += each.novelty;
      otherNats += each.novelty * each.surprise;
      otherLines++;
    }
  }
  const others = [
    Math.log1p(otherNovelty),
    Math.log1p(otherLines),
    otherLines ? otherNats / otherNovelty : surprise,
  ];
  return [Math.log(novelty), Math.log(length), surprise, ...others, ...habits];
}

/** Neither song may be without lines. */
export function chanceInputs(
  query: readonly EncodedLine[],
  source: readonly EncodedLine[],
): number[] {
  const [ours, theirs] = [traitsOf(query), traitsOf(source)];
  const [smaller, larger] = ours[0]! <= theirs[0]! ? [ours, theirs] : [theirs, ours];
  const apart = ours.map((value, i) => Math.abs(value - theirs[i]!));
  return smaller.concat(larger, apart, +couldBeVersions(query[0]!, source[0]!));
}

/** The first output is the median, and the next are the logs of the steps to the further quantiles. */
export function tailFrom(outputs: ArrayLike<number>): number[] {
  const tail = [outputs[0]!];
  for (let k = 1; k < CHANCES.length; k++) tail.push(tail[k - 1]! + Math.exp(outputs[k]!));
  return [...tail, outputs[CHANCES.length]!];
}

let network: Perceptron | undefined;

/** A song whose notes are all ignored has no lines, and reaches no odds. */
const NO_ODDS: Tail = [...CHANCES.map((_, k) => k - 100), -100];

export function tailOf(query: readonly EncodedLine[], source: readonly EncodedLine[]): Tail {
  if (!query.length || !source.length) return NO_ODDS;
  network ??= new Perceptron(fitted, CHANCE_INPUTS);
  return tailFrom(network.run(chanceInputs(query, source)));
}

/** The chance that an unrelated pair with this tail reaches these log odds. */
export function chanceOf(logOdds: number, tail: Tail): number {
  let k = 1;
  while (k < CHANCES.length - 1 && logOdds > tail[k]!) k++;
  const steps = (logOdds - tail[k - 1]!) / (tail[k]! - tail[k - 1]!);
  // Below the median, the chance of falling short shrinks as that of reaching does above it.
  if (steps < 0) return 1 - 0.5 * Math.exp(-2 * steps * (LOG_CHANCES[1]! - LOG_CHANCES[0]!));
  const ofPhrase =
    tail[CHANCES.length]! - Math.max(logOdds - SHARED_PHRASE.logOdds, 0) / SHARED_PHRASE.decay;
  return Math.exp(
    Math.max(LOG_CHANCES[k - 1]! + steps * (LOG_CHANCES[k]! - LOG_CHANCES[k - 1]!), ofPhrase),
  );
}
