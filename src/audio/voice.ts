// One voice or instrument: its pitch curve, and where its notes begin.
import { loudPower, type Periods, trackPitch } from "./yin.ts";

/** A rise of this many decibels is the clearest attack. */
const FULL_ATTACK = 20;

export type Voice = ReturnType<typeof voiceOf>;

/** `cents` and `attacks` have a recording's frames. The rest have YIN's, which are half as long. */
export function voiceOf(periods: Periods) {
  const { power } = periods;
  const { pitch, noise } = trackPitch(periods);
  const loud = loudPower(power);
  const floor = 1e-3 * loud + 1e-12;
  // A consonant may be as loud as the vowel after it.
  const level = (i: number) => 10 * Math.log10((power[i] ?? 0) * (pitch[i] ? 1 : 0.3) + floor);
  const rise = (i: number) => level(i + 1) - Math.min(level(i - 1), level(i - 2));
  const cents = new Uint16Array(pitch.length >> 1);
  const attacks = new Uint8Array(cents.length);
  for (let frame = 0; frame < cents.length; frame++) {
    const [first, second] = [pitch[2 * frame]!, pitch[2 * frame + 1]!];
    const clearer = noise[2 * frame]! < noise[2 * frame + 1]! ? first : second;
    cents[frame] = Math.round(
      100 * (Math.abs(first - second) < 1 ? (first + second) / 2 : clearer),
    );
    const steepest = Math.max(rise(2 * frame - 1), rise(2 * frame), 0);
    attacks[frame] = Math.round(255 * Math.min(steepest / FULL_ATTACK, 1));
  }
  return { cents, attacks, power, loud, pitch, noise };
}
