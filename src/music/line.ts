import type { Notes } from "./notes.ts";

/** One note at a time, with strictly rising onsets: the tune, or another line that stands out. */
export interface Line {
  readonly notes: Notes;
  readonly role: "melody" | "bass" | "other";
  /** Indices into the piece's parts, the one that gives most notes first. */
  readonly parts: readonly number[];
}

export interface Lines {
  /** The melody first. Empty only for a piece without pitched notes. */
  readonly lines: readonly Line[];
  /** Why that melody was chosen, in plain words. */
  readonly reason: string;
  /** False when no part looks like a tune, as when the voice is missing from the file. */
  readonly tuneful: boolean;
}
