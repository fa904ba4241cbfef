// Triples of peaks. A triple's shape is its two intervals and the ratio of its two gaps, so it is the
// same at any pitch and tempo. A source gives a few triples, and a query all that it has.
import { radixSort } from "../../base/arithmetic.ts";
import { type Peaks, peaksWhere } from "../../music/peaks.ts";

/** The changes that are looked for: semitones either way, and the factor of tempo either way. */
export const MOST_SEMITONES = 6.2;
const MOST_STRETCH = 1.43;

/** Seconds from a source triple's first peak: to any other, and to its last. */
export const GAP = { least: 0.07, leastLast: 0.2, most: 0.8 };
const MOST_INTERVAL = 12;
/** The two later peaks lie this many semitones apart, so that their order is sure. */
const APART = 0.5;

/** Cells to a semitone, and to a ratio of 1. */
const CELLS = { pitch: 4, ratio: 6 };
const INTERVALS = 2 * (MOST_INTERVAL * CELLS.pitch + 1) + 1;
const RATIOS = 2 * (CELLS.ratio + 1) + 1;
export const SHAPES = INTERVALS * INTERVALS * RATIOS;

/** A query's triple this near to a cell's edge, in semitones and seconds, is in the next cell too. */
const DOUBT = { pitch: 0.05, time: 0.012 };

const intervalCell = (semitones: number) => (semitones * CELLS.pitch + INTERVALS / 2) | 0;
const ratioCell = (ratio: number) => (ratio * CELLS.ratio + RATIOS / 2) | 0;
const shapeOf = (low: number, high: number, ratio: number) =>
  (low * INTERVALS + high) * RATIOS + ratio;

export const isLookedFor = (semitones: number, stretch: number): boolean =>
  Math.abs(semitones) < MOST_SEMITONES && stretch < MOST_STRETCH && stretch > 1 / MOST_STRETCH;

/** Puts in `zone` the peaks that may follow `first` in a triple, the strongest first, and counts them. */
function fillZone(
  { times, pitches, ranks }: Peaks,
  first: number,
  stretch: number,
  zone: Int32Array,
): number {
  let count = 0;
  const [from, to] = [times[first]! + GAP.least / stretch, times[first]! + GAP.most * stretch];
  for (let i = first + 1; i < times.length && times[i]! <= to; i++) {
    if (times[i]! < from || Math.abs(pitches[i]! - pitches[first]!) > MOST_INTERVAL) continue;
    let at = count < zone.length ? count++ : count;
    for (; at && ranks[zone[at - 1]!]! > ranks[i]!; at--) zone[at] = zone[at - 1]!;
    zone[at] = i;
  }
  return count;
}

const EACH = 3;

export interface Triples {
  readonly shapes: Uint32Array;
  /** For each, its three peaks: the first in time, and then the lower and the higher of the others. */
  readonly peaks: Uint32Array;
  /** Seconds from its first peak to its last. */
  readonly spans: Float32Array;
}

/** For each of the `firsts` strongest peaks a second, a few triples with the strongest after it. */
export function sourceTriples(kept: Peaks, firsts: number): Triples {
  const { times, pitches, ranks } = kept;
  const most = EACH * ranks.reduce((sum, rank) => sum + +(rank < firsts), 0);
  const [shapes, peaks, spans] = [
    new Uint32Array(most),
    new Uint32Array(3 * most),
    new Float32Array(most),
  ];
  const zone = new Int32Array(6);
  let count = 0;
  for (let a = 0; a < times.length; a++) {
    if (ranks[a]! >= firsts) continue;
    const [size, end] = [fillZone(kept, a, 1, zone), count + EACH];
    for (let j = 1; j < size; j++) {
      for (let k = 0; k < j && count < end; k++) {
        const low = pitches[zone[j]!]! < pitches[zone[k]!]! ? zone[j]! : zone[k]!;
        const high = zone[j]! + zone[k]! - low;
        const span = Math.max(times[low]!, times[high]!) - times[a]!;
        if (span < GAP.leastLast || pitches[high]! - pitches[low]! < APART) continue;
        shapes[count] = shapeOf(
          intervalCell(pitches[low]! - pitches[a]!),
          intervalCell(pitches[high]! - pitches[a]!),
          ratioCell((times[low]! - times[high]!) / span),
        );
        peaks[3 * count] = a;
        peaks[3 * count + 1] = low;
        peaks[3 * count + 2] = high;
        spans[count++] = span;
      }
    }
  }
  return {
    shapes: shapes.subarray(0, count),
    peaks: peaks.subarray(0, 3 * count),
    spans: spans.subarray(0, count),
  };
}

/** A query's triples by shape: those of a shape lie from `starts[shape]` to the next shape's start. */
export interface TripleTable {
  readonly starts: Uint32Array;
  /** Of each one's first peak. */
  readonly times: Float32Array;
  readonly pitches: Float32Array;
  readonly spans: Float32Array;
  readonly weaknesses: Uint16Array;
}

/** About how many triples a second are as strong, given the first peak's rank and the last one's place in its zone. */
const weaknessOf = (rank: number, place: number) => (rank + 7) * (place + 1) ** 2;

/** Triples are looked for at tempos down to this share of the source's, and the shorter ones further. */
const SLOWEST = 0.8;

/**
 * Every triple among the `density` strongest peaks a second. Their number grows with its cube. Those
 * of a shape come the strongest first, since a source gives only its strongest.
 */
export function tripleTable(all: Peaks, density: number): TripleTable {
  const peaks = peaksWhere(all, (i) => all.ranks[i]! < density);
  const { times, pitches, ranks } = peaks;
  const width = Math.ceil(0.7 * density);
  const zones = new Int32Array(times.length * width);
  // A slot of `zones` stands for the triples of its first peak, its own, and a stronger one of that zone.
  const [ofSlots, slots] = [new Uint32Array(zones.length), new Uint32Array(zones.length)];
  let count = 0;
  for (let a = 0; a < times.length; a++) {
    const size = fillZone(peaks, a, 1 / SLOWEST, zones.subarray(a * width, (a + 1) * width));
    for (let j = 1; j < size; j++) {
      ofSlots[count] = weaknessOf(ranks[a]!, j);
      slots[count++] = a * width + j;
    }
  }
  const [weaknesses, strongestFirst] = radixSort(
    ofSlots.subarray(0, count),
    slots.subarray(0, count),
  );
  const starts = new Uint32Array(SHAPES + 2);
  const sized = (length: number) => ({
    starts,
    times: new Float32Array(length),
    pitches: new Float32Array(length),
    spans: new Float32Array(length),
    weaknesses: new Uint16Array(length),
  });
  /** Counts the triples of each shape, or with a table, puts them in their places. */
  function pass(table?: TripleTable): void {
    for (let n = 0; n < count; n++) {
      const slot = strongestFirst[n]!;
      const a = (slot / width) | 0;
      for (let k = a * width; k < slot; k++) {
        const low = pitches[zones[slot]!]! < pitches[zones[k]!]! ? zones[slot]! : zones[k]!;
        const high = zones[slot]! + zones[k]! - low;
        const span = Math.max(times[low]!, times[high]!) - times[a]!;
        const toLow = pitches[low]! - pitches[a]!;
        const toHigh = pitches[high]! - pitches[a]!;
        if (span < GAP.leastLast * SLOWEST || toHigh - toLow < APART - DOUBT.pitch) continue;
        const gap = times[low]! - times[high]!;
        const lastRatio = ratioCell((gap + DOUBT.time) / span);
        for (
          let u = intervalCell(toLow - DOUBT.pitch);
          u <= intervalCell(toLow + DOUBT.pitch);
          u++
        ) {
          for (
            let v = intervalCell(toHigh - DOUBT.pitch);
            v <= intervalCell(toHigh + DOUBT.pitch);
            v++
          ) {
            for (let ratio = ratioCell((gap - DOUBT.time) / span); ratio <= lastRatio; ratio++) {
              const at = starts[shapeOf(u, v, ratio) + (table ? 1 : 2)]!++;
              if (!table) continue;
              table.times[at] = times[a]!;
              table.pitches[at] = pitches[a]!;
              table.spans[at] = span;
              table.weaknesses[at] = weaknesses[n]!;
            }
          }
        }
      }
    }
  }
  pass();
  for (let shape = 1; shape < starts.length; shape++) starts[shape]! += starts[shape - 1]!;
  const table = sized(starts[SHAPES + 1]!);
  pass(table);
  return table;
}
