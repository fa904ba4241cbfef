// Finds a bar among the works' notes: in any barring, in the works that its seeds point to; and, while
// the works are few enough to index, exactly among their own bars.
import { Best } from "../base/best.ts";
import { barSeedsOf } from "../catalogue/note-seeds.ts";
import { unpackSong } from "../catalogue/record.ts";
import { SeedIndex } from "../catalogue/seed-index.ts";
import { type Segment, SegmentBuilder } from "../catalogue/segment.ts";
import { MOTION } from "../match/prepare/habits.ts";
import { sequenceOf } from "../music/layers.ts";
import { type Note, notesFrom } from "../music/notes.ts";
import { ordersOf, timingsOf, USUAL_STEPS } from "../music/timings.ts";
import { barNote, setsFrom } from "../originality/bars.ts";
import { ANY_KEY, NEAREST } from "../originality/nearest.ts";
import { TAU } from "../originality/repeats.ts";
import { type TrainingBars, trainingBars } from "../originality/sides.ts";
import { ORIGIN } from "../originality/training.ts";
import type { Scope } from "../search/scope.ts";
import { Bar, type Located, NotesOfWork } from "./any-barring.ts";
import { barInputs } from "./bar-chance.ts";
import { KnownBars } from "./bars.ts";

/** The exact index takes about 40 kB a work. Below the usual threshold, seeds would miss too much to do without it. */
const MOST_EXACT_WORKS = 5000;
/** The most postings that a bar follows, and works that it is laid on. They have this share of its rarity. */
const MOST = { postings: 20_000, works: 12 };
const LEAST_SHARE = 0.25;
/** The notes of so many works stay unpacked, since a generator returns to the same few. */
const KEPT_WORKS = 1000;

interface Shelf {
  readonly scope: Scope;
  /** Its written works. Their seeds are of the notes as they stand, and on the usual grid. */
  readonly index: SeedIndex;
  /** The same works under other grids, by steps a quarter. They count from 0. */
  readonly onGrids: Map<number, SeedIndex>;
}

function indexOnGrid({ scope, index }: Shelf, steps: number): SeedIndex {
  const segments: Segment[] = [];
  const motion = new Uint8Array(MOTION.length);
  let builder = new SegmentBuilder(0);
  for (const work of index.numbers()) {
    const seeds = barSeedsOf(ordersOf(timingsOf(unpackSong(scope.collection.record(work))), steps));
    if (!builder.hasRoomFor(1, seeds.hashes.length)) {
      segments.push(builder.build());
      builder = new SegmentBuilder(builder.next);
    }
    builder.add({ ...seeds, motion });
  }
  return new SeedIndex([...segments, builder.build()]);
}

export class BarFinder {
  readonly #shelves: Shelf[];
  readonly #works: number;
  readonly #threshold: number;
  readonly #steps?: number;
  readonly #kept = new Map<string, NotesOfWork>();
  readonly #exact?: KnownBars;

  /** The first scope's works have the `bars`. `steps` is the generator's grid. */
  constructor(
    scopes: readonly Scope[],
    known: readonly { readonly bars: TrainingBars }[],
    threshold: number,
    steps?: number,
  ) {
    this.#shelves = scopes.map((scope) => ({
      scope,
      index: scope.indexOf((medium) => medium === "written"),
      onGrids: new Map(),
    }));
    this.#works = this.#shelves.reduce((sum, { index }) => sum + index.works, 0);
    [this.#threshold, this.#steps] = [threshold, steps];
    if (this.#works > MOST_EXACT_WORKS && threshold >= TAU) return;
    const stored = this.#shelves.slice(1).flatMap(({ scope, index }) =>
      Array.from(index.numbers(), (work) => {
        const song = unpackSong(scope.collection.record(work));
        return trainingBars(song, { withMelody: false }).merged;
      }),
    );
    this.#exact = new KnownBars([...known.map(({ bars }) => bars), ...stored]);
  }

  /** The place most like a bar, with what tells whether chance explains it. */
  find(rows: readonly Note[]) {
    const sequence = sequenceOf([{ notes: notesFrom(rows) }]);
    const anywhere = this.#inAnyBarring(new Bar(sequence, this.#steps));
    const isVerbatim = anywhere?.similarity === 1 && !anywhere.semitones;
    const asBarred = isVerbatim ? undefined : this.#amongOwnBars(rows);
    const copy =
      asBarred && asBarred.similarity >= (anywhere?.similarity ?? 0) ? asBarred : anywhere;
    if (!copy) return undefined;
    const holders = Array.from(barSeedsOf([sequence]).hashes, (hash) =>
      this.#shelves.reduce((sum, { index }) => sum + index.holdersOf(hash), 0),
    );
    return { copy, inputs: barInputs(sequence, holders, this.#works) };
  }

  /** The works that have most of a bar's rare seeds. */
  #shortlist(shelf: Shelf, { sequence, steps }: Bar): number[] {
    // Rounding changes the order of notes. Indexing again is slow, so many works need a grid named.
    const isOwnGrid =
      steps && steps !== USUAL_STEPS && (steps === this.#steps || this.#works <= MOST_EXACT_WORKS);
    if (isOwnGrid && !shelf.onGrids.has(steps)) shelf.onGrids.set(steps, indexOnGrid(shelf, steps));
    const index = isOwnGrid ? shelf.onGrids.get(steps)! : shelf.index;
    const { hashes } = barSeedsOf(isOwnGrid ? [sequence] : ordersOf([sequence]));
    const votes = new Map<number, number>();
    // A seed that no work has is a rare one.
    let total = hashes.length * Math.log1p(index.works);
    for (const held of index.rarestOf(hashes, MOST.postings)) {
      const rarity = Math.log1p(index.works / held.holders);
      total += rarity - Math.log1p(index.works);
      index.eachHolder(held, (work) => votes.set(work, (votes.get(work) ?? 0) + rarity));
    }
    const leading = new Best<{ work: number; score: number }>(MOST.works);
    for (const [work, score] of votes)
      if (score >= LEAST_SHARE * total) leading.add({ work, score });
    return leading
      .sorted()
      .slice(0, 4 * MOST.works)
      .map(({ work }) => (isOwnGrid ? shelf.index.numbers()[work]! : work));
  }

  #inAnyBarring(bar: Bar): (Located & { work: string }) | undefined {
    let best: (Located & { work: string }) | undefined;
    for (const [number, shelf] of this.#shelves.entries()) {
      const { scope } = shelf;
      for (const work of this.#shortlist(shelf, bar)) {
        if (best?.similarity === 1 && !best.semitones) break;
        const notes = this.#notesOf(`${number} ${work}`, () => scope.collection.record(work));
        const found = notes.locate(bar, this.#threshold, best);
        if (found) best = { work: scope.collection.label(work).id, ...found };
      }
    }
    return best;
  }

  #notesOf(key: string, record: () => Uint8Array): NotesOfWork {
    const notes = this.#kept.get(key) ?? new NotesOfWork(unpackSong(record()));
    this.#kept.delete(key);
    if (this.#kept.size === KEPT_WORKS) this.#kept.delete(this.#kept.keys().next().value!);
    this.#kept.set(key, notes);
    return notes;
  }

  #amongOwnBars(rows: readonly Note[]): (Located & { work: string }) | undefined {
    if (!this.#exact) return undefined;
    const set = new Set(rows.map(([onset, , pitch]) => barNote(Math.round(12 * onset), pitch)));
    const query = setsFrom([Int32Array.from(set).sort()]);
    const { results, origins } = this.#exact.nearest(query, ANY_KEY, this.#threshold);
    const similarity = results[NEAREST.shared]! / results[NEAREST.union]!;
    if (similarity < this.#threshold) return undefined;
    let place = origins[ORIGIN.work]!;
    const { scope, index } = this.#shelves.find(({ index }) => {
      place -= index.works;
      return place < 0;
    })!;
    const work = scope.collection.label(index.numbers().at(place)!).id;
    return { work, bar: origins[ORIGIN.bar]!, semitones: results[NEAREST.shift]!, similarity };
  }
}
