// The notes that two songs share, as passages and as their phrases, and which of them a third work has.
import { barAt } from "../../music/grid.ts";
import { secondsAt } from "../../music/seconds.ts";
import { isRecording, type Song } from "../../music/song.ts";
import type { NotePair, Passage, WorkSpan } from "../explain/passage.ts";
import type { Ignored } from "../ignore.ts";
import { hasMostOf } from "./overlap.ts";

export type PairSide = "query" | "source";

export const sharedIn = (pairs: readonly NotePair[]): NotePair[] =>
  pairs.filter(({ equalPitch }) => equalPitch);

/** Fewer shared notes than this are in too many works to say anything. */
const PHRASE_NOTES = 8;
/** What a cut at a passage's end loses against one in its middle, in doublings of the gap. */
const OFF_CENTRE = 1.5;

/** A passage's pairs, cut at the longest gaps until no piece can be cut again. */
export function phrasesOf(pairs: readonly NotePair[], side: PairSide): (readonly NotePair[])[] {
  const shared = sharedIn(pairs).length;
  let [cut, best, before] = [0, -Infinity, 0];
  for (let k = 1; k < pairs.length; k++) {
    before += +pairs[k - 1]!.equalPitch;
    if (Math.min(before, shared - before) < PHRASE_NOTES) continue;
    const gap = pairs[k]![side][0] - pairs[k - 1]![side][0];
    const strength = Math.log2(gap) - OFF_CENTRE * Math.abs(2 * (k / pairs.length) - 1);
    if (strength > best) [cut, best] = [k, strength];
  }
  if (!cut) return [pairs];
  return [pairs.slice(0, cut), pairs.slice(cut)].flatMap((half) => phrasesOf(half, side));
}

const timesOf = (pairs: readonly NotePair[], side: PairSide) => {
  const [onset, duration] = pairs.at(-1)![side];
  return { from: pairs[0]![side][0], to: onset + duration };
};

/** Where some pairs lie in one of their songs. */
export function spanOfPairs(song: Song, pairs: readonly NotePair[], side: PairSide): WorkSpan {
  const { from, to } = timesOf(pairs, side);
  const barOf = (time: number) => (isRecording(song) ? null : barAt(song.grid, time));
  return {
    from,
    to,
    fromBar: barOf(from),
    toBar: barOf(pairs.at(-1)![side][0]),
    fromSeconds: secondsAt(song.piece, from),
    toSeconds: secondsAt(song.piece, to),
  };
}

/**
 * For each shared note that a third work has too, the pair that shows it: the work agrees in pitch, and
 * in rhythm wherever the two songs do. The third work was aligned with the song on `side`.
 */
export function heldIn(
  third: Passage,
  shared: readonly NotePair[],
  side: PairSide,
): Map<NotePair, NotePair> {
  // Notes that were heard have no one onset.
  const isHeard = third.query.fromBar === null;
  const byOnset = new Map(third.pairs.map((pair) => [pair.query[0], pair]));
  const held = new Map<NotePair, NotePair>();
  for (const pair of shared) {
    const own = timesOf([pair], side);
    const partner = isHeard
      ? third.pairs.find((other) => hasMostOf(timesOf([other], "query"), own))
      : byOnset.get(own.from);
    const isInTime = partner?.equalRhythm || !pair.equalRhythm || pair === shared[0];
    if (partner?.equalPitch && isInTime) held.set(pair, partner);
  }
  return held;
}

/** The query's stretches of a passage in which every shared note is held, there and in its repeats. */
export function heldSpans(
  { query, pairs }: Passage,
  held: ReadonlySet<NotePair>,
): Pick<Ignored, "line" | "from" | "to">[] {
  const runs: NotePair[][] = [[]];
  for (const pair of pairs) {
    if (held.has(pair)) runs.at(-1)!.push(pair);
    else if (pair.equalPitch) runs.push([]);
  }
  return runs
    .filter((run) => run.length)
    .flatMap((run) => {
      const { from, to } = timesOf(run, "query");
      return [query, ...query.repeats].map((statement) => {
        const pace = (statement.to - statement.from) / (query.to - query.from);
        const moved = (time: number) => statement.from + pace * (time - query.from) + 1e-9;
        return { line: query.line, from: moved(from), to: moved(to) };
      });
    });
}
