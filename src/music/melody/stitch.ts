/** Makes one line from stretches of several voices. */

import { countUpTo } from "../../base/arithmetic.ts";
import type { Line } from "../line.ts";
import { allocateNotes, type Notes, type Quarters } from "../notes.ts";
import type { Candidate } from "./candidate.ts";

/** Notes `from` up to `to` of one voice. */
export interface VoiceSpan {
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
export function stitch(
  voices: readonly (Candidate | undefined)[],
  worth: Float64Array,
  barEnds: Float64Array,
  changeCost: number,
): VoiceSpan[] {
  const path = bestPath(worth, voices.length, changeCost);
  const spans: VoiceSpan[] = [];
  for (let bar = 0, end = 1; bar < path.length; bar = end++) {
    while (end < path.length && path[end] === path[bar]) end++;
    const voice = voices[path[bar]!];
    if (!voice) continue;
    const from = bar ? countUpTo(voice.notes.onset, barEnds[bar - 1]!) : 0;
    const to = countUpTo(voice.notes.onset, barEnds[end - 1]!);
    if (from < to) spans.push({ voice, from, to });
  }
  if (spans.length > 1) spans.forEach(trimChords);
  for (let i = 1; i < spans.length; i++) mendSeam(spans[i - 1]!, spans[i]!);
  return spans;
}

/** A part that strums until its solo may begin the solo, or end it, in the middle of a bar. */
function trimChords(span: VoiceSpan): void {
  const { stack } = span.voice;
  const chords = stack.subarray(span.from, span.to).filter((notes) => notes >= CHORD).length;
  if (chords > (span.to - span.from) / 4) return;
  while (stack[span.from]! >= CHORD) span.from++;
  while (stack[span.to - 1]! >= CHORD) span.to--;
}

/** Phrases ignore barlines: the one voice may finish its phrase, and the other have its pickup. */
function mendSeam(before: VoiceSpan, after: VoiceSpan): void {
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

export const lineOf = (spans: readonly VoiceSpan[], role: Line["role"]): Line => ({
  notes: joinSpans(spans),
  role,
  parts: partsOf(spans),
});

function joinSpans(spans: readonly VoiceSpan[]): Notes {
  const first = spans[0]!;
  if (spans.length === 1 && first.to - first.from === first.voice.notes.length) {
    return first.voice.notes;
  }
  const joined = allocateNotes(spans.reduce((sum, { from, to }) => sum + to - from, 0));
  let at = 0;
  for (const { voice, from, to } of spans) {
    for (let i = from; i < to; i++, at++) {
      joined.onset[at] = voice.notes.onset[i]!;
      joined.duration[at] = voice.notes.duration[i]!;
      joined.pitch[at] = voice.notes.pitch[i]!;
      joined.velocity[at] = voice.notes.velocity[i]!;
    }
  }
  return joined;
}

function partsOf(spans: readonly VoiceSpan[]): number[] {
  const notes = new Map<number, number>();
  for (const { voice, from, to } of spans) {
    notes.set(voice.part, (notes.get(voice.part) ?? 0) + to - from);
  }
  return [...notes.keys()].sort((a, b) => notes.get(b)! - notes.get(a)!);
}
