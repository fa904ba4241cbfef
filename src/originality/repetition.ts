// How much a run of pitches repeats itself beyond what an order-1 Markov chain would. Such a chain
// can keep a key and a rhythm, so those do not tell it from music. But it finds equally likely all
// orders of its pitches that have the same pairs of neighbours, and music prefers the ones that repeat.
import { mean } from "../base/arithmetic.ts";
import { type Random, randomIndex, seededRandom, shuffled } from "../base/random.ts";

const SHUFFLES = 4;
/** A run whose shuffles have fewer different figures is too short, or too plain, to tell. */
const LEAST_FIGURES = 48;

/** One of those orders, each as likely as any other (Kandel et al. 1996, by Wilson's algorithm). */
export function shuffledInPairs(pitches: Int32Array, random: Random): Int32Array {
  const followers: number[][] = [];
  for (let i = 1; i < pitches.length; i++) {
    followers[pitches[i - 1]!] ??= [];
    followers[pitches[i - 1]!]!.push(pitches[i]!);
  }
  // The step by which each pitch is left for the last time must lead on to the final pitch.
  const lastExit: number[] = [];
  const leadsOn = new Set([pitches.at(-1)!]);
  const exitFrom = (pitch: number) => followers[pitch]![lastExit[pitch]!]!;
  followers.forEach((_, start) => {
    for (let pitch = start; !leadsOn.has(pitch); pitch = exitFrom(pitch)) {
      lastExit[pitch] = randomIndex(random, followers[pitch]!.length);
    }
    for (let pitch = start; !leadsOn.has(pitch); pitch = exitFrom(pitch)) leadsOn.add(pitch);
  });
  const exits = followers.map((next, pitch) => {
    const last = pitch in lastExit ? next.splice(lastExit[pitch]!, 1) : [];
    return [...last, ...shuffled(next, random)];
  });
  const order = pitches.slice();
  for (let i = 1; i < order.length; i++) order[i] = exits[order[i - 1]!]!.pop()!;
  return order;
}

/** How many different figures of three notes and of four there are. */
function figuresIn(pitches: Int32Array): number {
  const figures = new Set<number>();
  for (let i = 0, figure = 0; i < pitches.length; i++) {
    figure = ((figure & 0x1fffff) << 7) | pitches[i]!;
    if (i >= 2) figures.add(~(figure & 0x1fffff));
    if (i >= 3) figures.add(figure);
  }
  return figures.size;
}

/** 1 − the different figures in the pitches ÷ those in their shuffles: 0 for a chain, on average. */
export function repetitionOf(pitches: Int32Array): number | undefined {
  const random = seededRandom(pitches.length);
  const byChance = mean(
    Array.from({ length: SHUFFLES }, () => figuresIn(shuffledInPairs(pitches, random))),
  );
  return byChance < LEAST_FIGURES ? undefined : 1 - figuresIn(pitches) / byChance;
}
