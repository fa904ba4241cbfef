// How a line moves in general. Lines with the same habits agree by chance more often than others do.
import { gapClass, holdOf, leapTo, type QuantisedLine } from "./quantise.ts";

export const MOTION = [
  "pace",
  "paceSpread",
  "syncopation",
  "offBeat",
  "repetition",
  "leaping",
  "range",
];

/** Those of `motionOf`, those of `varietyOf`, and the means of a line's `Rarity`. */
export const HABITS = [
  ...MOTION,
  ...["pitchClasses", "nextPitches", "gaps"],
  ...["pitchSurprise", "rhythmSurprise", "freedom"],
];

/** One number for each of `MOTION`, from 0 to about 8. */
export function motionOf(line: QuantisedLine): number[] {
  const { length, pitch, time, accent } = line;
  let [gaps, gapsSquared, pitches, pitchesSquared] = [0, 0, 0, 0];
  let [syncopated, offBeat, repeated, leaps] = [0, 0, 0, 0];
  for (let i = 1; i < length; i++) {
    const gap = gapClass(time[i]! - time[i - 1]!);
    const leap = Math.abs(leapTo(line, i));
    gaps += gap;
    gapsSquared += gap * gap;
    pitches += pitch[i]!;
    pitchesSquared += pitch[i]! ** 2;
    if (accent[i]! >= 2 && holdOf(line, i) > 0) syncopated++;
    if (accent[i] === 3) offBeat++;
    if (leap === 0) repeated++;
    if (leap > 2) leaps++;
  }
  const steps = Math.max(length - 1, 1);
  const deviation = (sum: number, squares: number) =>
    Math.sqrt(Math.max(0, squares / steps - (sum / steps) ** 2));
  return [
    gaps / steps / 4,
    deviation(gaps, gapsSquared) / 3,
    (5 * syncopated) / steps,
    (3 * offBeat) / steps,
    (3 * repeated) / steps,
    (3 * leaps) / steps,
    deviation(pitches, pitchesSquared) / 3,
  ];
}

/** A line has shown how few ways it moves in only after about this many notes. */
const DOUBT_NOTES = 12;
/** What the entropies below are in most melodies. */
const USUAL_NATS = [1.8, 1.1, 1];

const counts = new Uint32Array(12 * 12 + 12 + 32);

/**
 * The entropies, in nats, of some notes' pitch classes, of each given the one before, and of their
 * gaps. All three are low in a line that only steps about within a fifth.
 */
export function varietyOf({ pitch, time }: QuantisedLine, notes: readonly number[]): number[] {
  counts.fill(0);
  for (let k = 1; k < notes.length; k++) {
    const i = notes[k]!;
    counts[12 * (pitch[i - 1]! % 12) + (pitch[i]! % 12)]!++;
    counts[144 + (pitch[i - 1]! % 12)]!++;
    counts[156 + gapClass(time[i]! - time[i - 1]!)]!++;
  }
  const total = notes.length - 1;
  const natsIn = (from: number, to: number) => {
    let nats = 0;
    for (let at = from; at < to; at++)
      if (counts[at]) nats += counts[at]! * Math.log(total / counts[at]!);
    return nats;
  };
  const classes = natsIn(144, 156);
  return [classes, natsIn(0, 144) - classes, natsIn(156, counts.length)].map(
    (nats, k) => (nats + DOUBT_NOTES * USUAL_NATS[k]!) / (total + DOUBT_NOTES),
  );
}
