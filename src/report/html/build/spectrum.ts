// What a page draws of a passage of sound: each recording's spectrum, and the peaks that they share.
import { encode } from "fast-png";
import { resampling } from "../../../audio/resample.ts";
import { BINS, SPECTRUM_RATE, spectrum } from "../../../audio/spectrum.ts";
import { sameSound } from "../../../match/sound/method.ts";
import { agreeingIn } from "../../../match/sound/overlay.ts";
import type { Song } from "../../../music/song.ts";
import { CLIP_RATE, MOST_SOUND, type SharedPeak } from "../heard.ts";
import type { ShownPassage } from "../model.ts";

/** Bins to a row of the picture. */
const POOLED = 2;
/** The picture has so many shades, for so many decibels below its loud points. */
const [SHADES, RANGE] = [8, 36];
/** Music falls by about so many decibels from the lowest row to the highest, which would leave the top blank. */
const TILT = 15;

/** A grey PNG in base64, whose rows are pitches from the highest down. White is loud. */
export function spectrumOf(samples: Float32Array): string {
  const height = BINS / POOLED;
  const columns: Float32Array[] = [];
  const push = (frame: Float32Array) =>
    columns.push(
      new Float32Array(height).map(
        (_, row) =>
          Math.max(frame[POOLED * row]!, frame[POOLED * row + 1]!) + (TILT * row) / height,
      ),
    );
  const sink = resampling(CLIP_RATE, SPECTRUM_RATE, spectrum({ push, end() {} }));
  sink.push(samples);
  sink.end();
  const width = columns.length;
  const loud = Float32Array.from(columns, (column) => Math.max(...column)).sort()[width >> 1]!;
  const data = new Uint8Array(width * height).map((_, at) => {
    const level = columns[at % width]![height - 1 - Math.floor(at / width)]!;
    const shade = Math.round((SHADES * (level - loud + RANGE)) / RANGE);
    return 255 * (Math.min(Math.max(shade, 0), SHADES) / SHADES) ** 2;
  });
  return Buffer.from(encode({ width, height, data, channels: 1 })).toString("base64");
}

const rounded = (value: number) => Math.round(100 * value) / 100;

export function sharedPeaksOf(query: Song, source: Song, passage: ShownPassage): SharedPeak[] {
  const [ours, theirs] = [sameSound.prepare(query), sameSound.prepare(source)];
  const { fromSeconds: from, toSeconds: to } = passage.source;
  const stretch = (passage.query.toSeconds - passage.query.fromSeconds) / (to - from);
  const overlay = {
    from,
    to: Math.min(to, from + MOST_SOUND.drawn),
    offset: passage.query.fromSeconds - stretch * from,
    stretch,
    semitones: passage.semitones,
  };
  const { times, pitches } = theirs.kept;
  return agreeingIn(theirs, ours, overlay).map((i) => [rounded(times[i]!), rounded(pitches[i]!)]);
}
