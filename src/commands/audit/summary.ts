// From nearest bars to what an audit reports.

import { songsHolding } from "../../match/same-song/shared-bars.ts";
import {
  bySource,
  closestBars,
  piecesWith,
  RUN_LENGTHS,
  runsOf,
} from "../../originality/copies.ts";
import type { ScoredBar } from "../../originality/figures.ts";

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
}

/** Consecutive bars that are each a copy. */
export interface Run {
  readonly work: string;
  readonly fromBar: number;
  readonly toBar: number;
  readonly bars: number;
  /** The training work that most of them come from, how many do, and the first of those. */
  readonly source: string;
  readonly fromSource: number;
  readonly bar: number;
  readonly sourceBar: number;
  readonly shift: number;
}

export interface Evidence {
  readonly copies: Copy[];
  readonly runs: Run[];
  /** The training works with the most bars in runs of copies. */
  readonly mostCopied: { readonly work: string; readonly bars: number }[];
}

export interface Named {
  readonly pieces: readonly string[];
  readonly works: readonly string[];
  readonly shapes: readonly Float64Array[];
}

export function evidenceOf(
  bars: readonly ScoredBar[],
  { pieces, works, shapes }: Named,
  top: number,
): Evidence {
  const closest = closestBars(bars, top);
  const songs = songsHolding(
    shapes,
    closest.map(({ source }) => source!.shape),
  );
  const runs = runsOf(bars);
  const placed = ({ piece, bar, source, shift }: ScoredBar) => ({
    work: pieces[piece]!,
    bar,
    source: works[source!.work]!,
    sourceBar: source!.bar,
    shift,
  });
  return {
    copies: closest.map((bar) => ({
      ...placed(bar),
      notes: bar.notes,
      originality: bar.originality,
      songs: songs.get(bar.source!.shape)!,
    })),
    runs: runs.slice(0, top).map((run) => {
      const main = bySource(run)[0]!;
      return {
        ...placed(main[0]!),
        fromBar: run[0]!.bar,
        toBar: run.at(-1)!.bar,
        bars: run.length,
        fromSource: main.length,
      };
    }),
    mostCopied: bySource(runs.flat())
      .slice(0, top)
      .map((group) => ({ work: works[group[0]!.source!.work]!, bars: group.length })),
  };
}

/** The share of pieces with at least 1, 2, 4 and 8 consecutive copied bars. */
export function runShares(
  runs: readonly ScoredBar[][],
  pieces: number,
): Record<(typeof RUN_LENGTHS)[number], number> {
  const share = (least: number) => piecesWith(runs, least).size / pieces;
  return Object.fromEntries(RUN_LENGTHS.map((least) => [least, share(least)])) as Record<
    (typeof RUN_LENGTHS)[number],
    number
  >;
}
