// The single bars that an audit points to.
import { isCopied, type ScoredBar } from "./figures.ts";

/** A copy of fewer notes than this is no evidence: every held note has been played before. */
export const LEAST_NOTES = 6;

/** A copied bar with enough notes to count on its own. */
export const isTellingCopy = (bar: ScoredBar): boolean => bar.notes >= LEAST_NOTES && isCopied(bar);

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
