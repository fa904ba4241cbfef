// How two works stand to each other, by how much of each one's lines the other has.
import type { Sample, Sketch } from "./sketch.ts";

/**
 * How two works stand to each other. `copies` agree throughout and `versions` for the most part;
 * `holds` means that the first has most of the second's tune, and much besides.
 */
export type Relation = "copies" | "versions" | "holds" | "isHeld" | "related" | "none";

/** Shares of a line's n-grams that the other line has. */
const SHARED = { copies: 0.8, versions: 0.42, related: 0.08 };
/** Jaccard indices of all the notes' n-grams. */
const TEXTURE = { copies: 0.9, versions: 0.5 };
/** A line of fewer distinct n-grams is too plain to tell a song by. Beside the tune, it takes more. */
const LEAST_NGRAMS = { melodies: 20, accompanying: 130 };

/** How many hashes each has, and both, as far as both samples reach. */
function countsOf(a: Sample, b: Sample): [ours: number, theirs: number, both: number] {
  const endOf = ({ hashes, of }: Sample) => (hashes.length < of ? hashes.at(-1)! : 2 ** 32);
  const end = Math.min(endOf(a), endOf(b));
  let [i, j, both] = [0, 0, 0];
  for (;;) {
    const [x, y] = [a.hashes[i] ?? Infinity, b.hashes[j] ?? Infinity];
    if (Math.min(x, y) > end) return [i, j, both];
    if (x === y) both++;
    if (x <= y) i++;
    if (y <= x) j++;
  }
}

/** How much of each is in the other. */
export type Shares = readonly [ours: number, theirs: number];

/** Those of the best pair of lines that includes a melody. `of` counts a line's distinct n-grams. */
export function bestShares<Line extends { readonly of: number }>(
  ours: readonly Line[],
  theirs: readonly Line[],
  sharesOf: (a: Line, b: Line) => Shares,
): Shares {
  let best: Shares = [0, 0];
  for (const [i, a] of ours.entries()) {
    for (const [j, b] of theirs.slice(0, i ? 1 : undefined).entries()) {
      if (Math.min(a.of, b.of) < LEAST_NGRAMS[i + j ? "accompanying" : "melodies"]) continue;
      const shares = sharesOf(a, b);
      if (shares[0] * shares[1] > best[0] * best[1]) best = shares;
    }
  }
  return best;
}

export function relationAt([ours, theirs]: Shares, least: typeof SHARED, texture = 0): Relation {
  const both = Math.min(ours, theirs);
  const holding = ours < theirs ? "holds" : "isHeld";
  if (texture >= TEXTURE.copies || both >= least.copies) return "copies";
  if (Math.max(ours, theirs) >= least.copies && both < least.versions) return holding;
  if (texture >= TEXTURE.versions || both >= least.versions) return "versions";
  if (Math.max(ours, theirs) >= least.versions) return holding;
  return both >= least.related ? "related" : "none";
}

/** As far as their sketches show. It misses versions whose notes often differ, which `versions.ts` finds. */
export function relationOf(a: Sketch, b: Sketch): Relation {
  const [inOurs, inTheirs, inBoth] = countsOf(a.texture, b.texture);
  const shares = bestShares(a.lines, b.lines, (...pair) => {
    const [ours, theirs, both] = countsOf(...pair);
    return [both / ours, both / theirs];
  });
  return relationAt(shares, SHARED, inBoth / (inOurs + inTheirs - inBoth));
}

export const isOneSong = (relation: Relation): boolean =>
  relation === "copies" || relation === "versions";
