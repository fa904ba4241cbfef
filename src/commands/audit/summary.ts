// From nearest bars and copied pieces to the lists of an audit.

import { groupBy } from "../../base/group.ts";
import { closestBars } from "../../originality/copies.ts";
import { songsHolding } from "../../search/versions/index.ts";
import type { JudgedBars } from "./judge.ts";
import type { CopiedPassage, CopiedPiece, Examined } from "./passages.ts";
import type { BarRow } from "./result.ts";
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
  { scored, pieces }: JudgedBars,
  { works }: AuditFound,
  top: number,
): Copy[] {
  const closest = closestBars(scored.at(-1)!, top);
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

export function rowsOf({ scored, pieces }: JudgedBars, { works }: AuditFound): BarRow[] {
  const [sameKey, anyKey] = scored;
  return sameKey!.map((same, i) => {
    const { piece, bar, notes, source, shift } = anyKey?.[i] ?? same;
    const nearest = source && { source: works[source.work]!.id, sourceBar: source.bar, shift };
    return {
      work: pieces[piece]!.work,
      bar,
      notes,
      sameKey: same.originality,
      anyKey: anyKey?.[i]?.originality,
      ...nearest,
    };
  });
}

/** None, in a recording. */
const barsIn = ({ place: { fromBar, toBar } }: CopiedPassage): number =>
  fromBar === null ? 0 : toBar! - fromBar + 1;

const longestIn = ({ passages }: CopiedPiece) => Math.max(...passages.map(barsIn));

function runOf(passage: CopiedPassage): Run {
  const { work, source, place, sourcePlace, semitones: shift } = passage;
  const [fromBar, toBar, sourceBar] = [place.fromBar!, place.toBar!, sourcePlace.fromBar!];
  const bars = barsIn(passage);
  return { work, fromBar, toBar, bars, source, fromSource: bars, bar: fromBar, sourceBar, shift };
}

export function listsOf(set: readonly Examined[], withMelodies: boolean, top: number) {
  const copiedPieces = set
    .flatMap(({ copy }) => copy ?? [])
    .sort((a, b) => longestIn(b) - longestIn(a) || b.notes - a.notes);
  const runs = copiedPieces
    .flatMap(({ passages }) => passages)
    .filter(({ place, sourcePlace }) => place.fromBar !== null && sourcePlace.fromBar !== null)
    .map(runOf)
    .sort((a, b) => b.bars - a.bars);
  const mostCopied = [...groupBy(runs, ({ source }) => source)]
    .map(([work, own]) => ({ work, bars: own.reduce((sum, { bars }) => sum + bars, 0) }))
    .sort((a, b) => b.bars - a.bars);
  const melodic = set.flatMap(({ melodic }) => melodic ?? []).sort((a, b) => a.expect - b.expect);
  return {
    copiedPieces,
    runs: runs.slice(0, top),
    mostCopied: mostCopied.slice(0, top),
    melodicMatches: withMelodies ? melodic.slice(0, top) : undefined,
  };
}

export function runShares(
  copied: readonly CopiedPiece[],
  pieces: number,
): Record<1 | 2 | 4 | 8, number> {
  const share = (least: number) =>
    copied.filter((copy) => longestIn(copy) >= least).length / pieces || 0;
  return { 1: share(1), 2: share(2), 4: share(4), 8: share(8) };
}
