// The guard: asks of each new bar and phrase whether it copies a set of works, for any generator.

import type { RunOptions } from "../base/run.ts";
import { STRONG } from "../match/score/significance.ts";
import { checkNotes, type Note, notesFrom } from "../music/notes.ts";
import { type Song, songOfLine } from "../music/song.ts";
import { barNote, setsFrom } from "../originality/bars.ts";
import { LEAST_NOTES } from "../originality/copies.ts";
import { ANY_KEY, NEAREST } from "../originality/nearest.ts";
import { layersOf } from "../originality/passages/sequence.ts";
import { TAU } from "../originality/repeats.ts";
import { type TrainingBars, trainingBars } from "../originality/sides.ts";
import { ORIGIN } from "../originality/training.ts";
import { mapWorks, type Work } from "../sources/works.ts";
import { type Located, NotesInAnyBarring, type Timing, timingsOf } from "./any-barring.ts";
import { KnownBars } from "./bars.ts";
import { KnownMelodies, type Melodies, melodiesOf } from "./melodies.ts";
import { KnownPassages, type Layered } from "./passages.ts";

export interface GuardOptions {
  /** A bar copies when its J with a known bar, in any key, is at least this. Default 0.8. */
  readonly threshold?: number;
  /** A bar of fewer notes always passes. Default 6. */
  readonly minNotes?: number;
}

export interface LoadGuardOptions extends GuardOptions, RunOptions {
  /** The steps a quarter to which the generator rounds. Default: what each bar's onsets show. */
  readonly grid?: number;
}

export interface CopiedBar {
  readonly work: string;
  readonly bar: number;
  /** The new bar minus the known one. */
  readonly semitones: number;
  /** J; or, for a copy of one part, the share of the notes that it has. */
  readonly similarity: number;
}

export interface CopiedPhrase {
  readonly work: string;
  /** Of the phrase's top line against that work. */
  readonly expect: number;
  /** Where the phrase has the work's own notes: the bar in which they begin, and the shift. */
  readonly bar?: number;
  readonly semitones?: number;
}

export interface GuardedWork extends Layered {
  readonly id: string;
  readonly bars: TrainingBars;
  readonly timings: readonly Timing[];
  readonly melodies: Melodies;
}

/** The task that reads a work for the guard. */
export const guardWork =
  () =>
  ({ id, song }: Work): GuardedWork => ({
    id,
    bars: trainingBars(song, { withMelody: false }).merged,
    timings: timingsOf(song),
    layers: layersOf(song, true).filter(({ drums }) => !drums),
    downbeats: song.grid.downbeats,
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

/** Of notes struck together, the highest is the tune's. */
function topLineOf(line: readonly Note[], quartersPerBar: number): Song {
  const notes = notesFrom(
    line
      .toSorted((a, b) => a[0] - b[0] || b[2] - a[2])
      .filter((n, i, all) => n[0] !== all[i - 1]?.[0]),
  );
  return songOfLine(notes, quartersPerBar);
}

/** Notes are `[onset, duration, pitch]`, in quarters from the first downbeat. */
export class Guard {
  readonly threshold: number;
  readonly minNotes: number;
  readonly #ids: string[];
  readonly #bars: KnownBars;
  readonly #notes: NotesInAnyBarring;
  readonly #passages: KnownPassages;
  readonly #melodies: KnownMelodies;

  constructor(works: readonly GuardedWork[], options: LoadGuardOptions = {}) {
    ({ threshold: this.threshold, minNotes: this.minNotes } = strictnessOf(options));
    this.#ids = works.map(({ id }) => id);
    this.#bars = new KnownBars(works.map(({ bars }) => bars));
    this.#notes = new NotesInAnyBarring(
      works.map(({ timings }) => timings),
      options.grid,
    );
    this.#passages = new KnownPassages(
      works.map(({ layers, downbeats }) => ({ layers, downbeats })),
    );
    this.#melodies = new KnownMelodies(works.map(({ melodies }) => melodies));
  }

  /** What one bar copies, if anything. Give the notes of all its parts but the drums. */
  checkBar(notes: readonly Note[]): CopiedBar | undefined {
    checkNotes(notes);
    if (notes.length < this.minNotes) return undefined;
    const anywhere = this.#notes.locate(notes, this.threshold);
    const isVerbatim = anywhere?.similarity === 1 && !anywhere.semitones;
    const asBarred = isVerbatim ? undefined : this.#nearestBar(notes);
    const found =
      asBarred && asBarred.similarity >= (anywhere?.similarity ?? 0)
        ? asBarred
        : (anywhere ?? this.#passages.locate(notes));
    return found && { ...found, work: this.#ids[found.work]! };
  }

  /** Among the works' own bars, where the search is exact. */
  #nearestBar(notes: readonly Note[]): Located | undefined {
    const set = new Set(notes.map(([onset, , pitch]) => barNote(Math.round(12 * onset), pitch)));
    const query = setsFrom([Int32Array.from(set).sort()]);
    const { results, origins } = this.#bars.nearest(query, ANY_KEY, this.threshold);
    const similarity = results[NEAREST.shared]! / results[NEAREST.union]!;
    if (similarity < this.threshold) return undefined;
    const [work, bar] = [origins[ORIGIN.work]!, origins[ORIGIN.bar]!];
    return { work, bar, semitones: results[NEAREST.shift]!, similarity };
  }

  /** The work from which some bars of one part have a copied passage, or their tune at the level `strong`. */
  checkPhrase(part: readonly Note[], quartersPerBar = 4): CopiedPhrase | undefined {
    checkNotes(part);
    if (!part.length) return undefined;
    const tune = melodiesOf(topLineOf(part, quartersPerBar));
    const passage = this.#passages.locate(part);
    if (passage) {
      const { work, bar, semitones } = passage;
      return { work: this.#ids[work]!, expect: this.#melodies.expect(tune, work), bar, semitones };
    }
    const best = this.#melodies.nearest(tune);
    if (!best || best.expect > STRONG) return undefined;
    return { work: this.#ids[best.work]!, expect: best.expect };
  }
}

/** Reads and indexes the works to avoid. */
export async function loadGuard(
  sources: readonly string[],
  options: LoadGuardOptions = {},
): Promise<Guard> {
  return new Guard(await readGuarded(sources, options), options);
}
