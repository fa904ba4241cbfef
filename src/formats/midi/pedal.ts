import { countUpTo } from "../../base/arithmetic.ts";
import type { Notes, Quarters } from "../../music/notes.ts";

/** The notes of a played chord are spread over about this long. */
const CHORD_SPREAD: Quarters = 0.09;
/** The next note of a voice lies within these semitones, and is not much softer. */
const [WIDEST_FALL, WIDEST_RISE, SOFTER] = [10, 12, 8];
const LONGEST: Quarters = 3;
/** No more notes are looked through for the next of a voice. */
const MOST_AHEAD = 32;
const SAMPLES = 48;

/**
 * Whether most keys are let go well before the next are struck. Otherwise their lengths tell the
 * voices apart better than the pedal does.
 */
export function isTapped({ length, onset, duration }: Notes): boolean {
  const samples = Math.min(length, SAMPLES);
  let taps = 0;
  for (let sample = 0; sample < samples; sample++) {
    const i = Math.floor((sample * length) / samples);
    let next = i + 1;
    while (next < i + MOST_AHEAD && onset[next]! <= onset[i]! + CHORD_SPREAD) next++;
    if (duration[i]! < 0.5 && !(duration[i]! > 0.7 * (onset[next]! - onset[i]!))) taps++;
  }
  return taps >= 0.7 * samples;
}

/**
 * Lets each note that the pedal holds last as it would if played legato: until the next note of its
 * voice, or the pedal's release. Left to ring, notes would hide the tune that falls beneath them.
 * `changes` are the times at which the pedal goes down and up, in turn.
 */
export function holdByPedal(notes: Notes, changes: readonly Quarters[]): void {
  const { length, onset, duration, pitch, velocity } = notes;
  for (let i = 0; i < length; i++) {
    const end = onset[i]! + duration[i]!;
    const change = countUpTo(changes, end);
    if (change % 2 === 0) continue;
    let until = Math.min(changes[change] ?? Infinity, onset[i]! + LONGEST);
    for (let next = i + 1; next < length && onset[next]! < until; next++) {
      const leap = pitch[next]! - pitch[i]!;
      const isNear =
        leap >= -WIDEST_FALL && leap <= WIDEST_RISE && velocity[next]! >= velocity[i]! - SOFTER;
      if ((isNear && onset[next]! > onset[i]! + CHORD_SPREAD) || next - i === MOST_AHEAD)
        until = onset[next]!;
    }
    if (until > end) duration[i] = until - onset[i]!;
  }
}
