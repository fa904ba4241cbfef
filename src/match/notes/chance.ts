// How often unrelated music shares as much note for note. Accompaniments and drums are made of stock
// figures, which a pair alone cannot tell from rare ones, so a pair's chance is a bound: that of a
// search of some hundreds of works. bench/fit/copied-notes.ts fits the table.
import { dot } from "../../base/arithmetic.ts";
import table from "./chance.table.json" with { type: "json" };
import type { Copy } from "./copies.ts";

/** Each has weights of its own. */
export const KINDS = ["line", "chords", "drums"] as const;

export const COPY_TERMS = [
  "base",
  "evidence",
  "share",
  "notes",
  "size",
  "chords",
  "changes",
  "figures",
  "rhythms",
  "breaks",
] as const;

/** One number for each of `COPY_TERMS`. */
export const termsOfCopy = ({ evidence, share, pairs, ...copy }: Copy): number[] => [
  1,
  Math.log(Math.max(evidence, 1)),
  share ** 3,
  Math.log(pairs.length),
  Math.log(pairs.length / share),
  ...[copy.chords, copy.changes, copy.figures, copy.rhythms].map((count) => Math.log(count || 1)),
  Math.log1p(copy.breaks),
];

/** Minus the log of its chance. */
export const surpriseOfCopy = (copy: Copy): number =>
  dot(
    termsOfCopy(copy),
    COPY_TERMS.map((name) => table[copy.kind][name]),
  );

/** The size of the search that a pair's chance holds for. */
const LEAST_WORKS = 300;

export const SEARCH_TERMS = ["works", "holders"] as const;

/** One number for each of `SEARCH_TERMS`, where so many of the `works` searched hold a passage. */
export const termsOfSearch = (works: number, holders: number): number[] => [
  Math.log(Math.max(works / LEAST_WORKS, 1)),
  Math.log(holders),
];

export const expectOfCopy = (chance: number, works: number, holders: number): number =>
  chance *
  Math.exp(
    -dot(
      termsOfSearch(works, holders),
      SEARCH_TERMS.map((name) => table.search[name]),
    ),
  );
