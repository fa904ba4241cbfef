import { InputError } from "../base/errors.ts";

/** Times and lengths are in quarter notes from the start of the file, as written. */
export type Quarters = number;

/** Notes as columns, ordered by onset. */
export interface Notes {
  readonly length: number;
  readonly onset: Float64Array;
  readonly duration: Float64Array;
  /** MIDI numbers, as they sound. */
  readonly pitch: Uint8Array;
  /** 1 to 127; scores use `DEFAULT_VELOCITY`. */
  readonly velocity: Uint8Array;
}

export type Note = readonly [onset: Quarters, duration: Quarters, pitch: number, velocity?: number];

const DEFAULT_VELOCITY = 80;

/** Zeroed columns that share one buffer, since each allocation costs more than filling it. */
export function allocateNotes(length: number): Notes {
  const buffer = new ArrayBuffer(length * 18);
  return {
    length,
    onset: new Float64Array(buffer, 0, length),
    duration: new Float64Array(buffer, length * 8, length),
    pitch: new Uint8Array(buffer, length * 16, length),
    velocity: new Uint8Array(buffer, length * 17, length),
  };
}

export const NO_NOTES = allocateNotes(0);

/** Columns from rows in any order. */
export function notesFrom(rows: readonly Note[]): Notes {
  const notes = allocateNotes(rows.length);
  rows
    .toSorted((a, b) => a[0] - b[0])
    .forEach(([onset, duration, pitch, velocity], i) => {
      notes.onset[i] = onset;
      notes.duration[i] = duration;
      notes.pitch[i] = pitch;
      notes.velocity[i] = velocity ?? DEFAULT_VELOCITY;
    });
  return notes;
}

export function noteRows(notes: Notes): [onset: Quarters, duration: Quarters, pitch: number][] {
  return Array.from(notes.onset, (onset, i) => [onset, notes.duration[i]!, notes.pitch[i]!]);
}

/** The notes at `indices`, which must keep the onsets in order. */
export function pickNotes(notes: Notes, indices: ArrayLike<number>): Notes {
  const picked = allocateNotes(indices.length);
  for (let i = 0; i < indices.length; i++) {
    const from = indices[i]!;
    picked.onset[i] = notes.onset[from]!;
    picked.duration[i] = notes.duration[from]!;
    picked.pitch[i] = notes.pitch[from]!;
    picked.velocity[i] = notes.velocity[from]!;
  }
  return picked;
}

export const notesWhere = (notes: Notes, keep: (onset: Quarters, note: number) => boolean): Notes =>
  pickNotes(
    notes,
    [...notes.onset.keys()].filter((i) => keep(notes.onset[i]!, i)),
  );

/** Refuses what a caller gave as notes, unless it is a list of them. */
export function checkNotes(notes: unknown): asserts notes is Note[] {
  if (!Array.isArray(notes))
    throw new InputError("notes must be a list of [onset, duration, pitch]");
  for (const note of notes) {
    const [onset, duration, pitch, velocity = DEFAULT_VELOCITY] = Array.isArray(note) ? note : [];
    const areTimes = [onset, duration].every(
      (time) => typeof time === "number" && time >= 0 && time < 1e5,
    );
    if (!areTimes || pitch !== (pitch & 127) || !(velocity >= 1 && velocity <= 127))
      throw new InputError(`${JSON.stringify(note)} is no onset, duration and MIDI pitch`);
  }
}
