// From the keys that a track presses to the music that it stands for.
import type { Quarters } from "../../music/notes.ts";
import type { Part } from "../../music/piece.ts";
import { checkLimit } from "../limits.ts";
import { withBends } from "./bends.ts";
import { channelsOfOneInstrument, joinChannels } from "./channels.ts";
import { soundsAsDrums } from "./drums.ts";
import { withoutKeyswitches } from "./keyswitches.ts";
import { holdByPedal, isTapped } from "./pedal.ts";
import type { Sequence } from "./sequence.ts";

type Clock = (tick: number) => Quarters;

const FULL_BEND = 8192;
/** A smaller bend, in semitones, never rests on another note. */
const LEAST_BEND = 0.7;

/** The notes on each key, of the part in hand. */
const counts = new Int32Array(128);

/** One track's parts. */
export function asHeard(keyed: Part[], sequence: Sequence, clock: Clock): Part[] {
  const joined = channelsOfOneInstrument(keyed);
  const parts = keyed.map((each) => {
    const { length, pitch } = each.notes;
    counts.fill(0);
    for (let i = 0; i < length; i++) counts[pitch[i]!]!++;
    const part = joined.includes(each)
      ? { ...each, drums: false }
      : withKindChecked(each, sequence);
    if (part.drums) return part;
    const music = joined.includes(each) ? part : withoutKeyswitches(part, counts);
    const switches = part.notes.length - music.notes.length;
    if (switches) sequence.repairs.add(`keyswitches in ${placeOf(part)} were left out`);
    const pedal = sequence.controlsOf(part, "pedals");
    if (pedal && isTapped(music.notes)) holdByPedal(music.notes, pedal.map(clock));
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
  const drums = soundsAsDrums(part, counts);
  if (drums === part.drums) return part;
  sequence.repairs.add(
    `${placeOf(part)} was read as ${drums ? "drums" : "pitches"}, by its name or its notes`,
  );
  return { ...part, drums };
}

/** Kept between parts, since allocating it costs more than filling it. */
let columns = new Float64Array(0);

function bent(part: Part, sequence: Sequence, clock: Clock): Part {
  const events = sequence.controlsOf(part, "bends");
  if (!events) return part;
  const ranges = sequence.tuning.bendRanges(channelOf(part, sequence));
  const count = events.length / 2;
  if (columns.length < 2 * count) columns = new Float64Array(2 * count);
  const [times, semitones] = [columns.subarray(0, count), columns.subarray(count, 2 * count)];
  let widest = 0;
  for (let i = 0, range = 0; i < count; i++) {
    const tick = events[2 * i]!;
    while (range + 1 < ranges.length && ranges[range + 1]!.time <= tick) range++;
    times[i] = clock(tick);
    semitones[i] = (events[2 * i + 1]! / FULL_BEND) * ranges[range]!.value;
    widest = Math.max(widest, Math.abs(semitones[i]!));
  }
  if (widest < LEAST_BEND) return part;
  const notes = withBends(part.notes, { times, semitones });
  sequence.bentNotes += notes.length - part.notes.length;
  checkLimit("notes", sequence.notes.length + sequence.bentNotes);
  return { ...part, notes };
}
