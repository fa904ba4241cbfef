// Which encoded lines of one very long piece to lay over which of another. Trying every pair would take
// time in the square of their length.

import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD } from "../prepare/fields.ts";
import { firstOccurrences } from "../prepare/line-features.ts";

/** While either piece has no more notes than this in all its lines, every pair is tried. */
const EXHAUSTIVE_NOTES = 12_000;
const PARTNERS = 6;
/** About so many different intervals are equally likely after any n-gram. */
const BRANCHING = 6;
/** An n-gram is followed to its latest places only. One that has more tells little. */
const MOST_PLACES = 32;
/** N-grams count together when their diagonals lie in one band of 2 to this power notes. */
const BAND_BITS = 3;

const notesIn = (encodedLines: readonly EncodedLine[]) =>
  encodedLines.reduce((sum, { length }) => sum + length, 0);

/** For each query, the sources with which it has the most n-grams of equal intervals in a row. */
export function partnersOf(
  queries: readonly EncodedLine[],
  sources: readonly EncodedLine[],
): (readonly EncodedLine[])[] {
  const sourceNotes = notesIn(sources);
  if (Math.min(notesIn(queries), sourceNotes) <= EXHAUSTIVE_NOTES)
    return queries.map(() => sources);
  const intervals: number[] = [];
  const owners: number[] = [];
  for (const [owner, { records, length }] of [...sources, ...queries].entries()) {
    for (let n = 0; n < length; n++) {
      intervals.push(records[n * RECORD + FIELD.interval]! + 1);
      owners.push(owner);
    }
  }
  // N-grams so long that the sources hold each only a few times by chance.
  const ngrams = firstOccurrences(
    intervals,
    Math.floor(Math.log(sourceNotes) / Math.log(BRANCHING)),
  );
  const latest = new Int32Array(intervals.length).fill(-1);
  const earlier = new Int32Array(sourceNotes);
  for (let at = 0; at < sourceNotes; at++) {
    earlier[at] = latest[ngrams[at]!]!;
    latest[ngrams[at]!] = at;
  }

  let start = sourceNotes;
  return queries.map(({ length }) => {
    const votes = new Map<number, number>();
    const best = sources.map(() => 0);
    for (let n = 0; n < length; n++) {
      let at = latest[ngrams[start + n]!]!;
      for (let places = 0; at >= 0 && places < MOST_PLACES; places++, at = earlier[at]!) {
        const band = (at - n) >> BAND_BITS;
        const count = (votes.get(band) ?? 0) + 1;
        votes.set(band, count);
        best[owners[at]!] = Math.max(best[owners[at]!]!, count);
      }
    }
    start += length;
    const ranked = [...sources.keys()].sort((a, b) => best[b]! - best[a]!);
    return ranked.slice(0, PARTNERS).map((source) => sources[source]!);
  });
}
