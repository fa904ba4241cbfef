// The default method where one work or both are recordings.

import { mean } from "../../base/arithmetic.ts";
import { silenced } from "../../music/recording.ts";
import type { Song } from "../../music/song.ts";
import type { Explanation } from "../explain/passage.ts";
import type { ExplainOptions, Method, Query, Similarity } from "../method.ts";
import { runsOf } from "../prepare/tune.ts";
import {
  BACKGROUND_OF_RECORDINGS,
  LEAST_PITCHES,
  POSSIBLE,
  SAME_SHARE,
  SLIGHT_CHANCE,
  STRONG,
} from "../score/significance.ts";
import { bestAttempt, type Effort } from "./attempts.ts";
import { easeOf, similarityOf } from "./chance.ts";
import { Listener } from "./listener.ts";
import { type HeardPath, passageOf, type Sounded, soundedOn, spanInSound } from "./passages.ts";
import { type Direction, directionsOf, type PairedWork, type PairKind, sideOf } from "./side.ts";
import { trace } from "./trace.ts";

export const scoreIn = (direction: Direction, effort?: Effort): number =>
  bestAttempt(direction.listener, direction.melody.tune, effort).score / easeOf(direction);

export function score(query: PairedWork, source: PairedWork, effort?: Effort): Similarity {
  const { kind, directions } = directionsOf(query, source);
  const scores = directions.map((direction) => scoreIn(direction, effort));
  return similarityOf(kind, directions, scores);
}

const MOST_FINDINGS = 12;
/** A passage after the first must be this unlikely on its own. */
const FURTHER_CHANCE = STRONG / 3;

/** A path runs on through whatever fits a little. Its ends are kept only while they earn this share of its mean. */
const EDGE_SHARE = 0.5;

function trimmed(sounded: Sounded[]): Sounded[] {
  // Per root of a second, so that short notes are not cut for being short.
  const rates = sounded.map(({ gain, from, to }) => gain / Math.sqrt(to - from));
  const least = EDGE_SHARE * mean(rates);
  let best = { sum: 0, from: 0, to: sounded.length };
  for (let to = 1, from = 0, sum = 0; to <= rates.length; to++) {
    sum += rates[to - 1]! - least;
    if (sum > best.sum) best = { sum, from, to };
    if (sum < 0) [sum, from] = [0, to];
  }
  // A few wrong notes at an end are a variant, and worth showing.
  const from = best.from < LEAST_PITCHES ? 0 : best.from;
  return sounded.slice(from, sounded.length - best.to < LEAST_PITCHES ? undefined : best.to);
}

/** The best path, then the best in the rest of the sound, and so on. */
function findingsOf(kind: PairKind, direction: Direction): HeardPath[] {
  const { tune } = direction.melody;
  const findings: HeardPath[] = [];
  const ease = easeOf(direction);
  for (let { listener } = direction; findings.length < MOST_FINDINGS; ) {
    const best = bestAttempt(listener, tune);
    const { chance } = similarityOf(kind, [direction], [best.score / ease]);
    if (findings.length && chance > FURTHER_CHANCE) break;
    // A passage that is worth showing is followed to both of its ends.
    const whole = chance > POSSIBLE ? best : { ...best, from: 0, to: tune.pitch.length };
    const sounded = trimmed(soundedOn(trace(listener.evidence, tune, whole), direction));
    if (!sounded.length) break;
    findings.push({ sounded, chance, repeats: [] });
    if (chance > FURTHER_CHANCE) break;
    listener = new Listener(silenced(listener.recording, [spanInSound(sounded)]));
  }
  return findings;
}

/** A finding whose notes an earlier one holds is a repeat of it. */
function withRepeats(findings: readonly HeardPath[]): HeardPath[] {
  const kept: HeardPath[] = [];
  for (const finding of findings) {
    const [first, last] = [finding.sounded[0]!.note, finding.sounded.at(-1)!.note];
    const earlier = kept.find(({ sounded }) => {
      const [from, to] = [sounded[0]!.note, sounded.at(-1)!.note];
      return Math.min(last, to) - Math.max(first, from) >= 0.75 * Math.max(last - first, to - from);
    });
    if (!earlier) kept.push(finding);
    earlier?.repeats.push(spanInSound(finding.sounded));
    earlier?.repeats.sort((a, b) => a.from - b.from);
  }
  return kept;
}

/** The line that stands out in a mix also runs through its introduction and its solos. */
const SAME_SHARE_OF_MIX = 0.6;

/** Whether the findings cover both melodies. A run of notes that is found once is found wherever it recurs. */
function isThroughout(
  findings: readonly HeardPath[],
  { sound, listener, melody }: Direction,
): boolean {
  const runs = runsOf(melody.song.melody.lines[0]!.notes);
  const sounded = findings.flatMap((finding) => finding.sounded);
  const found = new Set(sounded.flatMap(({ note, error }) => (error ? [] : runs[note]!)));
  const spans = findings.map((finding) => spanInSound(finding.sounded));
  const { onset } = sound.song.melody.lines[0]!.notes;
  const heard = onset.filter((time) =>
    spans.some(({ from, to }) => time > from - 0.2 && time < to),
  );
  return (
    runs.filter((run) => found.has(run)).length >= SAME_SHARE * runs.length &&
    heard.length >=
      (listener.recording.texture === "mix" ? SAME_SHARE_OF_MIX : SAME_SHARE) * onset.length
  );
}

function explain(query: Query, source: Song, { always, scored }: ExplainOptions = {}): Explanation {
  // The two must be told apart even where a work is compared with itself.
  const [ours, theirs] = [sideOf({ ...query }), sideOf(source)];
  const { chance } = scored ?? score(ours, theirs);
  const { kind, directions } = directionsOf(ours, theirs);
  const [direction] = directions;
  if (!direction || (chance > POSSIBLE && !always)) return { passages: [], same: false };
  const findings = findingsOf(kind, direction);
  const passages = withRepeats(findings).map((finding) => passageOf(finding, direction, ours.song));
  const slight = passages.every(({ equalPitches }) => equalPitches < LEAST_PITCHES);
  // One claim has one figure: the leading passage has the pair's, and no other a smaller one.
  const least = slight ? Math.max(chance, SLIGHT_CHANCE) : chance;
  return {
    passages: (slight && !always ? [] : passages).map((passage, i) => ({
      ...passage,
      chance: i ? Math.max(passage.chance, least) : least,
    })),
    same: chance <= STRONG && isThroughout(findings, direction),
    slight,
  };
}

export const listening = {
  name: "reprise",
  background: BACKGROUND_OF_RECORDINGS,
  prepare: sideOf,
  score,
  explain,
} satisfies Method<PairedWork>;
