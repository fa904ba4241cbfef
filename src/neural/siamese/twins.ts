// Near twins: half of one window's notes lie in the other, after a shift of bars or key.
// A copy that finds its original's twin has made no mistake, so a fair pool holds none.
import { BAR_QUARTERS, barIndex, WINDOW_BARS, type Window } from "./windows.ts";

/** Places in a bar that are told apart. */
const PLACES = 48;
/** A note is bar × 256 + pitch, so the difference of two names a shift of bars and of key. */
const BAR_STEP = 256;
const NO_SHIFT = WINDOW_BARS * BAR_STEP;

interface Entry {
  readonly window: Window;
  /** Its notes by their place in the bar. */
  readonly places: readonly (readonly number[])[];
  readonly used: readonly number[];
}

function entryFor(window: Window): Entry {
  const places: number[][] = Array.from({ length: PLACES }, () => []);
  for (const [onset, , pitch] of window) {
    const bar = barIndex(onset);
    const place = Math.min(Math.round((onset / BAR_QUARTERS - bar) * PLACES), PLACES - 1);
    places[Math.max(place, 0)]!.push(bar * BAR_STEP + pitch);
  }
  return { window, places, used: [...places.keys()].filter((place) => places[place]!.length) };
}

/** Counts the notes that two windows share under the best shift. */
function sharedCounter() {
  // A vote holds its round in the high bits, so that the table never needs clearing.
  const votes = new Float64Array(2 * NO_SHIFT);
  let base = 0;
  return (a: Entry, b: Entry): number => {
    base += 2 ** 16;
    let most = base;
    for (const place of a.used) {
      for (const other of b.places[place]!) {
        for (const note of a.places[place]!) {
          const shift = note - other + NO_SHIFT;
          votes[shift] = Math.max(votes[shift]!, base) + 1;
          most = Math.max(most, votes[shift]);
        }
      }
    }
    return most - base;
  };
}

/** Up to `size` of the windows, taken in order. Of two twins, the one with more notes stays. */
export function withoutTwins(windows: readonly Window[], size: number): Window[] {
  const shared = sharedCounter();
  let pool: Entry[] = [];
  for (const window of windows) {
    if (pool.length === size) break;
    const entry = entryFor(window);
    const lesser = new Set<Entry>();
    const hasGreaterTwin = pool.some((kept) => {
      if (2 * shared(entry, kept) < Math.min(window.length, kept.window.length)) return false;
      lesser.add(kept);
      return kept.window.length >= window.length;
    });
    if (!hasGreaterTwin) pool = [...pool.filter((kept) => !lesser.has(kept)), entry];
  }
  return pool.map((entry) => entry.window);
}
