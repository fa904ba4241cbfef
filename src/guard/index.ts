// The guard: asks of each new bar and phrase whether it copies a set of works, for any generator.
// A phrase gets the search that an audit gives a piece. A bar is also laid on the works' notes.

import type { RunOptions } from "../base/run.ts";
import type { Collection } from "../catalogue/collection.ts";
import { unpackSong } from "../catalogue/record.ts";
import type { Copied } from "../match/notes/method.ts";
import { STRONG } from "../match/score/significance.ts";
import { barAt } from "../music/grid.ts";
import { checkNotes, type Note, notesFrom } from "../music/notes.ts";
import { plainPiece } from "../music/piece.ts";
import { analyse, type Song, songOfLine, withoutLines } from "../music/song.ts";
import { LEAST_NOTES } from "../originality/copies.ts";
import { TAU } from "../originality/repeats.ts";
import { type TrainingBars, trainingBars } from "../originality/sides.ts";
import { CollectionBuilder, type IndexedWork, indexWork } from "../search/in-memory.ts";
import { type Match, matchesOf, mergedSought } from "../search/matches.ts";
import { strategy as melody } from "../search/methods/melody.ts";
import { strategy as notes } from "../search/methods/notes.ts";
import { Scope } from "../search/scope.ts";
import { searchAtOnce } from "../search/search.ts";
import { withCurrent } from "../search/shards.ts";
import type { Entry } from "../sources/entry.ts";
import { listSources } from "../sources/listing.ts";
import { streamListed, type Work } from "../sources/works.ts";
import { isTelling } from "./bar-chance.ts";
import { BarFinder } from "./bar-finder.ts";

export interface GuardOptions {
  /** A bar copies when its J with a known bar, in any key, is at least this. Default 0.8. */
  readonly threshold?: number;
  /**
   * A bar of fewer notes always passes, and a larger one is a copy however common it is.
   * Default: 6 notes, and only bars that chance does not explain.
   */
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
  /** As in a scan of the same works. */
  readonly expect: number;
  /** Where the phrase has the work's own notes: the bar in which they begin, and the shift. */
  readonly bar?: number;
  readonly semitones?: number;
}

export interface GuardedWork extends IndexedWork {
  readonly id: string;
  readonly bars: TrainingBars;
}

/** The task that reads a work for the guard. */
export const guardWork =
  () =>
  (work: Work): GuardedWork => ({
    ...indexWork({ withBars: true })(work),
    id: work.id,
    bars: trainingBars(work.song, { withMelody: false }).merged,
  });

async function readListed(listed: readonly Entry[], options: RunOptions): Promise<GuardedWork[]> {
  const works: GuardedWork[] = [];
  const reading = { ...options, stage: "Indexing" };
  await streamListed(listed, guardWork, undefined, (work) => works.push(work), reading);
  return works;
}

export const readGuarded = (sources: readonly string[], options: RunOptions) =>
  readListed(listSources(sources, options), options);

export const strictnessOf = ({ threshold = TAU, minNotes = LEAST_NOTES }: GuardOptions) => ({
  threshold,
  minNotes,
});

const STRATEGIES = { notes, melody };

const songOf = (rows: readonly Note[], quartersPerBar?: number): Song =>
  analyse(plainPiece([{ name: "", notes: notesFrom(rows), drums: false }], quartersPerBar));

/** Where a match has the query's own notes. */
function copyIn({ work, ratings }: Match) {
  const rating = ratings.find(({ method, expect }) => method === "notes" && expect <= STRONG);
  const copy = (rating?.scored as Copied | undefined)?.copy;
  return copy && { ...copy, bar: barAt(unpackSong(work.record).grid, copy.source[0]) };
}

/** Notes are `[onset, duration, pitch]`, in quarters from the first downbeat. */
export class Guard {
  readonly threshold: number;
  readonly minNotes: number;
  /** Lets go of any catalogues. The guard cannot be used afterwards. */
  close: () => Promise<void> = async () => {};
  readonly #stopsCommonBars: boolean;
  readonly #scopes: Scope[];
  readonly #bars: BarFinder;

  constructor(
    works: readonly GuardedWork[],
    options: LoadGuardOptions = {},
    catalogues: readonly Collection[] = [],
  ) {
    ({ threshold: this.threshold, minNotes: this.minNotes } = strictnessOf(options));
    this.#stopsCommonBars = options.minNotes !== undefined;
    const builder = new CollectionBuilder();
    for (const work of works) builder.add(work);
    this.#scopes = [builder.build(), ...catalogues].map((collection) => new Scope(collection));
    this.#bars = new BarFinder(this.#scopes, works, this.threshold, options.grid);
  }

  #bestMatch(query: Song, ...methods: ("notes" | "melody")[]): Match | undefined {
    const strategies = methods.map((method) => STRATEGIES[method]);
    const search = { methods, queries: [query], top: 1, mostExpect: STRONG };
    const sought = mergedSought(
      this.#scopes.map((scope) => searchAtOnce(scope, search, strategies)),
    );
    return matchesOf(query, sought, search, strategies)[0];
  }

  /** What one bar copies, if anything. Give the notes of all its parts but the drums. */
  checkBar(rows: readonly Note[]): CopiedBar | undefined {
    checkNotes(rows);
    if (rows.length < this.minNotes) return undefined;
    const found = this.#bars.find(rows);
    if (found && (this.#stopsCommonBars || isTelling(found))) return found.copy;
    const match = this.#bestMatch(withoutLines(songOfLine(notesFrom(rows))), "notes");
    const copy = match && copyIn(match);
    return (
      copy && {
        work: match.work.id,
        bar: copy.bar,
        semitones: copy.semitones,
        similarity: copy.share,
      }
    );
  }

  /** The work in which a scan of these notes would have its best `strong` hit. */
  checkPhrase(rows: readonly Note[], quartersPerBar = 4): CopiedPhrase | undefined {
    checkNotes(rows);
    const match = rows.length
      ? this.#bestMatch(songOf(rows, quartersPerBar), "notes", "melody")
      : undefined;
    const copy = match && copyIn(match);
    const place = copy && { bar: copy.bar, semitones: copy.semitones };
    return match && { work: match.work.id, expect: match.expect, ...place };
  }
}

/** Opens the catalogues among the works to avoid, and reads and indexes the rest. */
export function loadGuard(
  sources: readonly string[],
  options: LoadGuardOptions = {},
): Promise<Guard> {
  return new Promise((resolve, reject) => {
    const closed = withCurrent(
      listSources(sources, options),
      options,
      async (catalogues, loose) => {
        const guard = new Guard(
          loose.length ? await readListed(loose, options) : [],
          options,
          catalogues,
        );
        await new Promise<void>((release) => {
          guard.close = () => {
            release();
            return closed;
          };
          resolve(guard);
        });
      },
    );
    closed.catch(reject);
  });
}
