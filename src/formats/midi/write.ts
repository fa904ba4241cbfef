import { writeMidi as encode, type MidiEvent } from "midi-file";
import { countUpTo } from "../../base/arithmetic.ts";
import { InputError } from "../../base/errors.ts";
import type { Quarters } from "../../music/notes.ts";
import { barLength, type Meter, type Part, type Piece } from "../../music/piece.ts";
import { DRUM_CHANNEL } from "./instruments.ts";

const TICKS_PER_QUARTER = 960;
/** The encoder counts the tracks itself. */
const HEADER = { format: 1, numTracks: 0, ticksPerBeat: TICKS_PER_QUARTER } as const;
const HEADER_BYTES = 14;
const LONGEST_DELTA = 0x0fffffff;
const EVENTS_AT_A_TIME = 64;
const COMMON_TIME: Meter = { time: 0, beats: 4, unit: 4 };

const ticksOf = (time: Quarters): number => Math.round(time * TICKS_PER_QUARTER);

/** In a track that is being built, `deltaTime` holds the tick from the start. */
type Timed = MidiEvent;

/**
 * A format 1 file with a track for each part. Notes keep their times, so a score's pickup and its
 * odd bars each get a meter of their own length, as notation programs write them.
 */
export function writeMidi(piece: Piece): Uint8Array {
  const conductor: Timed[] = [
    ...nameEvents(piece.title),
    ...metersOf(piece).map(
      ({ time, beats, unit }): Timed => ({
        deltaTime: ticksOf(time),
        type: "timeSignature",
        numerator: beats,
        denominator: unit,
        metronome: 24,
        thirtyseconds: 8,
      }),
    ),
    ...piece.tempos.map(
      ({ time, quartersPerMinute }): Timed => ({
        deltaTime: ticksOf(time),
        type: "setTempo",
        microsecondsPerBeat: Math.min(Math.round(6e7 / quartersPerMinute), 0xffffff),
      }),
    ),
  ];
  const channels = channelsOf(piece.parts);
  const tracks = [conductor, ...piece.parts.map((part, i) => partEvents(part, channels[i]!))];
  const header = encode({ header: HEADER, tracks: tracks.map(() => []) }).slice(0, HEADER_BYTES);
  return Uint8Array.from(header.concat(...tracks.map((track) => trackChunk(finishTrack(track)))));
}

/** The encoder copies all that it has written at each event, so it is given a few at a time. */
function trackChunk(events: MidiEvent[]): number[] {
  const body: number[] = [];
  for (let from = 0; from < events.length; from += EVENTS_AT_A_TIME) {
    const file = encode({ header: HEADER, tracks: [events.slice(from, from + EVENTS_AT_A_TIME)] });
    for (let at = HEADER_BYTES + 8; at < file.length; at++) body.push(file[at]!);
  }
  const length = [24, 16, 8, 0].map((shift) => (body.length >> shift) & 255);
  return [...new TextEncoder().encode("MTrk"), ...length, ...body];
}

function finishTrack(events: Timed[]): MidiEvent[] {
  const track = events
    .toSorted((a, b) => a.deltaTime - b.deltaTime)
    .map((event, i, all) => ({
      ...event,
      deltaTime: event.deltaTime - (all[i - 1]?.deltaTime ?? 0),
    }));
  // The encoder never returns from a time that does not fit.
  if (!track.every(({ deltaTime }) => deltaTime >= 0 && deltaTime <= LONGEST_DELTA)) {
    throw new InputError("it has a time that a MIDI file cannot hold");
  }
  return [...track, { deltaTime: 0, type: "endOfTrack" }];
}

/** The encoder takes one byte a character. */
function nameEvents(name: string): Timed[] {
  const text = Array.from(new TextEncoder().encode(name), (byte) => String.fromCharCode(byte));
  return name ? [{ deltaTime: 0, type: "trackName", text: text.join("") }] : [];
}

/** Each part's own channel where it has one that fits, else the least used. */
function channelsOf(parts: readonly Part[]): number[] {
  const uses = Array.from({ length: 16 }, (_, channel) =>
    channel === DRUM_CHANNEL ? Infinity : parts.filter((part) => part.channel === channel).length,
  );
  return parts.map(({ drums, channel }) => {
    if (drums) return DRUM_CHANNEL;
    if (channel !== undefined && channel !== DRUM_CHANNEL) return channel;
    const free = uses.indexOf(Math.min(...uses));
    uses[free]!++;
    return free;
  });
}

function partEvents({ name, notes, program }: Part, channel: number): Timed[] {
  const events = nameEvents(name);
  if (program !== undefined) {
    events.push({ deltaTime: 0, type: "programChange", channel, programNumber: program });
  }
  // In onset order, so that at one tick an earlier note's end comes before a later one's start.
  for (let i = 0; i < notes.length; i++) {
    const key = { channel, noteNumber: notes.pitch[i]! };
    const onset = notes.onset[i]!;
    events.push(
      { deltaTime: ticksOf(onset), type: "noteOn", ...key, velocity: notes.velocity[i]! },
      { deltaTime: ticksOf(onset + notes.duration[i]!), type: "noteOff", ...key, velocity: 0 },
    );
  }
  return events;
}

/** Meters that put a barline at each of the piece's downbeats, and nowhere else. */
function metersOf({ meters, downbeats }: Piece): Meter[] {
  if (!downbeats?.length) return meters.map((meter) => meterFor(meter, barLength(meter)));
  const changes = meters.map((meter) => ticksOf(meter.time));
  const starts = downbeats[0]! > 0 ? [0, ...downbeats] : downbeats;
  const result: Meter[] = [];
  let due = -1;
  starts.forEach((time, bar) => {
    const printed = meters[countUpTo(changes, ticksOf(time)) - 1] ?? result.at(-1) ?? COMMON_TIME;
    const length = (starts[bar + 1] ?? time + barLength(printed)) - time;
    const meter = meterFor({ ...printed, time }, length);
    const last = result.at(-1);
    if (due !== ticksOf(time) || last?.beats !== meter.beats || last.unit !== meter.unit) {
      result.push(meter);
    }
    due = ticksOf(time + barLength(meter));
  });
  return result;
}

/** A meter that MIDI can state, in the printed unit if possible; too long where none is exact. */
function meterFor({ time, unit: printedUnit }: Meter, length: Quarters): Meter {
  const fitting = [1, 2, 4, 8, 16, 32, 64]
    .map((unit) => ({ time, beats: Math.max(Math.ceil((length * unit) / 4 - 1e-6), 1), unit }))
    .filter((meter) => meter.beats <= 255);
  const exact = fitting.filter((meter) => ticksOf(barLength(meter)) === ticksOf(length));
  return (
    exact.find((meter) => meter.unit >= printedUnit) ??
    exact.at(-1) ??
    fitting.at(-1) ?? { time, beats: 255, unit: 1 }
  );
}
