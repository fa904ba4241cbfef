// A whole analysed song as bytes: the length of a JSON head, the head, and the columns it points to.
import { allocateNotes, NO_NOTES, type Notes } from "../music/notes.ts";
import type { Piece } from "../music/piece.ts";
import type { Song } from "../music/song.ts";
import { ColumnWriter, readTimes } from "./columns.ts";

type NotesAt = [length: number, onset: number, duration: number, pitch: number, velocity: number];
type TimesAt = [length: number, offset: number];

/** `T` as the head has it: every plain field as it is, and the place of each column. */
type Packed<T> = {
  [Key in keyof T]: Key extends "notes"
    ? NotesAt
    : Key extends "downbeats" | "pulse" | "syllables"
      ? TimesAt
      : Key extends "piece" | "grid" | "melody" | "parts" | "lines" | `${number}`
        ? Packed<T[Key]>
        : Key extends number
          ? Packed<T[Key]>
          : T[Key];
};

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
  const head = Buffer.from(
    JSON.stringify({
      melody: {
        ...melody,
        lines: melody.lines.map((each) => ({ ...each, notes: notes(each.notes) })),
      },
      piece: {
        ...piece,
        parts: piece.parts.map((part) => ({
          ...part,
          notes: notes(linesOnly ? NO_NOTES : part.notes),
        })),
        tempos: linesOnly ? [] : piece.tempos,
        downbeats: piece.downbeats && times(piece.downbeats),
        syllables: times(piece.syllables),
      },
      grid: { ...grid, downbeats: times(grid.downbeats), pulse: grid.pulse && times(grid.pulse) },
    }),
  );
  const record = new Uint8Array(4 + head.length + columns.written.length);
  new DataView(record.buffer).setUint32(0, head.length, true);
  record.set(head, 4);
  record.set(columns.written, 4 + head.length);
  return record;
}

/** The parts are unpacked on first use, since matching melodies does not need them. */
export function unpackSong(record: Uint8Array): Song {
  const buffer = Buffer.from(record.buffer, record.byteOffset, record.length);
  const headEnd = 4 + buffer.readUInt32LE(0);
  const { piece, grid, melody }: Packed<Song> = JSON.parse(buffer.toString("utf8", 4, headEnd));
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
  let whole: Piece | undefined;
  return {
    grid: { ...grid, downbeats: times(grid.downbeats), pulse: grid.pulse && times(grid.pulse) },
    melody: { ...melody, lines: melody.lines.map(withNotes) },
    get piece() {
      whole ??= {
        ...piece,
        parts: piece.parts.map(withNotes),
        downbeats: piece.downbeats && [...times(piece.downbeats)],
        syllables: [...times(piece.syllables)],
      };
      return whole;
    },
  };
}
