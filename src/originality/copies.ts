// The bars and runs of bars that an audit points to.
import { isCopied, type ScoredBar } from "./figures.ts";

/** A copy of fewer notes than this is no evidence: every held note has been played before. */
export const LEAST_NOTES = 6;

/** A copied bar with enough notes to count on its own. */
export const isTellingCopy = (bar: ScoredBar): boolean => bar.notes >= LEAST_NOTES && isCopied(bar);

/** The lengths, in bars, for which the share of pieces with such a run is given. */
export const RUN_LENGTHS = [1, 2, 4, 8] as const;

/** A run of so many bars is a copied passage. */
export const PASSAGE_BARS = 4;

/** Every stretch of consecutive copied bars, the longest first. */
export function runsOf(bars: readonly ScoredBar[]): ScoredBar[][] {
  const runs: ScoredBar[][] = [];
  for (const bar of bars.filter(isCopied)) {
    const last = runs.at(-1)?.at(-1);
    if (last?.piece === bar.piece && last.bar + 1 === bar.bar) runs.at(-1)!.push(bar);
    else runs.push([bar]);
  }
  // One stock bar played over and over is one bar, however long it goes on.
  const distinctNotes = (run: ScoredBar[]) =>
    [...new Map(run.map((bar) => [bar.source!.shape, bar.notes])).values()].reduce((a, b) => a + b);
  return runs
    .filter((run) => distinctNotes(run) >= LEAST_NOTES)
    .sort((a, b) => b.length - a.length);
}

/** The pieces that have a run of at least so many bars. */
export const piecesWith = (runs: readonly ScoredBar[][], least: number): Set<number> =>
  new Set(runs.filter((run) => run.length >= least).map((run) => run[0]!.piece));

/** The bars nearest to training bars, larger ones first, each training bar once for a piece. */
export function closestBars(bars: readonly ScoredBar[], most: number): ScoredBar[] {
  const sourced = bars.filter((bar) => bar.source);
  const large = sourced.filter(({ notes }) => notes >= LEAST_NOTES);
  const seen = new Set<string>();
  const closest: ScoredBar[] = [];
  for (const bar of (large.length ? large : sourced).sort(
    (a, b) => a.originality - b.originality || b.notes - a.notes,
  )) {
    if (closest.length === most) break;
    const key = `${bar.piece} ${bar.source!.shape}`;
    if (!seen.has(key)) closest.push(bar);
    seen.add(key);
  }
  return closest;
}

/** Copied bars by the training work that they come from, the most copied first. */
export function bySource(bars: readonly ScoredBar[]): ScoredBar[][] {
  const groups = new Map<number, ScoredBar[]>();
  for (const bar of bars)
    if (!groups.get(bar.source!.work)?.push(bar)) groups.set(bar.source!.work, [bar]);
  return [...groups.values()].sort((a, b) => b.length - a.length);
}
