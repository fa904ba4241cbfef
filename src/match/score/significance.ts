/** The music that rarity and chance are judged against. Results name it. */
export const BACKGROUND = "reprise-3 (pop songs, folk tunes, lead sheets and band MIDI)";

/** The same, where a work is a recording. */
export const BACKGROUND_OF_RECORDINGS =
  "recordings-2 (hums, records and game music; pop songs and folk tunes)";

export const LEVELS = ["chance", "possible", "strong", "same"] as const;
export type Level = (typeof LEVELS)[number];

/** The largest `expect` at each level. */
export const STRONG = 0.003;
export const POSSIBLE = 0.1;

/** Two melodies are the same when this share of each one's notes is found in the other. */
export const SAME_SHARE = 0.8;

/** A copy with this share of a song's notes is the whole song. */
export const THROUGHOUT = 0.85;

/** Fewer pitches than this agree between almost any two tunes. */
export const LEAST_PITCHES = 6;
/** The least chance of a likeness that rests on a handful of notes, however well they agree. */
export const SLIGHT_CHANCE = 0.25;

export function levelOf(expect: number, sameThroughout = false): Level {
  if (expect <= STRONG) return sameThroughout ? "same" : "strong";
  return expect <= POSSIBLE ? "possible" : "chance";
}

export const reaches = (level: Level, least: Level): boolean =>
  LEVELS.indexOf(level) >= LEVELS.indexOf(least);
