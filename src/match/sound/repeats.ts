// The other places at which a stretch of one recording is heard in another, at the same pitch and speed.
import { gainAt, keptIn, type Overlay, TOLL } from "./overlay.ts";
import type { Sound } from "./sound.ts";

/** Beginnings are counted in cells of this many seconds. */
const CELL = 0.02;
/** A repeat gains at least this much, and this share of the overlay's gain. */
const LEAST = { gain: 2, share: 0.25 };
/** Statements overlap by at most this share of their length. */
const OVERLAP = 0.3;
/** The search ends when so many beginnings have failed. */
const MOST_FAILURES = 12;

/** The times in `other` at which at least `least` of the overlay's peaks would agree, the best first. */
function beginningsOf(one: Sound, other: Sound, overlay: Overlay, least: number): number[] {
  const [first, end] = keptIn(one, overlay.from, overlay.to);
  const { times } = other.all;
  const votes = new Uint32Array(Math.ceil((times.at(-1) ?? 0) / CELL) + 3);
  const sums = new Float64Array(votes.length);
  for (let i = first; i < end; i++) {
    const since = overlay.stretch * (one.kept.times[i]! - overlay.from);
    const peaks = other.around(one.kept.pitches[i]! + overlay.semitones);
    for (let k = 0; k < peaks.length; k++) {
      // A statement at the very start may seem to begin a little before it.
      const begins = times[peaks[k]!]! - since;
      if (begins <= -CELL) continue;
      votes[(begins / CELL + 1) | 0]!++;
      sums[(begins / CELL + 1) | 0]! += begins;
    }
  }
  const found: { count: number; begins: number }[] = [];
  for (let cell = 0; cell < votes.length - 1; cell++) {
    const count = votes[cell]! + votes[cell + 1]!;
    if (count >= least) found.push({ count, begins: (sums[cell]! + sums[cell + 1]!) / count });
  }
  return found.sort((a, b) => b.count - a.count).map(({ begins }) => begins);
}

/** The overlay and its repeats in `other`, up to `most` in all. It comes first, and then the clearest. */
export function statementsOf(one: Sound, other: Sound, overlay: Overlay, most: number): Overlay[] {
  const [first, end] = keptIn(one, overlay.from, overlay.to);
  const least = Math.max(LEAST.gain, LEAST.share * overlay.gain);
  const apart = Math.max((1 - OVERLAP) * overlay.stretch * (overlay.to - overlay.from), 0.25);
  const statements = [overlay];
  let failures = 0;
  for (const begins of beginningsOf(one, other, overlay, least + (TOLL * (end - first)) / 2)) {
    if (statements.length === most || failures === MOST_FAILURES) break;
    const repeat = { ...overlay, offset: begins - overlay.stretch * overlay.from, gain: 0 };
    if (statements.some(({ offset }) => Math.abs(offset - repeat.offset) < apart)) continue;
    for (let peak = first; peak < end; peak++) repeat.gain += gainAt(one, peak, other, repeat);
    if (repeat.gain >= least) statements.push(repeat);
    else failures++;
  }
  return statements;
}
