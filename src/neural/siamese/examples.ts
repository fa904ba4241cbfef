// The windows of one training batch.
import { pick, type Random, randomIndex, shuffled } from "../../base/random.ts";
import { GENERATORS, generatorOf, HEADLINE_STRENGTH, plagiarise } from "./copies.ts";
import {
  BAR_QUARTERS,
  barIndex,
  type PlainNote,
  WINDOW_BARS,
  WINDOW_QUARTERS,
  type Window,
} from "./windows.ts";

export interface CopiedWindow {
  readonly original: Window;
  readonly copy: Window;
}

/** The paper's data: at most `count` of the windows, each copied once by the generators in turn. */
export const fixedCopies = (
  windows: readonly Window[],
  count: number,
  random: Random,
): CopiedWindow[] =>
  shuffled(windows, random)
    .slice(0, count)
    .map((original, i) => ({
      original,
      copy: plagiarise(original, generatorOf(i), HEADLINE_STRENGTH, random),
    }));

/** The paper's way: originals, then the copy of each, then some other original for each. */
export function paperExamples(
  set: readonly CopiedWindow[],
  pairs: number,
  random: Random,
): Window[] {
  const chosen = Array.from({ length: pairs }, () => randomIndex(random, set.length));
  const another = (i: number) => (i + 1 + randomIndex(random, set.length - 1)) % set.length;
  return [
    ...chosen.map((i) => set[i]!.original),
    ...chosen.map((i) => set[i]!.copy),
    ...chosen.map((i) => set[another(i)]!.original),
  ];
}

/** Originals in a group share a rhythm. */
const GROUP = 4;

/**
 * Ours: originals, then a copy of each. Pop songs can be told apart by rhythm alone, and folk songs
 * cannot, so each rhythm comes with several tunes, and many rhythms are plainer than the songs' own.
 */
export function contrastiveExamples(windows: readonly Window[], pairs: number, random: Random) {
  const originals: Window[] = [];
  while (originals.length < pairs) {
    const first = sometimes(0.15, thinned, inSomeRhythm(pick(windows, random), random), random);
    for (let i = 0; i < GROUP; i++) {
      const window = i ? withTuneOf(first, pick(windows, random)) : first;
      originals.push(sometimes(0.15, withWiderLeaps, window, random));
    }
  }
  return [...originals, ...originals.map((original) => copied(original, random))];
}

type Variation = (window: Window, random: Random) => Window;

/** Varies a window that often. A variation that leaves too few notes to know it by is not made. */
function sometimes(often: number, vary: Variation, window: Window, random: Random): Window {
  const varied = random() < often ? vary(window, random) : window;
  return varied.length >= 5 ? varied : window;
}

const withTuneOf = (rhythm: Window, tune: Window): Window =>
  rhythm.map(([onset, duration], i) => [onset, duration, tune[i % tune.length]![2]]);

/** Each note lasts until the next. */
const legato = (window: Window): Window =>
  window.map(([at, , pitch], i) => [at, (window[i + 1]?.[0] ?? WINDOW_QUARTERS) - at, pitch]);

const inSomeRhythm: Variation = (window, random) =>
  sometimes(0.4, inPlainRhythm, sometimes(0.25, atHalfSpeed, window, random), random);

const atHalfSpeed: Variation = (window) =>
  window
    .filter(([at]) => barIndex(at) < WINDOW_BARS / 2)
    .map(([at, lasts, pitch]) => [2 * at, Math.min(2 * lasts, WINDOW_QUARTERS - 2 * at), pitch]);

/** The same pitches on a grid of equal steps, whose strong ones are filled first. */
const inPlainRhythm: Variation = (window, random) => {
  const steps = pick([3, 4, 4, 6, 6, 8, 8, 12, 16], random);
  const filled = 0.3 + 0.7 * random();
  const rhythm: PlainNote[] = [];
  for (let step = 0; step < WINDOW_BARS * steps; step++) {
    const strong = step % (steps % 3 ? 2 : 3) === 0;
    if (random() < filled ** (strong ? 0.25 : 2))
      rhythm.push([(BAR_QUARTERS * step) / steps, 0, 0]);
  }
  return withTuneOf(legato(rhythm), window);
};

const thinned: Variation = (window, random) => {
  const kept = 0.2 + 0.4 * random();
  return window.filter(() => random() < kept);
};

/** Instruments leap further than voices. */
const withWiderLeaps: Variation = (window, random) => {
  const times = pick([-3, -2, -1, 1, 1, 2, 3], random);
  const octaves = times === 1 ? [-12, 0, 0, 12] : [0];
  return window.map(([at, lasts, pitch]) => [at, lasts, pitch * times + pick(octaves, random)]);
};

/** Mostly by the paper's generators; otherwise, and on top, as people vary a tune. */
function copied(original: Window, random: Random): Window {
  const strength = 0.1 + 0.45 * random();
  const copy =
    random() < 0.7
      ? plagiarise(original, pick(GENERATORS, random), strength, random)
      : resung(original, strength, random);
  const played = sometimes(0.1, pick([legato, detached], random), copy, random);
  return sometimes(0.1, cutShort, played, random);
}

/** Some notes move by a step or two, come early, are sung twice, or are held through the next. */
function resung(window: Window, strength: number, random: Random): Window {
  const notes: PlainNote[] = [];
  for (const [at, lasts, pitch] of window) {
    const last = notes.at(-1);
    const change =
      random() < strength ? pick(["step", "step", "early", "twice", "held"], random) : "";
    if (change === "step")
      notes.push([at, lasts, pitch + pick([-4, -3, -2, -1, 1, 2, 3, 4], random)]);
    else if (change === "twice")
      notes.push([at, lasts / 2, pitch], [at + lasts / 2, lasts / 2, pitch]);
    else if (change === "held" && last)
      notes.splice(-1, 1, [last[0], at + lasts - last[0], last[2]]);
    else if (change === "early" && last) {
      const early = Math.max(at - 0.5, (last[0] + at) / 2);
      notes.splice(-1, 1, [last[0], Math.min(last[1], early - last[0]), last[2]]);
      notes.push([early, at + lasts - early, pitch]);
    } else notes.push([at, lasts, pitch]);
  }
  return notes;
}

const detached = (window: Window): Window =>
  window.map(([at, lasts, pitch]) => [at, lasts / 2, pitch]);

/** As an excerpt of five to seven bars is. */
const cutShort: Variation = (window, random) => {
  const bars = 5 + randomIndex(random, 3);
  const first = pick([0, WINDOW_BARS - bars], random);
  return window.filter(([at]) => barIndex(at) >= first && barIndex(at) < first + bars);
};
