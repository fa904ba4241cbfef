/** Makes one line from stretches of several voices. */
import type { Line } from "../line.ts";
import { allocateNotes, countUpTo, type Notes, type Quarters } from "../notes.ts";
import type { Candidate } from "./candidate.ts";

/** Notes `from` up to `to` of one voice. */
export interface Leg {
  readonly voice: Candidate;
  from: number;
  to: number;
}

/** So many notes struck together. */
const CHORD = 3;
/** A phrase ends at a rest this long. */
const PHRASE_REST: Quarters = 0.75;

/** Viterbi's search: for each bar, the voice that has it. */
function bestPath(worth: Float64Array, voices: number, changeCost: number): Uint8Array {
  const bars = worth.length / voices;
  const cameFrom = new Uint8Array(worth.length);
  const totals = new Float64Array(voices).fill(-changeCost, 1);
  let best = 0;
  for (let bar = 0; bar < bars; bar++) {
    const afterChange = totals[best]! - changeCost;
    const changedFrom = best;
    best = 0;
    for (let v = 0; v < voices; v++) {
      // On a tie the first voice takes over at once, and any other as late as it can.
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

/** `worth` has a row for each bar and a column for each voice. A missing voice is silence. */
export function bestLegs(
  voices: readonly (Candidate | undefined)[],
  worth: Float64Array,
  barEnds: Float64Array,
  changeCost: number,
): Leg[] {
  const path = bestPath(worth, voices.length, changeCost);
  const legs: Leg[] = [];
  for (let bar = 0, end = 1; bar < path.length; bar = end++) {
    while (end < path.length && path[end] === path[bar]) end++;
    const voice = voices[path[bar]!];
    if (!voice) continue;
    const from = bar ? countUpTo(voice.notes.onset, barEnds[bar - 1]!) : 0;
    const to = countUpTo(voice.notes.onset, barEnds[end - 1]!);
    if (from < to) legs.push({ voice, from, to });
  }
  if (legs.length > 1) legs.forEach(trimChords);
  for (let i = 1; i < legs.length; i++) mendSeam(legs[i - 1]!, legs[i]!);
  return legs;
}

/** A part that strums until its solo may begin the solo, or end it, in the middle of a bar. */
function trimChords(leg: Leg): void {
  const { stack } = leg.voice;
  const chords = stack.subarray(leg.from, leg.to).filter((notes) => notes >= CHORD).length;
  if (chords > (leg.to - leg.from) / 4) return;
  while (stack[leg.from]! >= CHORD) leg.from++;
  while (stack[leg.to - 1]! >= CHORD) leg.to--;
}

/** Phrases ignore barlines: the one voice may finish its phrase, and the other have its pickup. */
function mendSeam(before: Leg, after: Leg): void {
  const early = before.voice.notes;
  const late = after.voice.notes;
  const endOf = ({ onset, duration }: Notes, i: number) => onset[i]! + duration[i]!;
  const joined = ({ notes, stack }: Candidate, i: number) =>
    notes.onset[i]! - endOf(notes, i - 1) < PHRASE_REST && Math.abs(stack[i]! - stack[i - 1]!) < 2;
  const entry = late.onset[after.from]!;
  const lastOfTail = Math.min(entry - 0.1, endOf(early, before.to - 1) + 4);
  while (early.onset[before.to]! < lastOfTail && joined(before.voice, before.to)) before.to++;
  const firstOfPickup = Math.max(
    early.onset[before.to - 1]! + 0.1,
    endOf(early, before.to - 1) - 0.1,
    entry - 4,
  );
  while (
    after.from &&
    late.onset[after.from - 1]! > firstOfPickup &&
    joined(after.voice, after.from)
  ) {
    after.from--;
  }
}

export const lineOf = (legs: readonly Leg[], role: Line["role"]): Line => ({
  notes: joinLegs(legs),
  role,
  parts: partsOf(legs),
});

function joinLegs(legs: readonly Leg[]): Notes {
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

function partsOf(legs: readonly Leg[]): number[] {
  const notes = new Map<number, number>();
  for (const { voice, from, to } of legs) {
    notes.set(voice.part, (notes.get(voice.part) ?? 0) + to - from);
  }
  return [...notes.keys()].sort((a, b) => notes.get(b)! - notes.get(a)!);
}
