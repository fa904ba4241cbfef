// Follows a copy from one note of it to both its ends, keeping pace with any change of tempo.
import { scramble } from "../../base/random.ts";
import { CHORD_SPREAD, type Sequence } from "../../music/layers.ts";

export interface Followed {
  /** The notes that agree, by their places in the two sequences, in the query's order. */
  readonly pairs: [query: number, source: number][];
  readonly semitones: number;
  /** About how many of those notes are no repeat of earlier ones, less those that disagree. */
  readonly evidence: number;
}

/** A note counts once for each context that it comes in: so many notes before it. */
const CONTEXT_NOTES = 3;
const WORTH = { chordNote: 0.5, again: 0.02, added: -1, lacking: -0.7 };
/** A copy has ended where its evidence has fallen this far. */
const MOST_FALL = 7;
/** In the query's quarters: rounding, and a share of the time since the last note that agreed. */
const LEEWAY = { rounding: 0.19, drift: 0.12 };
/** The tempo is measured over at least so many of the query's quarters. */
const BASELINE = 4;
/** Note values change by no more than this factor. */
const MOST_STRETCH = 4.5;

const contexts = new WeakMap<Sequence, Int32Array>();

function contextsOf(sequence: Sequence): Int32Array {
  const { time, pitch } = sequence;
  if (contexts.has(sequence)) return contexts.get(sequence)!;
  const hashes = Int32Array.from(pitch, (_, i) => {
    let hash = 0;
    for (let k = Math.max(i - CONTEXT_NOTES + 1, 1); k <= i; k++) {
      const sixteenths = Math.round(4 * Math.max(time[k]! - time[k - 1]!, 0));
      hash = scramble(hash + 256 * sixteenths + pitch[k]! - pitch[k - 1]! + 1);
    }
    return hash >> 2;
  });
  contexts.set(sequence, hashes);
  return hashes;
}

/** The query's quarters to one of the source's, over the notes around a pair whose pitches agree. */
function stretchAt(query: Sequence, source: Sequence, i: number, j: number): number {
  const semitones = query.pitch[i]! - source.pitch[j]!;
  const agrees = (step: number) => query.pitch[i + step]! - source.pitch[j + step]! === semitones;
  const span = ({ time }: Sequence, at: number) => time[at + ahead]! - time[at + back]!;
  let [back, ahead] = [0, 0];
  while (agrees(ahead + 1) && span(query, i) < BASELINE) ahead++;
  while (agrees(back - 1) && span(query, i) < BASELINE) back--;
  const stretch = span(query, i) / span(source, j);
  return [0.5, 1, 2].find((plain) => Math.abs(stretch / plain - 1) < 0.1) ?? stretch;
}

interface Walk {
  readonly query: Sequence;
  readonly source: Sequence;
  readonly semitones: number;
  readonly stretch: number;
  /** The contexts that have counted. */
  readonly counted: Set<number>;
  readonly worth?: Float32Array;
}

/** From the pair `i`, `j`, in one direction. Times are signed by it, so that they always rise. */
function walk(
  { query, source, semitones, counted, worth, ...start }: Walk,
  i: number,
  j: number,
  step: 1 | -1,
) {
  const own = contextsOf(query);
  const pairs: Followed["pairs"] = [];
  const used = new Set([j]);
  let { stretch } = start;
  let [ourTime, theirTime] = [step * query.time[i]!, step * source.time[j]!];
  const asOurs = (note: number) =>
    note < 0 || note >= source.time.length
      ? NaN
      : ourTime + (step * source.time[note]! - theirTime) * stretch;
  const spanFrom = (pair: number, q: number) =>
    step * (query.time[q]! - query.time[pairs[pair]![0]]!);
  let [evidence, best, bestPairs, oldest] = [0, 0, 0, 0];
  // The source's notes before `next` have been passed.
  let next = j + step;
  for (
    let q = step > 0 ? i : i - 1;
    q >= 0 && q < own.length && evidence > best - MOST_FALL;
    q += step
  ) {
    const time = step * query.time[q]!;
    const leeway = LEEWAY.rounding + LEEWAY.drift * Math.max(time - ourTime, 0);
    for (; asOurs(next) < time - leeway - CHORD_SPREAD; next += step) {
      if (!used.has(next)) evidence += WORTH.lacking;
    }
    let found = q === i ? j : -1;
    let nearest = leeway;
    for (let s = next; q !== i && asOurs(s) < time + leeway + CHORD_SPREAD; s += step) {
      const apart = Math.abs(asOurs(s) - time);
      if (source.pitch[s]! + semitones === query.pitch[q] && apart < nearest && !used.has(s)) {
        found = s;
        nearest = apart;
      }
    }
    if (found < 0) {
      evidence += WORTH.added;
      continue;
    }
    used.add(found);
    pairs.push([q, found]);
    const isNew = counted.size < counted.add(own[q]!).size;
    const inChord = q > 0 && query.time[q]! - query.time[q - 1]! <= CHORD_SPREAD;
    evidence += isNew ? (worth?.[q] ?? (inChord ? WORTH.chordNote : 1)) : WORTH.again;
    if (evidence > best) {
      best = evidence;
      bestPairs = pairs.length;
    }

    // Half of a note's lateness is taken for rounding, and half for a change of tempo.
    ourTime = (asOurs(found) + time) / 2;
    theirTime = step * source.time[found]!;
    while (oldest + 1 < pairs.length && spanFrom(oldest + 1, q) >= BASELINE) oldest++;
    const theirSpan = theirTime - step * source.time[pairs[oldest]![1]]!;
    if (spanFrom(oldest, q) >= BASELINE && theirSpan > 0) stretch = spanFrom(oldest, q) / theirSpan;
  }
  return { pairs: pairs.slice(0, bestPairs), evidence: best };
}

/** The copy in which the query's note `i` is the source's note `j`, if their times allow one. `worth` weighs its notes. */
export function follow(
  query: Sequence,
  source: Sequence,
  i: number,
  j: number,
  worth?: Float32Array,
): Followed | undefined {
  const stretch = stretchAt(query, source, i, j);
  if (!(stretch <= MOST_STRETCH && stretch >= 1 / MOST_STRETCH)) return undefined;
  const semitones = query.pitch[i]! - source.pitch[j]!;
  const start = { query, source, semitones, stretch, worth, counted: new Set<number>() };
  const [ahead, back] = [walk(start, i, j, 1), walk(start, i, j, -1)];
  if (!ahead.pairs.length) return undefined;
  return {
    pairs: [...back.pairs.reverse(), ...ahead.pairs],
    semitones,
    evidence: ahead.evidence + back.evidence,
  };
}
