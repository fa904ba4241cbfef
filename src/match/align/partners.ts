// Which encoded lines of one piece to lay over which of a very long one. Trying every pair would take
// time in the product of their lengths.

import { ngramHashes } from "../../base/ngrams.ts";
import { once } from "../../base/once.ts";
import type { SurveyedLine } from "../prepare/encode.ts";
import { FIELD, RECORD } from "../prepare/fields.ts";

/** Every pair is tried unless one piece has more than `longer` notes in its lines, and the other `shorter`. */
const EXHAUSTIVE_NOTES = { longer: 12_000, shorter: 100 };
const PARTNERS = 6;
/** About so many different intervals are equally likely after any n-gram. */
const BRANCHING = 6;
/** An n-gram is followed to its first places only. One that has more tells little. */
const MOST_PLACES = 32;
/** N-grams count together when their diagonals lie in one band of 2 to this power notes. */
const BAND_BITS = 3;
/** A place is a line's index times this, plus a note's. */
const LINE_PLACES = 2 ** 11;

const notesIn = (lines: readonly SurveyedLine[]) =>
  lines.reduce((sum, { length }) => sum + length, 0);

/** Thirty bits stay small integers in a Map. */
function ngramsOf({ records, length }: SurveyedLine, steps: number): Uint32Array {
  const intervals = Array.from({ length }, (_, n) => records[n * RECORD + FIELD.interval]!);
  return ngramHashes(intervals, steps).map((hash) => hash >>> 2);
}

/** A long query meets many works in a row. */
const indexOf = once((lines: readonly SurveyedLine[]) => {
  // N-grams so long that the lines hold each only a few times by chance.
  const steps = Math.floor(Math.log(notesIn(lines)) / Math.log(BRANCHING));
  const places = new Map<number, number[]>();
  for (const [owner, line] of lines.entries()) {
    for (const [n, ngram] of ngramsOf(line, steps).entries()) {
      const known = places.get(ngram) ?? places.set(ngram, []).get(ngram)!;
      if (known.length < MOST_PLACES) known.push((owner + 0.5) * LINE_PLACES + n);
    }
  }
  return { steps, places };
});

/** The lines of the long piece with which a line has the most n-grams of equal intervals in a row. */
function partnersIn<Line extends SurveyedLine>(long: readonly Line[], line: Line): Line[] {
  const { steps, places } = indexOf(long);
  const votes = new Uint16Array((long.length * LINE_PLACES) >> BAND_BITS);
  const best = long.map(() => 0);
  for (const [n, ngram] of ngramsOf(line, steps).entries()) {
    for (const place of places.get(ngram) ?? []) {
      const owner = Math.floor(place / LINE_PLACES);
      best[owner] = Math.max(best[owner]!, ++votes[(place - n) >> BAND_BITS]!);
    }
  }
  const ranked = [...long.keys()].sort((a, b) => best[b]! - best[a]!);
  return ranked.slice(0, PARTNERS).map((owner) => long[owner]!);
}

/** The pairs to survey. */
export function partnersOf<Line extends SurveyedLine>(
  queries: readonly Line[],
  sources: readonly Line[],
): [query: Line, source: Line][] {
  const [ours, theirs] = [notesIn(queries), notesIn(sources)];
  const { longer, shorter } = EXHAUSTIVE_NOTES;
  const isEvery = Math.max(ours, theirs) <= longer || Math.min(ours, theirs) <= shorter;
  if (!isEvery && ours > theirs) return partnersOf(sources, queries).map(([a, b]) => [b, a]);
  return queries.flatMap((query) =>
    (isEvery ? sources : partnersIn(sources, query)).map((source): [Line, Line] => [query, source]),
  );
}
