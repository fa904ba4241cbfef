import { type Notes, pickNotes, type Quarters } from "../notes.ts";

/** One note at a time, drawn from one part. */
export interface Voice {
  readonly notes: Notes;
  /** How many of the part's notes are struck with each of these, itself included. */
  readonly stack: Uint8Array;
  /** `whole` is every note of the part; `inner` lies under its top line; `separated` is a tune told apart from its accompaniment. */
  readonly kind: "whole" | "top" | "inner" | "separated";
  /** The part holds independent layers, so that its top line may be a mixture of them. */
  readonly layered: boolean;
}

/** The notes of a played chord are spread over about this long. */
const CHORD_SPREAD: Quarters = 0.09;
/** Legato playing lets a note ring this far into the next. */
const LEGATO: Quarters = 0.1;
/** A tune seldom leaps this many semitones; a top line that falls into the accompaniment does. */
const WIDE_LEAP = 10;

/** The index after the last note that is struck with note `first`. A fast run is no chord. */
export function chordEnd({ length, onset, duration }: Notes, first: number): number {
  const until = onset[first]! + Math.min(CHORD_SPREAD, duration[first]! / 2);
  let end = first + 1;
  while (end < length && onset[end]! <= until) end++;
  return end;
}

/** Kept between parts, since allocating it costs more than filling it. */
let scratch = new Int32Array(0);

/** The highest note of each chord, less the notes that move beneath a held one unless `underHeld`. */
export function topLine(notes: Notes, { underHeld = false } = {}): Voice {
  const { length, onset, duration, pitch } = notes;
  if (scratch.length < length) scratch = new Int32Array(length);
  const tops = scratch;
  const stack = new Uint8Array(length);
  let chords = 0;
  for (let first = 0; first < length; chords++) {
    const end = chordEnd(notes, first);
    let top = first;
    for (let i = first + 1; i < end; i++) if (pitch[i]! > pitch[top]!) top = i;
    tops[chords] = top;
    stack[chords] = Math.min(end - first, 255);
    first = end;
  }

  // In a part without chords, overlaps come from the pedal or a lost note-off, not from a voice.
  const hasChords = length - chords > length / 20;
  let kept = 0;
  let breaks = 0;
  let heldUntil = -1;
  let heldPitch = 0;
  for (let chord = 0; chord < chords; chord++) {
    const i = tops[chord]!;
    const rings = heldUntil - onset[i]!;
    if (pitch[i]! < heldPitch && rings > LEGATO && rings > 0.75 * duration[i]!) {
      breaks++;
      if (hasChords && !underHeld) continue;
    } else if (kept && Math.abs(pitch[i]! - heldPitch) >= WIDE_LEAP) breaks++;
    heldUntil = onset[i]! + duration[i]!;
    heldPitch = pitch[i]!;
    tops[kept] = i;
    stack[kept++] = stack[chord]!;
  }
  if (kept === length) return { notes, stack, kind: "whole", layered: false };
  return {
    notes: pickNotes(notes, tops.subarray(0, kept)),
    stack: stack.subarray(0, kept),
    kind: "top",
    layered: length - kept > length / 8 && breaks > chords / 12,
  };
}
