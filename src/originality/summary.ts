// From nearest bars to what an audit reports.
import { type Bars, countOf, sizeOf } from "./bars.ts";
import { bySource, closestBars, piecesWith, RUN_LENGTHS, runsOf } from "./copies.ts";
import type { ScoredBar } from "./figures.ts";
import { NEAREST, NEAREST_FIELDS } from "./nearest.ts";
import { type Matches, ORIGIN, ORIGIN_FIELDS, songsHolding } from "./training.ts";

/** A piece's bars, with each one's number among the distinct bars that were searched for. */
export interface Asked extends Bars {
  readonly queries: readonly number[];
}

export function scoredBarsOf(
  pieces: readonly Asked[],
  { results, origins }: Matches,
  motifBase: number,
): ScoredBar[] {
  const scored: ScoredBar[] = [];
  for (const [piece, bars] of pieces.entries()) {
    for (let i = 0; i < countOf(bars); i++) {
      const at = bars.queries[i]! * NEAREST_FIELDS;
      const from = bars.queries[i]! * ORIGIN_FIELDS;
      const ties = results[at + NEAREST.ties]!;
      scored.push({
        piece,
        bar: bars.numbers[i]!,
        notes: sizeOf(bars, i),
        originality: 1 - results[at + NEAREST.shared]! / results[at + NEAREST.union]!,
        // A bar that shares nothing is as far from every training bar as from any other.
        motifShare: ties ? results[at + NEAREST.motifTies]! / ties : motifBase,
        shift: results[at + NEAREST.shift]!,
        source: ties
          ? {
              work: origins[from + ORIGIN.work]!,
              bar: origins[from + ORIGIN.bar]!,
              repeats: origins[from + ORIGIN.repeats]!,
              shape: origins[from + ORIGIN.shape]!,
            }
          : undefined,
      });
    }
  }
  return scored;
}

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
