import { countUpTo } from "../../base/arithmetic.ts";
import type { Notes, Quarters } from "../../music/notes.ts";

/** The notes of a played chord are spread over about this long. */
const CHORD_SPREAD: Quarters = 0.09;
/** A later note this many semitones lower, or less, may be the next of the same voice. */
const WIDEST_LEAP = 12;
/** Where keys are held longer than this, they tell the voices apart better than the pedal does. */
const SHORT_KEY: Quarters = 0.3;
const MOSTLY = 0.75;
/** No more notes are looked through for the next of a voice. */
const MOST_AHEAD = 32;

/**
 * Lets each note that the pedal holds last as it would if played legato: until the next note of its
 * voice, or the pedal's release. Left to ring, notes would hide the tune that falls beneath them.
 * `changes` are the times at which the pedal goes down and up, in turn.
 */
export function holdByPedal({ length, onset, duration, pitch }: Notes, changes: Quarters[]): void {
  let change = 0;
  let short = 0;
  for (let i = 0; i < length; i++) if (duration[i]! < SHORT_KEY) short++;
  if (short < MOSTLY * length) return;
  for (let i = 0; i < length; i++) {
    const end = onset[i]! + duration[i]!;
    if (!(changes[change - 1]! <= end && end < changes[change]!)) change = countUpTo(changes, end);
    if (change % 2 === 0) continue;
    let until = changes[change] ?? Infinity;
    for (let next = i + 1; next < length && onset[next]! < until; next++) {
      const follows =
        onset[next]! > onset[i]! + CHORD_SPREAD && pitch[next]! >= pitch[i]! - WIDEST_LEAP;
      if (follows || next - i === MOST_AHEAD) until = onset[next]!;
    }
    if (until > end && until < Infinity) duration[i] = until - onset[i]!;
  }
}
