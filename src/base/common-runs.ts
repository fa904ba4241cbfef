export interface CommonRun {
  /** Where it begins in each sequence. */
  readonly a: number;
  readonly b: number;
  readonly length: number;
}

/** A much-repeated opening is followed from its first few places only, which keeps the time linear. */
const MOST_PLACES = 8;

/** The runs of `least` or more items that two sequences share: the longest first, none overlapping in `a`. */
export function commonRuns<T extends string | number>(
  a: readonly T[],
  b: readonly T[],
  least: number,
): CommonRun[] {
  const openings = (items: readonly T[]) => {
    const places = new Map<string, number[]>();
    for (let i = 0; i + least <= items.length; i++) {
      const key = items.slice(i, i + least).join(" ");
      const known = places.get(key) ?? places.set(key, []).get(key)!;
      if (known.length < MOST_PLACES) known.push(i);
    }
    return places;
  };
  const theirs = openings(b);
  const runs: CommonRun[] = [];
  for (const [key, ours] of openings(a)) {
    for (const i of ours) {
      for (const j of theirs.get(key) ?? []) {
        if (i && j && a[i - 1] === b[j - 1]) continue;
        let length = least;
        while (i + length < a.length && a[i + length] === b[j + length]) length++;
        runs.push({ a: i, b: j, length });
      }
    }
  }
  const taken = new Uint8Array(a.length);
  const told = new Set<string>();
  return runs
    .sort((x, y) => y.length - x.length || x.a - y.a || x.b - y.b)
    .filter(({ a: from, length }) => {
      if (taken.subarray(from, from + length).includes(1)) return false;
      taken.fill(1, from, from + length);
      return told.size < told.add(a.slice(from, from + length).join(" ")).size;
    });
}
