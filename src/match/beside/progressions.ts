// Chords that two songs share. They are shown beside a finding, and never weigh in it.
import { commonRuns } from "../../base/common-runs.ts";
import { EARLY } from "../../music/grid.ts";
import { changesIn, chordsIn, rootsApart, stepsOf } from "../../music/harmony/chords.ts";
import { triadCode, triadOf } from "../../music/harmony/symbols.ts";
import type { Quarters } from "../../music/notes.ts";
import type { ChordSymbol } from "../../music/piece.ts";
import type { Song } from "../../music/song.ts";
import { type Moment, momentOf } from "./moment.ts";

export interface ChordRun {
  readonly from: Moment;
  /** Where its last chord begins. */
  readonly to: Moment;
  readonly chords: readonly ChordSymbol[];
  readonly chordsEstimated: boolean;
}

/** The same triads in a row, in any key and at any pace. */
export interface SharedProgression {
  readonly query: ChordRun;
  readonly source: ChordRun;
  /** Query minus source. */
  readonly semitones: number;
  /** It has more different triads than unrelated songs commonly share. */
  readonly rare: boolean;
}

const LEAST_CHORDS = 4;
const RARE_TRIADS = 6;
const MOST_PROGRESSIONS = 3;

const triadsAmong = (chords: readonly ChordSymbol[]) =>
  new Set(chords.map(({ symbol }) => triadCode(triadOf(symbol)!))).size;

/** The longest first. */
export function sharedProgressions(query: Song, source: Song): SharedProgression[] {
  const [ours, theirs] = [changesIn(chordsIn(query)), changesIn(chordsIn(source))];
  const runOf = (song: Song, chords: ChordSymbol[]) => ({
    from: momentOf(song, chords[0]!.time),
    to: momentOf(song, chords.at(-1)!.time),
    chords,
    chordsEstimated: !song.piece.chords,
  });
  return commonRuns(stepsOf(ours), stepsOf(theirs), LEAST_CHORDS - 1)
    .slice(0, MOST_PROGRESSIONS)
    .map(({ a, b, length }) => ({
      query: runOf(query, ours.slice(a, a + length + 1)),
      source: runOf(source, theirs.slice(b, b + length + 1)),
      semitones: rootsApart(ours[a]!.symbol, theirs[b]!.symbol),
      rare: triadsAmong(ours.slice(a, a + length + 1)) >= RARE_TRIADS,
    }));
}

export const chordAt = (chords: readonly ChordSymbol[], time: Quarters): string =>
  chords.findLast((chord) => chord.time <= time + EARLY)?.symbol ?? "";

/** Whether two symbols are one triad, once the second has been moved; nothing if either is no chord. */
export function chordsAgree(ours: string, theirs: string, semitones: number): boolean | undefined {
  const [a, b] = [triadOf(ours), triadOf(theirs)];
  return a && b && triadCode(a) === triadCode(b, semitones);
}
