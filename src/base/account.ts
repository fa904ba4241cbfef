// What a result says of its inputs: which of them were not checked, and what they were.

/** The role of an input. A scan, a comparison and `find` have only the first two. */
export type Side = "query" | "source" | "generated" | "train" | "human" | "against";

/** An input that was not read, was read only in part, or could be compared by no method. */
export interface Unchecked {
  readonly work: string;
  readonly side: Side;
  readonly reason: string;
  /** Some of it was checked. */
  readonly partial?: true;
}

export interface Hash {
  readonly sha256: string;
  /** How many files the hash covers, for a folder, a list or a catalogue. */
  readonly files?: number;
}

export type Setting = string | number | boolean | readonly number[];

/** What it takes to make a result again. Settings and roles are named as the options are. */
export interface Provenance {
  readonly version: string;
  readonly settings: Readonly<Record<string, Setting>>;
  readonly inputs: readonly ({ readonly role: string; readonly name: string } & Hash)[];
}

export interface Accounted {
  /** Empty when all was checked. */
  readonly unchecked: Unchecked[];
  readonly provenance: Provenance;
}

/** The entries of several results of one run, each once. */
export const uncheckedIn = (results: readonly Pick<Accounted, "unchecked">[]): Unchecked[] => {
  const all = new Map<string, Unchecked>();
  for (const each of new Set(results.flatMap(({ unchecked }) => unchecked)))
    all.set(`${each.side} ${each.work}`, each);
  return [...all.values()];
};
