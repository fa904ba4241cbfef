// How much happens in some notes. A stock figure can be long and exact, but it is made of few things.
import { ngramHashes } from "../../base/ngrams.ts";
import { scramble } from "../../base/random.ts";
import { CHORD_SPREAD, type Sequence } from "../../music/layers.ts";

/** Each is a count of different ones, in any key. A single note is a chord too. */
export interface Variety {
  readonly chords: number;
  /** From one chord to another, and three such in a row. */
  readonly changes: number;
  readonly figures: number;
  /** Runs of three gaps between chords. */
  readonly rhythms: number;
  /** How often the rhythm leaves the short loop that fits it best. */
  readonly breaks: number;
}

/** In chords. */
const LONGEST_LOOP = 8;

function breaksIn(gaps: readonly number[]): number {
  let least = gaps.length;
  for (let period = 1; period <= Math.min(LONGEST_LOOP, gaps.length / 2); period++) {
    let breaks = 0;
    for (let i = period; i < gaps.length && breaks < least; i++)
      breaks += +(gaps[i] !== gaps[i - period]);
    least = breaks;
  }
  return least;
}

const distinct = (values: ArrayLike<number>, inRow = 1) => new Set(ngramHashes(values, inRow)).size;

/** Of the notes at some rising places of a sequence. */
export function varietyOf({ time, pitch }: Sequence, places: readonly number[]): Variety {
  const [chords, changes, gaps] = [[] as number[], [] as number[], [] as number[]];
  for (let k = 0, before = places[0]!; k < places.length; ) {
    const first = places[k]!;
    let shape = 0;
    for (k++; k < places.length && time[places[k]!]! - time[first]! <= CHORD_SPREAD; k++)
      shape = scramble(shape + pitch[places[k]!]! - pitch[first]!) >> 2;
    const step = pitch[first]! - pitch[before]!;
    if (step || shape !== chords.at(-1)) changes.push(shape + step);
    chords.push(shape);
    if (first !== before) gaps.push(Math.round(4 * (time[first]! - time[before]!)));
    before = first;
  }
  return {
    chords: distinct(chords),
    changes: distinct(changes),
    figures: distinct(changes, 3),
    rhythms: distinct(gaps, 3),
    breaks: breaksIn(gaps),
  };
}
