/** Follows a tune that moves between parts: each bar goes to one voice, and a change costs. */
import { allocateNotes, countUpTo, type Notes, type Quarters } from "../notes.ts";
import type { Piece } from "../piece.ts";
import type { Candidate } from "./candidate.ts";
import { sumOfCurves } from "./curves.ts";
import fitted from "./relay.table.json" with { type: "json" };
import type { Setting } from "./setting.ts";

/** Notes `from` up to `to` of one voice. */
export interface Leg {
  readonly voice: Candidate;
  from: number;
  to: number;
}

/** Only the best few voices, and none this far in log odds behind the best, can take the tune. */
const MOST_VOICES = 4;
const FURTHEST_BEHIND = 6;
/** In log odds. */
const CHANGE_COST = 3;
const SUNG_BAR = 3;
/** What the leading voice is worth in a bar where it plays: never less than silence. */
const LEAST_OF_LEADER = 0.5;
/** A phrase ends at a rest this long. */
const PHRASE_REST: Quarters = 0.75;

export const contenders = (ranked: readonly Candidate[]): Candidate[] =>
  ranked.slice(0, MOST_VOICES).filter(({ score }) => score > ranked[0]!.score - FURTHEST_BEHIND);

/** Calls `take` for each bar in which `voice` plays. It reuses the array of measures. */
export function measureBars(
  voice: Candidate,
  leader: Candidate,
  { parts }: Piece,
  { firstBar, lastBar }: Setting,
  take: (bar: number, measures: Float64Array) => void,
): void {
  const { barNotes, barScores, activeBars, noteScore, meanPitch } = voice.survey;
  const leading = leader.survey.barNotes;
  let alone = 0;
  for (let bar = firstBar; bar <= lastBar; bar++) if (barNotes[bar] && !leading[bar]) alone++;
  const measures = new Float64Array(11);
  measures[0] = voice.score - leader.score;
  measures[1] = voice.score;
  measures[2] = alone / activeBars;
  measures[3] = Math.abs(meanPitch - leader.survey.meanPitch);
  measures[4] = voice === leader ? 1 : leader.survey.activeBars / (lastBar - firstBar + 1);
  measures[5] = parts[voice.part]!.program === parts[leader.part]!.program ? 1 : 0;
  let restEnd = 0;
  let rest = 0;
  for (let bar = firstBar; bar <= lastBar; bar++) {
    if (bar >= restEnd) {
      for (restEnd = bar; restEnd <= lastBar && !leading[restEnd]; ) restEnd++;
      rest = restEnd - bar;
    }
    if (!barNotes[bar]) continue;
    let notes = 0;
    let score = 0;
    for (let near = Math.max(bar - 1, firstBar); near <= Math.min(bar + 1, lastBar); near++) {
      notes += barNotes[near]!;
      score += barScores[near]!;
    }
    measures[6] = score / notes;
    measures[7] = score / notes - noteScore;
    measures[8] = notes;
    measures[9] = Math.min(rest, 16);
    measures[10] = voice === leader ? 1 : 0;
    take(bar, measures);
  }
}

/** What the file says outright: that the leader is the tune throughout, or when there is singing. */
export interface Told {
  readonly named: boolean;
  readonly sung: boolean;
}

/** The tune as legs in time order. `voices[0]` leads. */
export function followTune(
  voices: readonly Candidate[],
  piece: Piece,
  setting: Setting,
  told: Told,
): Leg[] {
  const leader = voices[0]!;
  if (voices.length === 1) return [{ voice: leader, from: 0, to: leader.notes.length }];
  const bars = setting.barEnds.length;
  const sungBars = new Uint8Array(bars);
  if (told.sung) for (const time of piece.syllables) sungBars[countUpTo(setting.barEnds, time)] = 1;
  const worth = new Float64Array(bars * voices.length);
  voices.forEach((voice, v) => {
    measureBars(voice, leader, piece, setting, (bar, measures) => {
      let odds = told.named ? CHANGE_COST : sumOfCurves(fitted.curves, measures);
      if (told.sung) odds += sungBars[bar] ? SUNG_BAR : -SUNG_BAR;
      if (v === 0) odds = told.named ? 4 * CHANGE_COST : Math.max(odds, LEAST_OF_LEADER);
      worth[bar * voices.length + v] = odds;
    });
  });
  return legsOf(bestPath(worth, voices.length), voices, setting.barEnds);
}

/** Viterbi's search: for each bar, the voice that has it. */
function bestPath(worth: Float64Array, voices: number): Uint8Array {
  const bars = worth.length / voices;
  const cameFrom = new Uint8Array(worth.length);
  const totals = new Float64Array(voices).fill(-CHANGE_COST, 1);
  let best = 0;
  for (let bar = 0; bar < bars; bar++) {
    const afterChange = totals[best]! - CHANGE_COST;
    const changedFrom = best;
    best = 0;
    for (let v = 0; v < voices; v++) {
      // On a tie the leader takes over at once, and any other voice as late as it can.
      const stays = v ? totals[v]! > afterChange : totals[v]! >= afterChange;
      cameFrom[bar * voices + v] = stays ? v : changedFrom;
      totals[v] = (stays ? totals[v]! : afterChange) + worth[bar * voices + v]!;
      if (totals[v]! > totals[best]!) best = v;
    }
  }
  const path = new Uint8Array(bars);
  for (let bar = bars - 1; bar >= 0; bar--) {
    path[bar] = best;
    best = cameFrom[bar * voices + best]!;
  }
  return path;
}

function legsOf(path: Uint8Array, voices: readonly Candidate[], barEnds: Float64Array): Leg[] {
  const legs: Leg[] = [];
  for (let bar = 0, end = 1; bar < path.length; bar = end++) {
    while (end < path.length && path[end] === path[bar]) end++;
    const voice = voices[path[bar]!]!;
    const from = bar ? countUpTo(voice.notes.onset, barEnds[bar - 1]!) : 0;
    const to = countUpTo(voice.notes.onset, barEnds[end - 1]!);
    if (from < to) legs.push({ voice, from, to });
  }
  for (let i = 1; i < legs.length; i++) mendSeam(legs[i - 1]!, legs[i]!);
  return legs;
}

/** Phrases ignore barlines: the one voice may finish its phrase, and the other have its pickup. */
function mendSeam(before: Leg, after: Leg): void {
  const early = before.voice.notes;
  const late = after.voice.notes;
  const endOf = ({ onset, duration }: Notes, i: number) => onset[i]! + duration[i]!;
  const joined = (notes: Notes, i: number) => notes.onset[i]! - endOf(notes, i - 1) < PHRASE_REST;
  const entry = late.onset[after.from]!;
  const lastOfTail = Math.min(entry - 0.1, endOf(early, before.to - 1) + 4);
  while (early.onset[before.to]! < lastOfTail && joined(early, before.to)) before.to++;
  const firstOfPickup = Math.max(
    early.onset[before.to - 1]! + 0.1,
    endOf(early, before.to - 1) - 0.1,
    entry - 4,
  );
  while (after.from && late.onset[after.from - 1]! > firstOfPickup && joined(late, after.from)) {
    after.from--;
  }
}

export function joinLegs(legs: readonly Leg[]): Notes {
  const first = legs[0]!;
  if (legs.length === 1 && first.to - first.from === first.voice.notes.length) {
    return first.voice.notes;
  }
  const joined = allocateNotes(legs.reduce((sum, { from, to }) => sum + to - from, 0));
  let at = 0;
  for (const { voice, from, to } of legs) {
    for (let i = from; i < to; i++, at++) {
      joined.onset[at] = voice.notes.onset[i]!;
      joined.duration[at] = voice.notes.duration[i]!;
      joined.pitch[at] = voice.notes.pitch[i]!;
      joined.velocity[at] = voice.notes.velocity[i]!;
    }
  }
  return joined;
}
