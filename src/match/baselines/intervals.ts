// The measures that the field compares against. Each gives one number for two melodies.
import { distance } from "fastest-levenshtein";
import { decodeBase64 } from "../../base/wasm.ts";
import type { Method, Query } from "../method.ts";
import { reprise } from "../reprise.ts";
import { type ChanceModel, logChance } from "../score/chance-curve.ts";
import { BACKGROUND } from "../score/significance.ts";
import models from "./chance.table.json" with { type: "json" };
import frequencies from "./frequencies.table.json" with { type: "json" };

/** What a baseline keeps of a song. `size` counts its units: intervals, n-grams or bars. */
export interface Sized {
  readonly size: number;
}

export function sizeTraits(a: Sized, b: Sized): number[] {
  const small = Math.log(Math.min(Math.max(Math.min(a.size, b.size), 4), 600)) - 4;
  const large = Math.log(Math.min(Math.max(a.size, b.size, 4), 1500)) - 5;
  return [1, small, large, small * small, Math.exp(small - large - 1)];
}

/** A method from a measure between 0 and 1. It locates nothing, so the default method shows where. */
export function baseline<Prepared extends Sized>(
  name: string,
  prepare: (song: Query) => Prepared,
  measure: (query: Prepared, source: Prepared) => number,
): Method<Prepared> {
  const model = (models as Record<string, ChanceModel>)[name]!;
  return {
    name,
    background: BACKGROUND,
    prepare,
    score(query, source) {
      const score = query.size && source.size ? measure(query, source) : 0;
      const chance = score > 0 ? Math.exp(logChance(model, score, sizeTraits(query, source))) : 1;
      return { score, chance };
    },
    explain(query, source, options) {
      const { passages, same } = reprise.explain(query, source, options);
      return { passages, same };
    },
  };
}

function intervalsOf({ melody, ignored }: Query): number[] {
  const pitches = [...(melody.lines[0]?.notes.pitch ?? [])].filter((_, i) => !ignored?.[0]?.has(i));
  return pitches.slice(1).map((pitch, i) => pitch - pitches[i]!);
}

export interface Grams extends Sized {
  readonly counts: Map<number, number>;
}

const gramsOf =
  (n: number) =>
  (song: Query): Grams => {
    const intervals = intervalsOf(song);
    const counts = new Map<number, number>();
    for (let end = n; end <= intervals.length; end++) {
      let gram = 0;
      for (let i = end - n; i < end; i++) gram = (gram << 8) | (intervals[i]! + 128);
      counts.set(gram, (counts.get(gram) ?? 0) + 1);
    }
    return { size: Math.max(0, intervals.length - n + 1), counts };
  };

function sumOverShared(
  a: Grams,
  b: Grams,
  term: (x: number, y: number, gram: number) => number,
): number {
  if (a.counts.size > b.counts.size) return sumOverShared(b, a, term);
  let sum = 0;
  for (const [gram, count] of a.counts) {
    const other = b.counts.get(gram);
    if (other) sum += term(count, other, gram);
  }
  return sum;
}

// 1 − Σ|f₁ − f₂| ÷ (N₁ + N₂) equals 2 Σ min(f₁, f₂) ÷ (N₁ + N₂).
export const ukkonen = baseline(
  "ukkonen",
  gramsOf(4),
  (a, b) => (2 * sumOverShared(a, b, (x, y) => Math.min(x, y))) / (a.size + b.size),
);

export const sumCommon = baseline(
  "sum-common",
  gramsOf(4),
  (a, b) => sumOverShared(a, b, (x, y) => x + y) / (a.size + b.size),
);

const inverseFrequencies = decodeBase64(frequencies.inverse);
const UNSEEN = inverseFrequencies.reduce((most, value) => Math.max(most, value));

function inverseFrequency(gram: number): number {
  const leaps = [16, 8, 0].map((bits) => ((gram >> bits) & 255) - 128);
  if (leaps.some((leap) => Math.abs(leap) > 12)) return UNSEEN;
  return inverseFrequencies[leaps.reduce((entry, leap) => entry * 25 + leap + 12, 0)]!;
}

export const tversky = baseline(
  "tversky",
  (song) => {
    const { size, counts } = gramsOf(3)(song);
    let total = 0;
    for (const gram of counts.keys()) {
      counts.set(gram, inverseFrequency(gram));
      total += counts.get(gram)!;
    }
    return { size, counts, total };
  },
  (a, b) => {
    const shared = sumOverShared(a, b, (weight) => weight);
    return shared / (a.total + b.total - shared);
  },
);

export const edit = baseline(
  "edit",
  (song) => {
    const text = intervalsOf(song)
      .map((leap) => String.fromCharCode(leap + 128))
      .join("");
    return { size: text.length, text };
  },
  (a, b) => 1 - distance(a.text, b.text) / Math.max(a.size, b.size),
);
