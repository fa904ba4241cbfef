import { InputError } from "../base/errors.ts";
import type { Notes, Quarters } from "./notes.ts";
import type { Recording } from "./recording.ts";

export interface Part {
  /** As the file names it; empty when it does not. */
  readonly name: string;
  readonly notes: Notes;
  /** Unpitched: its notes are counted and mark time, but never count as pitch. */
  readonly drums: boolean;
  /** General MIDI program, from 0. */
  readonly program?: number;
  /** MIDI channel volume, 0 to 127. */
  readonly volume?: number;
  /** How many MIDI pitch-bend events it has. */
  readonly bends?: number;
  /** MIDI track and channel, from 0. */
  readonly track?: number;
  readonly channel?: number;
}

export interface Meter {
  readonly time: Quarters;
  readonly beats: number;
  /** The beat's note value: 4 is a quarter, 8 an eighth. */
  readonly unit: number;
}

export interface Tempo {
  readonly time: Quarters;
  readonly quartersPerMinute: number;
}

export interface ChordSymbol {
  readonly time: Quarters;
  /** As it sounds, in a lead sheet's ASCII: "F#m7b5/A", "Bb". "N.C." ends the chord before it. */
  readonly symbol: string;
}

export interface Syllable {
  readonly time: Quarters;
  /** It ends with a hyphen where its word goes on. */
  readonly text: string;
}

export interface Section {
  readonly time: Quarters;
  /** As the file has it: "A", "Chorus". */
  readonly name: string;
}

export type Stretch = readonly [from: Quarters, to: Quarters];

/** One piece of music as its file gives it, whatever the format. */
export interface Piece {
  readonly format: "midi" | "musicxml" | "musescore" | "abc" | "kern" | "muspy" | "audio";
  readonly title: string;
  /** Its composer or artist, where the file names one. */
  readonly artist?: string;
  /** When it was written or first published, where the file says. Never when it was encoded. */
  readonly year?: number;
  /** The code of a recording, where its tags give one. */
  readonly isrc?: string;
  /** Only parts that have notes. */
  readonly parts: readonly Part[];
  /** In time order; empty when the file declares none. */
  readonly meters: readonly Meter[];
  /** In time order; empty when the file declares none. */
  readonly tempos: readonly Tempo[];
  /** A score's printed downbeats. Notes before the first are a pickup. MIDI has none. */
  readonly downbeats?: readonly Quarters[];
  /** The order in which its repeats and endings have a score played. Absent if it has none. */
  readonly played?: readonly Stretch[];
  /** When sung syllables begin, in order. */
  readonly syllables: readonly Quarters[];
  /** The first verse, then each further verse or singer; each in time order. Absent without words. */
  readonly lyrics?: readonly (readonly Syllable[])[];
  /** Those that the file writes out, in time order. Absent where it has none. */
  readonly chords?: readonly ChordSymbol[];
  /** Rehearsal marks and the like, in time order. Absent where it has none. */
  readonly sections?: readonly Section[];
  /** What was wrong with the file and how it was read, in plain words. */
  readonly repairs: readonly string[];
  /** Why some of its music is missing, as from a file that is cut off. Absent if it is whole. */
  readonly partial?: string;
  /** What was heard, if the file holds sound. Its one part is then the melody. */
  readonly recording?: Recording;
}

export const DEFAULT_QUARTERS_PER_MINUTE = 120;

export const pitchedParts = (piece: Piece): Part[] => piece.parts.filter((part) => !part.drums);

export const barLength = (meter: Meter): Quarters => (meter.beats * 4) / meter.unit;

export const noteCount = (parts: readonly Part[]): number =>
  parts.reduce((sum, part) => sum + part.notes.length, 0);

/** When the last note begins. */
export const lastOnset = (piece: Piece): Quarters =>
  piece.parts.reduce((last, { notes }) => Math.max(last, notes.onset[notes.length - 1] ?? 0), 0);

/** At the tempo of the piece's middle. */
export function secondsPerQuarter(piece: Piece): number {
  const middle = lastOnset(piece) / 2;
  const tempo = piece.tempos.findLast((change) => change.time <= middle)?.quartersPerMinute;
  return 60 / Math.min(Math.max(tempo ?? DEFAULT_QUARTERS_PER_MINUTE, 30), 300);
}

/** Parts that come from no file, in bars of one length. */
export function plainPiece(parts: readonly Part[], quartersPerBar = 4): Piece {
  const unit = [4, 8, 16].find((each) => Number.isInteger((quartersPerBar * each) / 4));
  if (!unit || !(quartersPerBar >= 1 && quartersPerBar <= 32))
    throw new InputError(`a bar cannot be ${quartersPerBar} quarters`);
  const meters = [{ time: 0, beats: (quartersPerBar * unit) / 4, unit }];
  return { format: "midi", title: "", parts, meters, tempos: [], syllables: [], repairs: [] };
}
