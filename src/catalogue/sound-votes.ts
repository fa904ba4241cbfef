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
/** Of each shape, so many of the query's strongest triples are looked up. */
const MOST_OF_A_SHAPE = 4;

/** A hit is its cell, and below it a byte of weight in these parts of a nat. */
const [WEIGHT_BITS, MOST_WEIGHT, NAT] = [8, 255, 16];
/** The odds that a hit is true are this, over its triple's weakness and its shape's share of the query. */
const ODDS = 0.015;

function weightOf({ weaknesses }: TripleTable, probe: number, ofItsShape: number): number {
  const odds = (ODDS * weaknesses.length) / (weaknesses[probe]! * ofItsShape);
  return Math.min(Math.ceil(NAT * Math.log1p(odds)), MOST_WEIGHT);
}

/** For each work, a list of its hits, in blocks whose first number points to the block before. */
class Hits {
  static readonly BLOCK = 32;
  readonly ends: Int32Array;
  #blocks = new Int32Array(1 << 16);
  #used = Hits.BLOCK;

  constructor(works: number) {
    this.ends = new Int32Array(works);
  }

  add(work: number, hit: number): void {
    let at = this.ends[work]!;
    if (at % Hits.BLOCK === 0) {
      if (this.#used === this.#blocks.length) {
        const blocks = new Int32Array(2 * this.#used);
        blocks.set(this.#blocks);
        this.#blocks = blocks;
      }
      this.#blocks[this.#used] = at;
      at = this.#used + 1;
      this.#used += Hits.BLOCK;
    }
    this.#blocks[at] = hit;
    this.ends[work] = at + 1;
  }

  each(work: number, use: (hit: number) => void): void {
    for (let end = this.ends[work]!; end; ) {
      const block = end - 1 - ((end - 1) % Hits.BLOCK);
      for (let at = block + 1; at < end; at++) use(this.#blocks[at]!);
      end = this.#blocks[block]!;
    }
  }
}

function hitsOf(probes: TripleTable, segment: Segment): Hits {
  const hits = new Hits(segment.sizes.length);
  for (let spread = 0; spread < SPREADS; spread++) {
    const shape = shapeAt(spread);
    if (shape >= SHAPES || probes.starts[shape] === probes.starts[shape + 1]) continue;
    const [start, end] = [probes.starts[shape]!, probes.starts[shape + 1]!];
    const last = Math.min(end, start + MOST_OF_A_SHAPE) - 1;
    for (let band = 0; band < SEMITONES / BAND; band++) {
      let postings: Uint32Array | undefined;
      for (let probe = start; probe <= last; probe++) {
        const above = probes.pitches[probe]! - band * BAND - STEP.pitch / 2;
        if (above < -MOST_SEMITONES || above > BAND + MOST_SEMITONES) continue;
        postings ??= postingsOf(segment, seedOf(spread, band));
        const window = (probes.times[probe]! / WINDOW_SECONDS) | 0;
        const toMiddle = ((window + 0.5) * WINDOW_SECONDS - probes.times[probe]!) / STEP.time;
        const span = probes.spans[probe]!;
        const weight = weightOf(probes, probe, end - start);
        for (let k = 0; k < postings.length; k++) {
          const posting = postings[k]!;
          const semitones = above - ((posting >> 4) & 15) * STEP.pitch;
          const stretch = span / SPANS[posting & 15]!;
          if (!isLookedFor(semitones, stretch)) continue;
          const offset = (((posting >> 8) & 255) + toMiddle / stretch + OFFSETS) & (OFFSETS - 1);
          const shift = (semitones / STEP.pitch + SHIFTS / 2) | 0;
          const cell = (window * SHIFTS + shift) * OFFSETS + offset;
          hits.add(posting >>> 16, (cell << WEIGHT_BITS) | weight);
        }
      }
    }
  }
  return hits;
}

/**
 * For each of a segment's works, the most weight of hits that agree, times how little it has in all. A
 * work's vote depends on no other work.
 */
export function votesOf(probes: TripleTable, segment: Segment): Float64Array {
  const hits = hitsOf(probes, segment);
  const windows = 1 + probes.times.reduce((most, time) => Math.max(most, time), 0) / WINDOW_SECONDS;
  const weights = new Uint32Array(Math.ceil(windows) * SHIFTS * OFFSETS);
  let [all, most] = [0, 0];
  const count = (hit: number) => {
    weights[hit >> WEIGHT_BITS]! += hit & MOST_WEIGHT;
    all += hit & MOST_WEIGHT;
  };
  const gather = (hit: number) => {
    const cell = hit >> WEIGHT_BITS;
    const row = cell - (cell % OFFSETS);
    let sum = 0;
    for (let by = -1; by <= 1; by++) {
      const at = row + ((cell + by) & (OFFSETS - 1));
      sum += weights[at - OFFSETS]! + weights[at]! + weights[at + OFFSETS]!;
    }
    if (sum > most) most = sum;
  };
  const clear = (hit: number) => {
    weights[hit >> WEIGHT_BITS] = 0;
  };
  return Float64Array.from(segment.sizes, (size, work) => {
    if (size === GONE) return 0;
    [all, most] = [0, 0];
    for (const pass of [count, gather, clear]) hits.each(work, pass);
    return all && (most / NAT) * Math.log1p((windows * OFFSETS * NAT) / all);
  });
}
