// The works that share a run of seeds of sound with a query.
import {
  GAP,
  isLookedFor,
  MOST_SEMITONES,
  SHAPES,
  type TripleTable,
} from "../match/sound/triples.ts";
import { SEMITONES } from "../music/peaks.ts";
import { GONE, postingsOf, type Segment } from "./segment.ts";
import { BAND, SPREADS, STEP, seedOf, shapeAt } from "./sound-seeds.ts";

const SPANS = Float32Array.from(
  { length: 16 },
  (_, step) => GAP.leastLast * STEP.span ** (step + 0.5),
);

/** Hits agree when they share a window of the query, a change of pitch, and a time in the source. */
const WINDOW_SECONDS = 4;
const [SHIFTS, OFFSETS] = [64, 256];
/** A shape that a query has more often says little, and is looked up for an even spread of them. */
const MOST_OF_A_SHAPE = 12;

/** For each work, a list of its hits' cells, in blocks whose first number points to the block before. */
class Hits {
  static readonly BLOCK = 32;
  readonly ends: Int32Array;
  cells = new Int32Array(1 << 16);
  #used = Hits.BLOCK;

  constructor(works: number) {
    this.ends = new Int32Array(works);
  }

  add(work: number, cell: number): void {
    let at = this.ends[work]!;
    if (at % Hits.BLOCK === 0) {
      if (this.#used === this.cells.length) {
        const cells = new Int32Array(2 * this.#used);
        cells.set(this.cells);
        this.cells = cells;
      }
      this.cells[this.#used] = at;
      at = this.#used + 1;
      this.#used += Hits.BLOCK;
    }
    this.cells[at] = cell;
    this.ends[work] = at + 1;
  }

  each(work: number, use: (cell: number) => void): void {
    for (let end = this.ends[work]!; end; ) {
      const block = end - 1 - ((end - 1) % Hits.BLOCK);
      for (let at = block + 1; at < end; at++) use(this.cells[at]!);
      end = this.cells[block]!;
    }
  }
}

function hitsOf(probes: TripleTable, segment: Segment): Hits {
  const hits = new Hits(segment.sizes.length);
  for (let spread = 0; spread < SPREADS; spread++) {
    const shape = shapeAt(spread);
    if (shape >= SHAPES || probes.starts[shape] === probes.starts[shape + 1]) continue;
    const [start, end] = [probes.starts[shape]!, probes.starts[shape + 1]!];
    const step = Math.ceil((end - start) / MOST_OF_A_SHAPE);
    for (let band = 0; band < SEMITONES / BAND; band++) {
      let postings: Uint32Array | undefined;
      for (let probe = start; probe < end; probe += step) {
        const above = probes.pitches[probe]! - band * BAND - STEP.pitch / 2;
        if (above < -MOST_SEMITONES || above > BAND + MOST_SEMITONES) continue;
        postings ??= postingsOf(segment, seedOf(spread, band));
        const window = (probes.times[probe]! / WINDOW_SECONDS) | 0;
        const toMiddle = ((window + 0.5) * WINDOW_SECONDS - probes.times[probe]!) / STEP.time;
        const span = probes.spans[probe]!;
        for (let k = 0; k < postings.length; k++) {
          const posting = postings[k]!;
          const semitones = above - ((posting >> 4) & 15) * STEP.pitch;
          const stretch = span / SPANS[posting & 15]!;
          if (!isLookedFor(semitones, stretch)) continue;
          const offset = (((posting >> 8) & 255) + toMiddle / stretch + OFFSETS) & (OFFSETS - 1);
          const shift = (semitones / STEP.pitch + SHIFTS / 2) | 0;
          hits.add(posting >>> 16, (window * SHIFTS + shift) * OFFSETS + offset);
        }
      }
    }
  }
  return hits;
}

/**
 * For each of a segment's works, the most hits that agree, weighed by how few hits it has in all. A
 * work's vote depends on no other work.
 */
export function votesOf(probes: TripleTable, segment: Segment): Float64Array {
  const hits = hitsOf(probes, segment);
  const windows = 1 + probes.times.reduce((most, time) => Math.max(most, time), 0) / WINDOW_SECONDS;
  const counts = new Uint16Array(Math.ceil(windows) * SHIFTS * OFFSETS);
  let [all, most] = [0, 0];
  const count = (cell: number) => {
    counts[cell]!++;
    all++;
  };
  const gather = (cell: number) => {
    if (counts[cell]! < 2) return;
    const row = cell - (cell % OFFSETS);
    let sum = 0;
    for (let by = -1; by <= 1; by++) {
      const at = row + ((cell + by) & (OFFSETS - 1));
      sum += counts[at - OFFSETS]! + counts[at]! + counts[at + OFFSETS]!;
    }
    if (sum > most) most = sum;
  };
  const clear = (cell: number) => {
    counts[cell] = 0;
  };
  return Float64Array.from(segment.sizes, (size, work) => {
    if (size === GONE) return 0;
    [all, most] = [0, 1];
    for (const pass of [count, gather, clear]) hits.each(work, pass);
    return all && most * Math.log(1 + (windows * OFFSETS) / all);
  });
}
