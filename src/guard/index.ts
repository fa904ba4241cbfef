// The guard: asks of each new bar and phrase whether it copies a set of works, for any generator.

import { InputError } from "../base/errors.ts";
import type { RunOptions } from "../base/run.ts";
import { STRONG } from "../match/score/significance.ts";
import { writtenGrid } from "../music/grid.ts";
import { type Note, notesFrom } from "../music/notes.ts";
import type { Piece } from "../music/piece.ts";
import { barNote, setsFrom } from "../originality/bars.ts";
import { LEAST_NOTES } from "../originality/copies.ts";
import { ANY_KEY, NEAREST } from "../originality/nearest.ts";
import { TAU } from "../originality/repeats.ts";
import { type TrainingBars, trainingBars } from "../originality/sides.ts";
import { ORIGIN } from "../originality/training.ts";
import { mapWorks, type Work } from "../sources/works.ts";
import { KnownBars } from "./bars.ts";
import { KnownMelodies, type Melodies, melodiesOf } from "./melodies.ts";

export interface GuardOptions {
  /** A bar copies when its J with a known bar, in any key, is at least this. Default 0.8. */
  readonly threshold?: number;
  /** A bar of fewer notes always passes. Default 6. */
  readonly minNotes?: number;
}

export interface CopiedBar {
  readonly work: string;
  readonly bar: number;
  /** The new bar minus the known one. */
  readonly semitones: number;
  /** J. */
  readonly similarity: number;
}

export interface CopiedPhrase {
  readonly work: string;
  readonly expect: number;
}

export interface GuardedWork {
  readonly id: string;
  readonly bars: TrainingBars;
  readonly melodies: Melodies;
}

/** The task that reads a work for the guard. */
export const guardWork =
  () =>
  ({ id, song }: Work): GuardedWork => ({
    id,
    bars: trainingBars(song, { withMelody: false }).merged,
    melodies: melodiesOf(song),
  });

export const readGuarded = (
  sources: readonly string[],
  options: RunOptions,
): Promise<GuardedWork[]> =>
  mapWorks(sources, guardWork, undefined, { ...options, stage: "Indexing" });

export const strictnessOf = ({ threshold = TAU, minNotes = LEAST_NOTES }: GuardOptions) => ({
  threshold,
  minNotes,
});

function checkNotes(notes: readonly Note[]): void {
  for (const [onset, duration, pitch] of notes) {
    if (!(onset >= 0 && onset < 1e5 && duration >= 0 && pitch === (pitch & 127))) {
      throw new InputError(
        `[${onset}, ${duration}, ${pitch}] is no onset, duration and MIDI pitch`,
      );
    }
  }
}

/** Notes are `[onset, duration, pitch]`, in quarters from the first downbeat. Leave drums out. */
export class Guard {
  readonly threshold: number;
  readonly minNotes: number;
  readonly #ids: string[];
  readonly #bars: KnownBars;
  readonly #melodies: KnownMelodies;

  constructor(works: readonly GuardedWork[], options: GuardOptions = {}) {
    ({ threshold: this.threshold, minNotes: this.minNotes } = strictnessOf(options));
    this.#ids = works.map(({ id }) => id);
    this.#bars = new KnownBars(works.map(({ bars }) => bars));
    this.#melodies = new KnownMelodies(works.map(({ melodies }) => melodies));
  }

  /** The known bar that one bar copies, if any. Give the notes of all its parts. The search is exact. */
  checkBar(notes: readonly Note[]): CopiedBar | undefined {
    checkNotes(notes);
    if (notes.length < this.minNotes) return undefined;
    const set = new Set(notes.map(([onset, , pitch]) => barNote(Math.round(12 * onset), pitch)));
    const query = setsFrom([Int32Array.from(set).sort()]);
    const { results, origins } = this.#bars.nearest(query, ANY_KEY, this.threshold);
    const similarity = results[NEAREST.shared]! / results[NEAREST.union]!;
    if (similarity < this.threshold) return undefined;
    const work = this.#ids[origins[ORIGIN.work]!]!;
    return { work, bar: origins[ORIGIN.bar]!, semitones: results[NEAREST.shift]!, similarity };
  }

  /** The work with which some bars of one line match at the level `strong`, if any. */
  checkPhrase(line: readonly Note[], quartersPerBar = 4): CopiedPhrase | undefined {
    checkNotes(line);
    if (!(quartersPerBar >= 1)) throw new InputError(`a bar cannot be ${quartersPerBar} quarters`);
    // Of notes struck together, the highest is the tune's.
    const notes = notesFrom(
      line
        .toSorted((a, b) => a[0] - b[0] || b[2] - a[2])
        .filter((n, i, all) => n[0] !== all[i - 1]?.[0]),
    );
    if (!notes.length) return undefined;
    const piece: Piece = {
      format: "midi",
      title: "",
      parts: [{ name: "", notes, drums: false }],
      meters: [{ time: 0, beats: quartersPerBar, unit: 4 }],
      tempos: [],
      syllables: [],
      repairs: [],
    };
    const melody = {
      lines: [{ notes, role: "melody" as const, parts: [0] }],
      reason: "",
      tuneful: true,
    };
    const best = this.#melodies.nearest(melodiesOf({ piece, grid: writtenGrid(piece), melody }));
    if (!best || best.expect > STRONG) return undefined;
    return { work: this.#ids[best.work]!, expect: best.expect };
  }
}

/** Reads and indexes the works to avoid. */
export async function loadGuard(
  sources: readonly string[],
  options: GuardOptions & RunOptions = {},
): Promise<Guard> {
  return new Guard(await readGuarded(sources, options), options);
}
