// A whole analysed song as bytes: the length of a JSON head, the head, and the columns it points to.

import type { Grid } from "../music/grid.ts";
import type { Line, Lines } from "../music/line.ts";
import { allocateNotes, NO_NOTES, type Notes } from "../music/notes.ts";
import type { Part, Piece, Stretch } from "../music/piece.ts";
import { pitchesPlayed } from "../music/played.ts";
import type { Song } from "../music/song.ts";
import { ColumnWriter, readTimes } from "./columns.ts";
import { packRecording, type StoredRecording, unpackRecording } from "./recording.ts";

type NotesAt = [length: number, onset: number, duration: number, pitch: number, velocity: number];
type TimesAt = [length: number, offset: number];

/** What is stored. A change to these fields is a change of the catalogue's format. */
interface Head {
  readonly melody: {
    readonly lines: readonly {
      readonly notes: NotesAt;
      readonly role: "melody" | "bass" | "other";
      readonly parts: readonly number[];
    }[];
    readonly reason: string;
    readonly tuneful: boolean;
  };
  readonly piece: {
    readonly format: Piece["format"];
    readonly title: string;
    readonly artist?: string;
    readonly year?: number;
    readonly isrc?: string;
    readonly parts: readonly {
      readonly name: string;
      readonly notes: NotesAt;
      readonly drums: boolean;
      readonly program?: number;
      readonly volume?: number;
      readonly bends?: number;
      readonly track?: number;
      readonly channel?: number;
    }[];
    readonly meters: readonly { time: number; beats: number; unit: number }[];
    readonly tempos: readonly { time: number; quartersPerMinute: number }[];
    readonly downbeats?: TimesAt;
    /** The start and the end of each stretch, in turn. */
    readonly played?: TimesAt;
    readonly syllables: TimesAt;
    /** Where `Texts` lie as JSON, apart from the head, which every search parses. */
    readonly texts?: [length: number, offset: number];
    readonly repairs: readonly string[];
    readonly partial?: string;
    readonly recording?: StoredRecording;
  };
  readonly grid: {
    readonly downbeats: TimesAt;
    readonly origin: "file" | "annotation" | "notes";
    readonly pulse?: TimesAt;
    readonly barless?: true;
  };
  /** Where each line's pitches lie in the order of playing, so that a search of the bytes meets them. From format 3. */
  readonly asPlayed?: readonly number[];
}

interface Texts {
  readonly lyrics?: readonly (readonly { time: number; text: string }[])[];
  readonly chords?: readonly { time: number; symbol: string }[];
  readonly sections?: readonly { time: number; name: string }[];
}

/** A field that is added to a song is a type error here until it is stored, or left out on purpose. */
type AllOf<T> = Record<keyof T, unknown>;

/** With `linesOnly` the parts keep their names but no notes, which is all that the matcher needs. */
export function packSong({ piece, grid, melody }: Song, linesOnly = false): Uint8Array {
  const columns = new ColumnWriter();
  const times = (values: ArrayLike<number>): TimesAt => [values.length, columns.times(values)];
  const notes = ({ length, onset, duration, pitch, velocity }: Notes): NotesAt => [
    length,
    columns.times(onset),
    columns.times(duration),
    columns.bytes(pitch),
    columns.bytes(velocity),
  ];
  const texts = ({ lyrics, chords, sections }: Texts): Head["piece"]["texts"] => {
    if (linesOnly || !(lyrics || chords || sections)) return undefined;
    const json = Buffer.from(JSON.stringify({ lyrics, chords, sections } satisfies AllOf<Texts>));
    return [json.length, columns.bytes(json)];
  };
  const { played } = piece;
  const fields: Head = {
    melody: {
      lines: melody.lines.map(
        (line) =>
          ({ notes: notes(line.notes), role: line.role, parts: line.parts }) satisfies AllOf<Line>,
      ),
      reason: melody.reason,
      tuneful: melody.tuneful,
    } satisfies AllOf<Lines>,
    piece: {
      format: piece.format,
      title: piece.title,
      artist: piece.artist,
      year: piece.year,
      isrc: piece.isrc,
      parts: piece.parts.map(
        (part) =>
          ({
            name: part.name,
            notes: notes(linesOnly ? NO_NOTES : part.notes),
            drums: part.drums,
            program: part.program,
            volume: part.volume,
            bends: part.bends,
            track: part.track,
            channel: part.channel,
          }) satisfies AllOf<Part>,
      ),
      meters: piece.meters.map(({ time, beats, unit }) => ({ time, beats, unit })),
      tempos: piece.tempos.map(({ time, quartersPerMinute }) => ({ time, quartersPerMinute })),
      downbeats: piece.downbeats && times(piece.downbeats),
      played: played && times(played.flat()),
      syllables: times(piece.syllables),
      texts: texts(piece),
      repairs: piece.repairs,
      partial: piece.partial,
      recording: piece.recording && packRecording(piece.recording, columns),
    } satisfies AllOf<Omit<Piece, keyof Texts> & { texts: Texts }>,
    grid: {
      downbeats: times(grid.downbeats),
      origin: grid.origin,
      pulse: grid.pulse && times(grid.pulse),
      barless: grid.barless,
    } satisfies AllOf<Grid>,
    asPlayed:
      played && melody.lines.map((line) => columns.bytes(pitchesPlayed(line.notes, played))),
  };
  const head = Buffer.from(JSON.stringify(fields));
  const record = new Uint8Array(4 + head.length + columns.written.length);
  new DataView(record.buffer).setUint32(0, head.length, true);
  record.set(head, 4);
  record.set(columns.written, 4 + head.length);
  return record;
}

const inPairs = (times: Float64Array): Stretch[] =>
  Array.from({ length: times.length / 2 }, (_, i) => [times[2 * i]!, times[2 * i + 1]!]);

/** The parts are unpacked on first use, since matching melodies does not need them. */
export function unpackSong(record: Uint8Array): Song {
  const buffer = Buffer.from(record.buffer, record.byteOffset, record.length);
  const headEnd = 4 + buffer.readUInt32LE(0);
  const { piece, grid, melody }: Head = JSON.parse(buffer.toString("utf8", 4, headEnd));
  const times = ([length, offset]: TimesAt) =>
    readTimes(record, headEnd + offset, new Float64Array(length));
  const withNotes = <T extends { notes: NotesAt }>(packed: T) => {
    const [length, onset, duration, pitch, velocity] = packed.notes;
    const notes = allocateNotes(length);
    readTimes(record, headEnd + onset, notes.onset);
    readTimes(record, headEnd + duration, notes.duration);
    notes.pitch.set(record.subarray(headEnd + pitch, headEnd + pitch + length));
    notes.velocity.set(record.subarray(headEnd + velocity, headEnd + velocity + length));
    return { ...packed, notes };
  };
  const textsAt = ([length, offset]: [number, number]): Texts =>
    JSON.parse(buffer.toString("utf8", headEnd + offset, headEnd + offset + length));
  let whole: Piece | undefined;
  let parts: Part[] | undefined;
  return {
    grid: { ...grid, downbeats: times(grid.downbeats), pulse: grid.pulse && times(grid.pulse) },
    melody: { ...melody, lines: melody.lines.map(withNotes) },
    get piece() {
      const { texts, played, recording, ...rest } = piece;
      whole ??= {
        ...rest,
        ...(texts && textsAt(texts)),
        ...(played && { played: inPairs(times(played)) }),
        ...(recording && { recording: unpackRecording(recording, record.subarray(headEnd)) }),
        get parts() {
          parts ??= piece.parts.map(withNotes);
          return parts;
        },
        downbeats: piece.downbeats && [...times(piece.downbeats)],
        syllables: [...times(piece.syllables)],
      };
      return whole;
    },
  };
}

/** Whether a record has repeats or jumps, and is too old to hold its pitches in that order. */
export function lacksPlayedPitches(record: Uint8Array): boolean {
  const buffer = Buffer.from(record.buffer, record.byteOffset, record.length);
  const head = buffer.toString("latin1", 4, 4 + buffer.readUInt32LE(0));
  return head.includes('"played":[') && !head.includes('"asPlayed":[');
}

/** Whether two records hold one song, though an earlier release may have ordered its fields otherwise. */
export const holdsSameSong = (fresh: Uint8Array, stored: Uint8Array): boolean =>
  !Buffer.compare(fresh, stored) || !Buffer.compare(fresh, packSong(unpackSong(stored)));
