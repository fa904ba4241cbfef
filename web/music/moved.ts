// Sound at another pitch and tempo, by overlapping grains whose joins are chosen to fit (WSOLA:
// Verhelst and Roelands, ICASSP 1993).
import type { Sample } from "../sound.ts";

/** In seconds: half a grain, and how far one may be moved to fit. */
const [HOP, LEEWAY] = [0.02, 0.008];

/** The same pitches, `factor` times as long. */
function lengthened(
  samples: Float32Array,
  rate: number,
  factor: number,
): Float32Array<ArrayBuffer> {
  const [hop, leeway] = [Math.round(HOP * rate), Math.round(LEEWAY * rate)];
  const out = new Float32Array(Math.round(samples.length * factor));
  const last = samples.length - 2 * hop;
  for (let to = 0, follows = 0; to < out.length; to += hop) {
    const due = Math.min(Math.round(to / factor), last);
    let [from, best] = [due, -Infinity];
    for (let at = Math.max(due - leeway, 0); at <= Math.min(due + leeway, last); at++) {
      let fit = 0;
      for (let i = 0; i < hop; i += 4) fit += samples[at + i]! * samples[follows + i]!;
      if (fit > best) [from, best] = [at, fit];
    }
    for (let i = 0; i < 2 * hop && to + i < out.length; i++)
      out[to + i]! += Math.sin((Math.PI * i) / (2 * hop)) ** 2 * samples[from + i]!;
    follows = from + hop;
  }
  return out;
}

/** Where the pitch follows the speed to within this share, as on a tape, the sound is only played faster. */
const FOLLOWS = 0.002;

/** A sample so many semitones higher and `stretch` times as long. */
export function moved(sample: Sample, semitones: number, stretch: number): Sample {
  const { rate, channels } = sample;
  const factor = stretch * 2 ** (semitones / 12);
  if (Math.abs(factor - 1) < FOLLOWS) return { ...sample, rate: rate / stretch };
  return {
    ...sample,
    rate: (rate * factor) / stretch,
    channels: channels.map((each) => lengthened(each, rate, factor)),
  };
}
