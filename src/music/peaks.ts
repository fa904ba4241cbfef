/** Times are whole quarters of a frame of 256 samples at 11,025 Hz. */
export const TICKS_PER_SECOND = 11_025 / 64;
/** Pitches are whole steps of this many to a semitone, above `LOWEST_HERTZ`. */
export const STEPS_PER_SEMITONE = 32;
export const LOWEST_HERTZ = 150;
export const SEMITONES = 60;

/** Peaks a second: those that a catalogue keeps, and those that are heard in a file. */
export const DENSITY = { kept: 25, heard: 70 };

/** The points of a sound's spectrum that stand out, in the order of time. */
export interface Peaks {
  /** How many it has a second, at most. */
  readonly density: number;
  /** In seconds. */
  readonly times: Float32Array;
  /** In semitones above `LOWEST_HERTZ`. */
  readonly pitches: Float32Array;
  /** In decibels, to 127. */
  readonly levels: Uint8Array;
  /** How many peaks of the second around it are stronger. */
  readonly ranks: Uint8Array;
}

export const emptyPeaks = (count: number, density: number): Peaks => ({
  density,
  times: new Float32Array(count),
  pitches: new Float32Array(count),
  levels: new Uint8Array(count),
  ranks: new Uint8Array(count),
});

export function peaksWhere(peaks: Peaks, keep: (peak: number) => boolean): Peaks {
  const chosen: number[] = [];
  for (let i = 0; i < peaks.times.length; i++) if (keep(i)) chosen.push(i);
  const { density, times, pitches, levels, ranks } = emptyPeaks(chosen.length, peaks.density);
  for (let k = 0; k < chosen.length; k++) {
    const i = chosen[k]!;
    times[k] = peaks.times[i]!;
    pitches[k] = peaks.pitches[i]!;
    levels[k] = peaks.levels[i]!;
    ranks[k] = peaks.ranks[i]!;
  }
  return { density, times, pitches, levels, ranks };
}

/** What a catalogue keeps of them. */
export const keptOf = (peaks: Peaks): Peaks =>
  peaks.density === DENSITY.kept
    ? peaks
    : { ...peaksWhere(peaks, (i) => peaks.ranks[i]! < DENSITY.kept), density: DENSITY.kept };

/** A word that holds this many ticks is a pause, and no peak. */
const PAUSE = 511;

/** The kept peaks, a word each: 9 bits of ticks since the last, 11 of pitch, 7 of level and 5 of rank. */
export function packPeaks(peaks: Peaks): Uint32Array {
  const { times, pitches, levels, ranks } = keptOf(peaks);
  const words: number[] = [];
  for (let i = 0, last = 0; i < times.length; i++) {
    const tick = Math.round(times[i]! * TICKS_PER_SECOND);
    for (; tick - last >= PAUSE; last += PAUSE) words.push(PAUSE << 23);
    const pitch = pitches[i]! * STEPS_PER_SEMITONE;
    words.push(((tick - last) << 23) | (pitch << 12) | (levels[i]! << 5) | ranks[i]!);
    last = tick;
  }
  return Uint32Array.from(words);
}

export function unpackPeaks(words: Uint32Array): Peaks {
  let count = 0;
  for (let k = 0; k < words.length; k++) if (words[k]! >>> 23 < PAUSE) count++;
  const peaks = emptyPeaks(count, DENSITY.kept);
  for (let k = 0, i = 0, tick = 0; k < words.length; k++) {
    const word = words[k]!;
    tick += word >>> 23;
    if (word >>> 23 === PAUSE) continue;
    peaks.times[i] = tick / TICKS_PER_SECOND;
    peaks.pitches[i] = ((word >>> 12) & 2047) / STEPS_PER_SEMITONE;
    peaks.levels[i] = (word >>> 5) & 127;
    peaks.ranks[i++] = word & 31;
  }
  return peaks;
}
