// Five tokens a note: beat, position in the beat, track, pitch and duration.

/** Time is counted in steps, twelve to a beat. A beat is a quarter note. */
export const STEPS_PER_BEAT = 12;
export const BEATS_PER_BAR = 4;
export const STEPS_PER_BAR = STEPS_PER_BEAT * BEATS_PER_BAR;
export const TOKENS_PER_NOTE = 5;
/** POP909's names for the melody, a second line and the accompaniment. */
export const TRACKS: readonly string[] = ["MELODY", "BRIDGE", "PIANO"];
export const PITCHES = 128;
/** In steps. */
export const DURATIONS: readonly number[] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 15, 16, 18, 20, 21, 24, 30, 36, 40, 42, 48, 60, 72, 84, 96,
];
const MAX_BEATS = 64;

export const PAD = 0;
export const START = 1;
export const END = 2;
/** The first token of each kind. */
export const BEAT = 3;
export const POSITION = BEAT + MAX_BEATS;
export const TRACK = POSITION + STEPS_PER_BEAT;
export const PITCH = TRACK + TRACKS.length;
export const DURATION = PITCH + PITCHES;
export const VOCABULARY = DURATION + DURATIONS.length;

export interface StepNote {
  /** In steps. */
  readonly time: number;
  /** An index into `TRACKS`. */
  readonly track: number;
  readonly pitch: number;
  /** One of `DURATIONS`. */
  readonly duration: number;
}

/** The nearest of `DURATIONS`; the shorter of two as near. */
export const nearestDuration = (steps: number): number =>
  DURATIONS.find((duration, i) => 2 * steps <= duration + (DURATIONS[i + 1] ?? Infinity))!;

/** The tokens of notes that lie within 64 beats of `origin`, which is a time in steps. */
export function encode(notes: readonly StepNote[], origin = 0): number[] {
  const tokens: number[] = [];
  for (const { time, track, pitch, duration } of notes) {
    tokens.push(
      BEAT + Math.floor((time - origin) / STEPS_PER_BEAT),
      POSITION + ((time - origin) % STEPS_PER_BEAT),
      TRACK + track,
      PITCH + pitch,
      DURATION + DURATIONS.indexOf(duration),
    );
  }
  return tokens;
}

/** The inverse of `encode`. */
export function decode(tokens: readonly number[], origin = 0): StepNote[] {
  return Array.from({ length: tokens.length / TOKENS_PER_NOTE }, (_, i) => {
    const token = (field: number) => tokens[i * TOKENS_PER_NOTE + field]!;
    return {
      time: origin + (token(0) - BEAT) * STEPS_PER_BEAT + token(1) - POSITION,
      track: token(2) - TRACK,
      pitch: token(3) - PITCH,
      duration: DURATIONS[token(4) - DURATION]!,
    };
  });
}
