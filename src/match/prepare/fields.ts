// The layout of an encoded line's two arrays.

/** Offsets in the kernel's 16-byte record of a note. A span is a step back over that many notes. */
export const FIELD = {
  /** Pitch classes risen over spans of 1 to 3; 12 where the encoded line has not begun. */
  interval: 0,
  /** The interval from the note before, plus 12. */
  leap: 3,
  /** Gap classes over spans of 1 to 4. */
  gap: 4,
  pitchClass: 8,
  accent: 9,
  surveyGain: 10,
  pitchGain: 11,
  rhythmGain: 12,
  /** What it costs to pass over the notes inside spans of 2 to 4. */
  skipCost: 13,
} as const;
export const RECORD = 16;

/** Offsets in a note's row of `EncodedLine.traits`. */
export const TRAIT = {
  /** The note's place in its line. */
  index: 0,
  pitch: 1,
  place: 2,
  pitchSurprise: 3,
  rhythmSurprise: 4,
  weight: 5,
  /** Where in the line the n-gram that ends on this note was first played. */
  ngram: 6,
  /** −1 to 1: how much shorter or longer than its neighbours the note is held. */
  hold: 7,
  /** Nats of surprise in the pitch class, among the notes around it. */
  classSurprise: 8,
  /** Like `ngram`, for the rhythm alone. */
  rhythm: 9,
  /** In ticks of musical time. */
  time: 10,
} as const;
export const TRAITS = 11;
