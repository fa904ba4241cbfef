// The pairs of works worth comparing, in time that grows with the works and not with their pairs.
import { radixSort } from "../../base/arithmetic.ts";
import type { Sketch } from "../../match/same-song/sketch.ts";

/** So many n-grams of a sketch are looked up. */
const LOOKED_UP = { melody: 80, other: 24 };
/** Of a gram's holders, a work is paired with this many before it. */
const NEIGHBOURS = 24;
/** Grams that a pair must share, of a sample that is large enough to have so many. */
const LEAST_SHARED = 4;
/** A work is compared with this many earlier ones. Its other versions are linked through those. */
const MOST_CANDIDATES = 8;

/** For each work, the earlier ones that share most of its sample. */
export function candidatesOf(sketches: readonly Sketch[]): number[][] {
  const samples = sketches.map(({ lines, texture }) => {
    const some = [...lines, texture].flatMap(({ hashes }, i) => [
      ...hashes.subarray(0, i ? LOOKED_UP.other : LOOKED_UP.melody),
    ]);
    return Uint32Array.from(new Set(some));
  });
  const total = samples.reduce((sum, { length }) => sum + length, 0);
  const [grams, owners, places] = [
    new Uint32Array(total),
    new Uint32Array(total),
    new Uint32Array(total),
  ];
  let at = 0;
  for (const [work, sample] of samples.entries()) {
    grams.set(sample, at);
    owners.fill(work, at, at + sample.length);
    at += sample.length;
  }
  const [sorted, origins] = radixSort(
    grams,
    places.map((_, i) => i),
  );
  const holders = origins.map((origin) => owners[origin]!);
  for (let i = 0; i < total; i++) places[origins[i]!] = i;

  const shared = new Uint16Array(samples.length);
  at = 0;
  return samples.map(({ length }) => {
    const met: number[] = [];
    for (const end = at + length; at < end; at++) {
      const place = places[at]!;
      for (
        let i = place - 1;
        i >= place - NEIGHBOURS && i >= 0 && sorted[i] === sorted[place];
        i--
      ) {
        if (!shared[holders[i]!]!++) met.push(holders[i]!);
      }
    }
    const best = met
      .filter((other) => shared[other]! >= Math.min(LEAST_SHARED, length))
      .sort((a, b) => shared[b]! - shared[a]! || b - a)
      .slice(0, MOST_CANDIDATES);
    for (const other of met) shared[other] = 0;
    return best;
  });
}
