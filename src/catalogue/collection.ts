// Works that are ready to be searched: a saved catalogue, or a folder that was read into memory.
import type { Segment } from "./segment.ts";

/** What a catalogue's owner has said about a work or, where they have not, what its file says. */
export interface Metadata {
  readonly title?: string;
  readonly artist?: string;
  readonly year?: number;
  /** The other columns of its row in a metadata sheet, such as a publisher. */
  readonly other?: Readonly<Record<string, string>>;
}

export interface Label {
  readonly id: string;
  readonly file: string;
  readonly metadata?: Metadata;
  /** Of its file, where a work was read out of a catalogue. */
  readonly sha256?: string;
}

/** Works are known by the numbers that its segments give them. */
export interface Collection {
  readonly segments: readonly Segment[];
  label(work: number): Label;
  /** See `packSong`. */
  record(work: number): Uint8Array;
  /** See `outlineOf`. */
  outline(work: number): Uint8Array;
  /** Of a written work: see `Tune.steps`. */
  steps(work: number): Uint8Array | undefined;
  worksOfFile(file: string): readonly number[];
  file?(path: string): { readonly sha256: string } | undefined;
  /** What the method of this key prepared of a work, if that was kept. */
  prepared?(key: string, work: number): Uint8Array | undefined;
}
