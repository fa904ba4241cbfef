// One instrument may be spread over many channels, since a pitch bend moves a whole channel.
import { notesFrom } from "../../music/notes.ts";
import { noteCount, type Part } from "../../music/piece.ts";

/** Fewer such channels could be bells or timpani. */
const LEAST_CHANNELS = 5;
/** With fewer notes among them, channels keep to one pitch class by accident. */
const LEAST_NOTES = 40;

const playsOnePitchClass = ({ drums, notes: { pitch } }: Part): boolean =>
  !drums && pitch.every((each) => (each - pitch[0]!) % 12 === 0);

/** To play a historical tuning, a file gives each pitch class a channel with its own bend. */
function tunedChannels(parts: Part[]): Part[] {
  const tuned = parts.filter(playsOnePitchClass);
  if (tuned.length < Math.max(LEAST_CHANNELS, parts.length - 2)) return [];
  if (noteCount(tuned) < LEAST_NOTES) return [];
  if (new Set(tuned.map(({ notes }) => notes.pitch[0]! % 12)).size < LEAST_CHANNELS) return [];
  // With the drum channel out of use, one channel may have to serve two pitch classes.
  return parts.filter((part) => !part.drums && part.program === tuned[0]!.program);
}

/**
 * An MPE controller gives each note the next free channel, the tenth too, and sets its bend first.
 * The first channel is kept for messages to them all.
 */
const isExpressive = (parts: Part[]): boolean =>
  parts.every(
    ({ channel, program, bends = 0, notes }) =>
      channel !== 0 && program === parts[0]!.program && bends >= notes.length,
  );

/** Those of a track's parts that one instrument plays, if there are several. */
export function channelsOfOneInstrument(parts: Part[]): Part[] {
  if (parts.length < LEAST_CHANNELS) return [];
  const joined = isExpressive(parts) ? parts : tunedChannels(parts);
  return joined.length < LEAST_CHANNELS ? [] : joined;
}

export function joinChannels(parts: Part[]): Part {
  const rows = parts.flatMap(({ notes: { onset, duration, pitch, velocity } }) =>
    Array.from(onset, (time, i) => [time, duration[i]!, pitch[i]!, velocity[i]!] as const),
  );
  return { ...parts[0]!, notes: notesFrom(rows) };
}
