// Whole melodies compared by their most alike windows.
import type { TakeLogits } from "./distance.ts";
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
  /** How often each window changes pitch and pace, up to `TELLING_CHANGES`. */
  readonly moves: Uint8Array;
  readonly paces: Uint8Array;
}

export interface WindowMatch {
  readonly query: number;
  readonly source: number;
  /** The network's logit, less what dull windows forfeit. */
  readonly evidence: number;
}

/** A window is dull to the degree that it changes pitch, or pace, less often than this. */
const TELLING_CHANGES = 12;
/**
 * What a pair forfeits of its logit for each change that is missing. Unrelated songs share windows
 * of one repeated note exactly; and the network credits a shared rhythm even if it is a hymn's even
 * quarters, which lifts unrelated tunes by about 7.
 */
const FORFEIT = { pitch: 2.5, pace: 0.6 };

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

function changesIn(values: readonly number[]): number {
  const changes = values.filter((value, i) => i > 0 && Math.abs(value - values[i - 1]!) > 1e-3);
  return Math.min(changes.length, TELLING_CHANGES);
}

const pitchesOf = (window: Window) => window.map((note) => note[2]);
const gapsOf = (window: Window) => window.slice(1).map((note, i) => note[0] - window[i]![0]);

export async function embedMelody(
  embedder: Embedder,
  melody: readonly PlainNote[],
): Promise<Embedded> {
  const windows = distinctWindows(melody).map(({ notes }) => notes);
  return {
    embeddings: await embedder.embed(windows),
    moves: Uint8Array.from(windows, (window) => changesIn(pitchesOf(window))),
    paces: Uint8Array.from(windows, (window) => changesIn(gapsOf(window))),
  };
}

/** Adds each query window's best source window to `matches`. */
export function keepBest(ours: Embedded, theirs: Embedded, matches: WindowMatch[]): TakeLogits {
  return (logits, query) => {
    let [source, evidence] = [0, -Infinity];
    for (let i = 0; i < logits.length; i++) {
      // Either window's want of a tune counts, but a plain rhythm only if they share it.
      const moves = Math.min(ours.moves[query]!, theirs.moves[i]!);
      const paces = Math.max(ours.paces[query]!, theirs.paces[i]!);
      const value =
        logits[i]! -
        FORFEIT.pitch * (TELLING_CHANGES - moves) -
        FORFEIT.pace * (TELLING_CHANGES - paces);
      if (value <= evidence) continue;
      source = i;
      evidence = value;
    }
    matches.push({ query, source, evidence });
  };
}

/** Each query window's best source window, the best of all first. */
export function bestMatches(embedder: Embedder, ours: Embedded, theirs: Embedded): WindowMatch[] {
  const matches: WindowMatch[] = [];
  if (theirs.moves.length)
    embedder.eachQuery(ours.embeddings, theirs.embeddings, keepBest(ours, theirs, matches));
  return matches.sort((a, b) => b.evidence - a.evidence);
}
