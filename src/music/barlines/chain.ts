/** The best chain of downbeats for one length of bar, allowing odd bars. All lengths are in frames. */

/** In log odds: a bar of half or one and a half the length, one of other whole beats, and any other. */
const [HALF_BAR, ODD_BAR, BROKEN_BAR] = [4, 6, 9];

export interface Chain {
  /** The sum of the downbeats' log odds, less the cost of odd bars. */
  readonly score: number;
  readonly downbeats: number[];
}

function costOf(length: number, bar: number): number {
  if (length === bar) return 0;
  if (length % (bar % 2 ? 3 : 2)) return BROKEN_BAR;
  return (2 * length) % bar ? ODD_BAR : HALF_BAR;
}

/** Viterbi's algorithm. The music may begin and end anywhere in a bar. */
export function chainOf(odds: Float32Array, bar: number, strictness = 1): Chain {
  const longest = Math.floor(1.5 * bar);
  const costs = Array.from(
    { length: longest + 1 },
    (_, length) => strictness * costOf(length, bar),
  );
  const best = new Float64Array(odds.length);
  const back = new Uint8Array(odds.length);
  for (let frame = 0; frame < odds.length; frame++) {
    let score = frame < bar ? 0 : best[frame - bar]!;
    let chosen = bar;
    // Only a likely downbeat can end an odd bar.
    for (let length = odds[frame]! > 0 ? Math.min(longest, frame) : 0; length > 1; length--) {
      const reached = best[frame - length]! - costs[length]!;
      if (reached <= score) continue;
      score = reached;
      chosen = length;
    }
    best[frame] = score + odds[frame]!;
    back[frame] = chosen;
  }
  let last = Math.max(odds.length - bar, 0);
  for (let frame = last; frame < odds.length; frame++) if (best[frame]! > best[last]!) last = frame;
  const downbeats: number[] = [];
  for (let frame = last; frame >= 0; frame -= back[frame]!) downbeats.push(frame);
  return { score: best[last]!, downbeats: downbeats.reverse() };
}
