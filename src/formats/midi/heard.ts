// From the keys that a track presses to the music that it stands for.
import type { Quarters } from "../../music/notes.ts";
import type { Part } from "../../music/piece.ts";
import { checkLimit } from "../limits.ts";
import { withBends } from "./bends.ts";
import { channelsOfOneInstrument, joinChannels } from "./channels.ts";
import { soundsAsDrums } from "./drums.ts";
import { withoutKeyswitches } from "./keyswitches.ts";
import { holdByPedal } from "./pedal.ts";
import type { Sequence } from "./sequence.ts";

type Clock = (tick: number) => Quarters;

const FULL_BEND = 8192;
/** A smaller bend, in semitones, never rests on another note. */
const LEAST_BEND = 0.7;

/** One track's parts. */
export function asHeard(keyed: Part[], sequence: Sequence, clock: Clock): Part[] {
  const joined = channelsOfOneInstrument(keyed);
  const parts = keyed.map((each) => {
    const part = joined.includes(each)
      ? { ...each, drums: false }
      : withKindChecked(each, sequence);
    if (part.drums) return part;
    const music = joined.includes(each) ? part : withoutKeyswitches(part);
    const switches = part.notes.length - music.notes.length;
    if (switches) sequence.repairs.add(`keyswitches in ${placeOf(part)} were left out`);
    const pedal = sequence.controlsOf(part, "pedals");
    if (pedal) holdByPedal(music.notes, pedal.map(clock));
    return bent(music, sequence, clock);
  });
  if (!joined.length) return parts;
  const isJoined = (_: Part, i: number) => joined.includes(keyed[i]!);
  return [joinChannels(parts.filter(isJoined)), ...parts.filter((part, i) => !isJoined(part, i))];
}

const placeOf = ({ track, channel }: Part): string =>
  `track ${track! + 1}, channel ${channel! + 1}`;

const channelOf = ({ track, channel }: Part, { tracks }: Sequence): number =>
  tracks[track!]!.port * 16 + channel!;

function withKindChecked(part: Part, sequence: Sequence): Part {
  if (sequence.instruments.isDeclared(channelOf(part, sequence), part.drums)) return part;
  const drums = soundsAsDrums(part);
  if (drums === part.drums) return part;
  sequence.repairs.add(
    `${placeOf(part)} was read as ${drums ? "drums" : "pitches"}, by its name or its notes`,
  );
  return { ...part, drums };
}

function bent(part: Part, sequence: Sequence, clock: Clock): Part {
  const events = sequence.controlsOf(part, "bends");
  if (!events) return part;
  const channel = channelOf(part, sequence);
  const semitones = new Float64Array(events.length / 2);
  let widest = 0;
  for (let i = 0; i < semitones.length; i++) {
    const value = events[2 * i + 1]!;
    if (!value) continue;
    semitones[i] = (value / FULL_BEND) * sequence.tuning.bendRange(channel, events[2 * i]!);
    widest = Math.max(widest, Math.abs(semitones[i]!));
  }
  if (widest < LEAST_BEND) return part;
  const times = semitones.map((_, i) => clock(events[2 * i]!));
  const notes = withBends(part.notes, { times, semitones });
  sequence.bentNotes += notes.length - part.notes.length;
  checkLimit("notes", sequence.notes.length + sequence.bentNotes);
  return { ...part, notes };
}
