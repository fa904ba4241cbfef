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

/** The last three are the means of a line's `Rarity`. */
export const HABITS = [...MOTION, "pitchSurprise", "rhythmSurprise", "freedom"];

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
