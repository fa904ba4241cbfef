import { notesFrom } from "../../music/notes.ts";
import { noteCount, type Part } from "../../music/piece.ts";

/** Fewer such channels could be bells or timpani. */
const LEAST_CHANNELS = 5;
/** With fewer notes among them, channels keep to one pitch class by accident. */
const LEAST_NOTES = 40;

const playsOnePitchClass = ({ drums, notes: { pitch } }: Part): boolean =>
  !drums && pitch.every((each) => (each - pitch[0]!) % 12 === 0);

/**
 * To play a historical tuning, a file gives each pitch class a channel with its own pitch bend.
 * A track's channels of that kind are one instrument.
 */
export function joinTunedChannels(parts: Part[]): Part[] {
  const tuned = parts.length < LEAST_CHANNELS ? [] : parts.filter(playsOnePitchClass);
  if (tuned.length < Math.max(LEAST_CHANNELS, parts.length - 2)) return parts;
  if (noteCount(tuned) < LEAST_NOTES) return parts;
  if (new Set(tuned.map(({ notes }) => notes.pitch[0]! % 12)).size < LEAST_CHANNELS) return parts;
  // With the drum channel out of use, one channel may have to serve two pitch classes.
  const joined = parts.filter((part) => !part.drums && part.program === tuned[0]!.program);
  if (joined.length < LEAST_CHANNELS) return parts;
  const rows = joined.flatMap(({ notes: { onset, duration, pitch, velocity } }) =>
    Array.from(onset, (time, i) => [time, duration[i]!, pitch[i]!, velocity[i]!] as const),
  );
  return [
    { ...joined[0]!, notes: notesFrom(rows) },
    ...parts.filter((part) => !joined.includes(part)),
  ];
}
