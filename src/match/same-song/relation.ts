// The one rule for whether two works are versions of one song.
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

/** How much of each is in the other, for the best pair of lines that includes a melody. */
function bestShares(ours: readonly Sample[], theirs: readonly Sample[]): [number, number] {
  let best: [number, number] = [0, 0];
  for (const [i, a] of ours.entries()) {
    for (const [j, b] of theirs.slice(0, i ? 1 : undefined).entries()) {
      if (Math.min(a.of, b.of) < LEAST_NGRAMS[i + j ? "accompanying" : "melodies"]) continue;
      const [inOurs, inTheirs, both] = countsOf(a, b);
      if (both ** 2 / (inOurs * inTheirs) > best[0] * best[1])
        best = [both / inOurs, both / inTheirs];
    }
  }
  return best;
}

export function relationOf(a: Sketch, b: Sketch): Relation {
  const [inOurs, inTheirs, inBoth] = countsOf(a.texture, b.texture);
  const texture = inBoth / (inOurs + inTheirs - inBoth);
  const [ours, theirs] = bestShares(a.lines, b.lines);
  const both = Math.min(ours, theirs);
  const holding = ours < theirs ? "holds" : "isHeld";
  if (texture >= TEXTURE.copies || both >= SHARED.copies) return "copies";
  if (Math.max(ours, theirs) >= SHARED.copies && both < SHARED.versions) return holding;
  if (texture >= TEXTURE.versions || both >= SHARED.versions) return "versions";
  if (Math.max(ours, theirs) >= SHARED.versions) return holding;
  return both >= SHARED.related ? "related" : "none";
}

export const areVersions = (a: Sketch, b: Sketch): boolean =>
  ["copies", "versions"].includes(relationOf(a, b));
