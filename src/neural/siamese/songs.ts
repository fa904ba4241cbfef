// Whole melodies compared by their most alike windows.
import type { Embedder } from "./embedder.ts";
import {
  allWindows,
  barIndex,
  type PlainNote,
  WINDOW_BARS,
  type Window,
  windowKey,
} from "./windows.ts";

/** A melody's distinct windows. It is plain data, so a catalogue can keep it. */
export interface Embedded {
  readonly embeddings: Uint8Array;
  /** How often each window changes pitch, up to `TELLING_MOVES`. */
  readonly moves: Uint8Array;
}

export interface WindowMatch {
  readonly query: number;
  readonly source: number;
  /** The network's logit, less what dull windows forfeit. */
  readonly evidence: number;
}

/**
 * Unrelated songs share windows of three notes, or of one note repeated, exactly. So a pair loses
 * this much of its logit for each change of pitch that the duller window is short of a dozen.
 */
const TELLING_MOVES = 12;
const LOSS_PER_MOVE = 1.5;

/**
 * A window at every bar, since a copy may begin at any, each with the bars at which it recurs.
 * A melody of under eight bars is padded in every way that keeps it whole.
 */
export function distinctWindows(melody: readonly PlainNote[]): { notes: Window; bars: number[] }[] {
  if (!melody.length) return [];
  const opening = barIndex(melody[0]![0]) + 1;
  const closing = barIndex(melody.at(-1)![0]) + 2 - WINDOW_BARS;
  const distinct = new Map<string, { notes: Window; bars: number[] }>();
  for (const { bar, notes } of allWindows(melody, 1)) {
    if (bar < Math.min(opening, closing) || bar > Math.max(opening, closing)) continue;
    const key = windowKey(notes);
    if (!distinct.has(key)) distinct.set(key, { notes, bars: [] });
    distinct.get(key)!.bars.push(bar);
  }
  return [...distinct.values()];
}

const movesIn = (window: Window): number =>
  window.filter((note, i) => i > 0 && note[2] !== window[i - 1]![2]).length;

export async function embedMelody(
  embedder: Embedder,
  melody: readonly PlainNote[],
): Promise<Embedded> {
  const windows = distinctWindows(melody).map(({ notes }) => notes);
  return {
    embeddings: await embedder.embed(windows),
    moves: Uint8Array.from(windows, (window) => Math.min(movesIn(window), TELLING_MOVES)),
  };
}

/** Each query window's best source window, the best of all first. */
export function bestMatches(embedder: Embedder, ours: Embedded, theirs: Embedded): WindowMatch[] {
  const matches: WindowMatch[] = [];
  if (!theirs.moves.length) return matches;
  embedder.eachQuery(ours.embeddings, theirs.embeddings, (logits, query) => {
    let [source, evidence] = [0, -Infinity];
    for (let i = 0; i < logits.length; i++) {
      const short = TELLING_MOVES - Math.min(ours.moves[query]!, theirs.moves[i]!);
      const value = logits[i]! - LOSS_PER_MOVE * short;
      if (value <= evidence) continue;
      source = i;
      evidence = value;
    }
    matches.push({ query, source, evidence });
  });
  return matches.sort((a, b) => b.evidence - a.evidence);
}
