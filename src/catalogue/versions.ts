// What made a catalogue's works. test/catalogue/versions.test.ts fails if one changes unnumbered.
import type { Piece } from "../music/piece.ts";

/** Raised whenever the bars, the lines, the seeds or the outline of any piece change. */
export const ANALYSIS = 3;

/** Each is raised whenever its reader gives another piece for any file. */
export const READERS: Readers = {
  audio: 3,
  midi: 3,
  musicxml: 3,
  musescore: 2,
  abc: 3,
  kern: 3,
  muspy: 2,
};

export type Format = Piece["format"];
export type Readers = Partial<Record<Format, number>>;

/** Those of one file's works. */
export interface Versions {
  readonly analysis: number;
  readonly format: Format;
  readonly reader: number;
}

/** Those that all of a catalogue's files have, or `MIXED`. */
export interface CommonVersions {
  analysis: number;
  readers: Readers;
}

export const MIXED = 0;

export const hasOtherAnalysis = ({ analysis }: { analysis: number }): boolean =>
  analysis !== ANALYSIS;

export const hasOtherReader = ({ format, reader }: Versions): boolean => reader !== READERS[format];

export const hasOtherReaders = ({ readers }: CommonVersions): boolean =>
  Object.entries(readers).some(([format, reader]) => reader !== READERS[format as Format]);
