// The paper's motifs: bars of one song that are joined, directly or through others, by J ≥ τ.
import { type BarSets, countOf, jaccard, sizeOf } from "./bars.ts";
import { DistinctBars } from "./distinct.ts";

export const TAU = 0.8;
/** A bar whose cluster has this many bars is a motif. */
export const MOTIF_REPEATS = 5;

/** Enough to tell apart bars of up to 500 notes, of which a piece can have too many to walk in pairs. */
const WORDS = 8;

/** For each bar in `order`, one bit a note, so that most pairs are told apart without walking them. */
function signaturesOf({ starts, notes }: BarSets, order: readonly number[]): Int32Array {
  const words = new Int32Array(WORDS * order.length);
  for (let place = 0; place < order.length; place++) {
    for (let n = starts[order[place]!]!; n < starts[order[place]! + 1]!; n++) {
      const hash = Math.imul(notes[n]!, 0x9e3779b1);
      // The first word has every note, since it alone settles most pairs of small bars.
      words[WORDS * place]! ^= 1 << (hash >>> 27);
      words[WORDS * place + 1 + (((hash >>> 12) & 0x7fff) % (WORDS - 1))]! ^= 1 << (hash >>> 27);
    }
  }
  return words;
}

function bitCount(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Whether two signatures show more than `most` unshared notes, each of which flips one bit. */
function differ(words: Int32Array, a: number, b: number, most: number): boolean {
  if (bitCount(words[WORDS * a]! ^ words[WORDS * b]!) > most) return true;
  let bits = 0;
  for (let w = 1; w < WORDS && bits <= most; w++) {
    bits += bitCount(words[WORDS * a + w]! ^ words[WORDS * b + w]!);
  }
  return bits > most;
}

/** For each bar, a number that the bars of its cluster share, and r, the size of that cluster. */
export function clustersOf(bars: BarSets): { clusters: number[]; repeats: Int32Array } {
  const distinct = new DistinctBars();
  const ids = Array.from({ length: countOf(bars) }, (_, i) => distinct.add(bars, i));
  const parents = Array.from({ length: distinct.count }, (_, id) => id);
  const root = (id: number): number => {
    while (parents[id] !== id) id = parents[id] = parents[parents[id]!]!;
    return id;
  };
  const order = parents.toSorted((a, b) => sizeOf(distinct, a) - sizeOf(distinct, b));
  const sizes = order.map((id) => sizeOf(distinct, id));
  const signatures = signaturesOf(distinct, order);
  for (let a = 0; a < order.length; a++) {
    for (let b = a + 1; b < order.length && sizes[a]! / sizes[b]! >= TAU; b++) {
      // At J ≥ 4/5, at most a ninth of the two sizes' sum is unshared.
      if (differ(signatures, a, b, (sizes[a]! + sizes[b]!) / 9)) continue;
      const [x, y] = [root(order[a]!), root(order[b]!)];
      if (x !== y && jaccard(distinct, order[a]!, distinct, order[b]!) >= TAU) parents[x] = y;
    }
  }
  const clusters = ids.map(root);
  const members = new Int32Array(distinct.count);
  for (const cluster of clusters) members[cluster]!++;
  return { clusters, repeats: Int32Array.from(clusters, (cluster) => members[cluster]!) };
}
