// A recording's peaks with the tables by which they are looked up. Each table is made when first used.
import { radixSort } from "../../base/arithmetic.ts";
import { keptOf, type Peaks, SEMITONES } from "../../music/peaks.ts";
import { sourceTriples, type Triples, type TripleTable, tripleTable } from "./triples.ts";

/** Two peaks agree within this many seconds and semitones. */
const TOLERANCE = { time: 0.035, pitch: 0.13 };
/** Cells to a second and to a semitone, in the tables. */
const CELLS = { time: 64, pitch: 16 };
const ROW_WORDS = Math.ceil((SEMITONES * CELLS.pitch) / 32);
/** `isNear` is this strict. */
const NEAR = { time: 0.018, pitch: 0.08 };

/** Peaks within so many seconds are of one stroke. */
const TOGETHER = 0.012;

/** A source's triples begin at so many peaks a second. */
const FIRSTS = 14;
/** Seconds times the cube of the depth: this volume has about half a million triples. */
const DEPTH = { most: 35, volume: 2e6 };

/** Where the peaks of each cell begin, given each peak's cell. */
function startsOf(cells: ArrayLike<number>, count: number): Uint32Array {
  const starts = new Uint32Array(count + 1);
  for (let i = 0; i < cells.length; i++) starts[cells[i]! + 1]!++;
  for (let cell = 1; cell <= count; cell++) starts[cell]! += starts[cell - 1]!;
  return starts;
}

const startAt = (starts: Uint32Array, cell: number) =>
  starts[Math.max(0, Math.min(Math.floor(cell), starts.length - 1))]!;

export class Sound {
  readonly all: Peaks;
  readonly kept: Peaks;
  /** The seconds in which it has peaks. */
  readonly seconds: number;
  readonly #timeStarts: Uint32Array;
  #byPitch?: { order: Uint32Array; starts: Uint32Array };
  #near?: Int32Array;
  #triples?: Triples;
  #table?: TripleTable;
  #asKept?: Sound;
  #percussiveness?: number;

  constructor(peaks: Peaks) {
    this.all = peaks;
    this.kept = keptOf(peaks);
    this.seconds = this.kept.times.length / this.kept.density;
    const cells = new Uint32Array(peaks.times.length);
    for (let i = 0; i < cells.length; i++) cells[i] = peaks.times[i]! * CELLS.time;
    this.#timeStarts = startsOf(cells, (cells.at(-1) ?? 0) + 1);
  }

  /** With only the peaks that a catalogue keeps. A source is judged so, wherever it comes from. */
  get asKept(): Sound {
    this.#asKept ??= this.all === this.kept ? this : new Sound(this.kept);
    return this.#asKept;
  }

  /** The log of how many peaks begin together with each: about 0.7 in most music, and 2 in drums alone. */
  get percussiveness(): number {
    if (this.#percussiveness !== undefined) return this.#percussiveness;
    const { times } = this.kept;
    let together = 0;
    for (let i = 0, first = 0; i < times.length; together += i++ - first)
      while (times[i]! - times[first]! > TOGETHER) first++;
    this.#percussiveness = Math.log1p(together / (times.length || 1));
    return this.#percussiveness;
  }

  /** As a source. */
  get triples(): Triples {
    this.#triples ??= sourceTriples(this.kept, FIRSTS);
    return this.#triples;
  }

  /** As a query. */
  get table(): TripleTable {
    this.#table ??= tripleTable(this.all, this.depth);
    return this.#table;
  }

  /** The peaks a second of its `table`: fewer where it is long. */
  get depth(): number {
    return Math.min(Math.cbrt(DEPTH.volume / this.seconds), DEPTH.most, this.all.density);
  }

  /** The peak nearest to a point, of those within the tolerance; or -1. */
  nearest(time: number, pitch: number): number {
    const { times, pitches } = this.all;
    let [best, least] = [-1, 1];
    let i = startAt(this.#timeStarts, (time - TOLERANCE.time) * CELLS.time);
    for (; i < times.length && times[i]! < time + TOLERANCE.time; i++) {
      const distance = distanceOf(times[i]! - time, pitches[i]! - pitch);
      if (distance >= least) continue;
      best = i;
      least = distance;
    }
    return best;
  }

  /** How well its nearest peak agrees with a point, from 0 to 1. */
  closeness(time: number, pitch: number): number {
    const peak = this.nearest(time, pitch);
    return peak < 0
      ? 0
      : closenessOf(this.all.times[peak]! - time, this.all.pitches[peak]! - pitch);
  }

  /** The peaks of about this pitch. */
  around(pitch: number): Uint32Array {
    if (!this.#byPitch) {
      const { pitches } = this.all;
      const [cells, peaks] = [new Uint32Array(pitches.length), new Uint32Array(pitches.length)];
      for (let i = 0; i < pitches.length; i++) {
        cells[i] = pitches[i]! * CELLS.pitch;
        peaks[i] = i;
      }
      this.#byPitch = {
        starts: startsOf(cells, SEMITONES * CELLS.pitch),
        order: radixSort(cells, peaks)[1],
      };
    }
    const { order, starts } = this.#byPitch;
    return order.subarray(
      startAt(starts, pitch * CELLS.pitch - 1),
      startAt(starts, pitch * CELLS.pitch + 2),
    );
  }

  /** Whether there is a peak near a point: rougher and far quicker than `nearest`. */
  isNear(time: number, pitch: number): number {
    this.#near ??= this.#bitmap();
    const cell = (pitch * CELLS.pitch) | 0;
    const word = ((time * CELLS.time) | 0) * ROW_WORDS + (cell >> 5);
    if (cell < 0 || cell >= 32 * ROW_WORDS || word < 0 || word >= this.#near.length) return 0;
    return (this.#near[word]! >>> cell) & 1;
  }

  #bitmap(): Int32Array {
    const { times, pitches } = this.all;
    const words = new Int32Array((this.#timeStarts.length + 2) * ROW_WORDS);
    for (let i = 0; i < times.length; i++) {
      const low = Math.max(Math.round((pitches[i]! - NEAR.pitch) * CELLS.pitch), 0);
      const high = Math.round((pitches[i]! + NEAR.pitch) * CELLS.pitch);
      const end = Math.round((times[i]! + NEAR.time) * CELLS.time);
      for (let row = Math.round((times[i]! - NEAR.time) * CELLS.time); row < end; row++)
        for (let cell = low; cell < high; cell++)
          words[row * ROW_WORDS + (cell >> 5)]! |= 1 << cell;
    }
    return words;
  }
}

/** Squared, and 1 at the tolerance. */
const distanceOf = (seconds: number, semitones: number): number =>
  (seconds / TOLERANCE.time) ** 2 + (semitones / TOLERANCE.pitch) ** 2;

/** Of two peaks that lie so far apart, within the tolerance. */
export const closenessOf = (seconds: number, semitones: number): number =>
  (1 - distanceOf(seconds, semitones)) ** 2;
