// From nearest bars and copied pieces to the lists of an audit.

import { groupBy } from "../../base/group.ts";
import { closestBars } from "../../originality/copies.ts";
import { songsHolding } from "../../search/versions/index.ts";
import type { JudgedBars } from "./judge.ts";
import { barsIn, type CopiedPassage, type Examined, longestIn } from "./passages.ts";
import type { BarRow, Copy, Run } from "./result.ts";
import type { AuditFound } from "./search.ts";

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
