// From nearest bars and copied pieces to the lists of an audit.

import { groupBy } from "../../base/group.ts";
import { closestBars } from "../../originality/copies.ts";
import type { ScoredBar } from "../../originality/figures.ts";
import { songsHolding } from "../../search/versions/index.ts";
import type { CopiedPiece } from "./passages.ts";
import type { AuditFound } from "./search.ts";

export interface Copy {
  readonly work: string;
  readonly bar: number;
  readonly notes: number;
  readonly originality: number;
  readonly source: string;
  readonly sourceBar: number;
  /** Semitones: the generated bar minus the source. */
  readonly shift: number;
  /** How many training songs hold the source bar in some key; versions of one song count once. */
  readonly songs: number;
  /** `bar` counts the file's own bars, which show more copies than those found in its notes. */
  readonly barlines?: "file";
}

/** A copied passage, in bars. */
export interface Run {
  readonly work: string;
  readonly fromBar: number;
  readonly toBar: number;
  readonly bars: number;
  readonly source: string;
  /** The same as `bars` and `fromBar`, since all of a passage is from one source. */
  readonly fromSource: number;
  readonly bar: number;
  readonly sourceBar: number;
  readonly shift: number;
}

export function copiesOf(
  bars: readonly ScoredBar[],
  pieces: readonly Pick<Copy, "work" | "barlines">[],
  { works }: AuditFound,
  top: number,
): Copy[] {
  const closest = closestBars(bars, top);
  const songs = songsHolding(
    works,
    closest.map(({ source }) => source!.shape),
  );
  return closest.map(({ piece, bar, source, shift, notes, originality }) => ({
    ...pieces[piece]!,
    bar,
    source: works[source!.work]!.id,
    sourceBar: source!.bar,
    shift,
    notes,
    originality,
    songs: songs.get(source!.shape)!,
  }));
}

export const isWritten = ({ place, sourcePlace }: CopiedPiece): boolean =>
  place.fromBar !== null && sourcePlace.fromBar !== null;

/** None, in a recording. */
export const barsIn = ({ place: { fromBar, toBar } }: CopiedPiece): number =>
  fromBar === null ? 0 : toBar! - fromBar + 1;

export function runOf(copy: CopiedPiece): Run {
  const { work, source, place, sourcePlace, semitones: shift } = copy;
  const [fromBar, toBar] = [place.fromBar!, place.toBar!];
  const bars = barsIn(copy);
  return {
    work,
    fromBar,
    toBar,
    bars,
    source,
    fromSource: bars,
    bar: fromBar,
    sourceBar: sourcePlace.fromBar!,
    shift,
  };
}

export const mostCopied = (copied: readonly CopiedPiece[]): { work: string; bars: number }[] =>
  [...groupBy(copied, ({ source }) => source)]
    .map(([work, copies]) => ({ work, bars: copies.reduce((sum, copy) => sum + barsIn(copy), 0) }))
    .sort((a, b) => b.bars - a.bars);

export function runShares(
  copied: readonly CopiedPiece[],
  pieces: number,
): Record<1 | 2 | 4 | 8, number> {
  const share = (least: number) => copied.filter((copy) => barsIn(copy) >= least).length / pieces;
  return { 1: share(1), 2: share(2), 4: share(4), 8: share(8) };
}
