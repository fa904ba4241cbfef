// A tune may be made of broken chords from end to end, so that no passage of it counts. Two melodies
// that are the same throughout, and more varied than any one formula is, are one tune all the same.
import { scramble } from "../../base/random.ts";
import type { EncodedLine } from "../prepare/encode.ts";
import { FIELD, RECORD } from "../prepare/fields.ts";
import { MOTION } from "../prepare/habits.ts";

const RUN_NOTES = 8;
/** The most varied formulas, such as an Alberti bass under eight chords, have about 45 different runs. */
const LEAST_RUNS = 56;
/** Of the line with more. Written-out repeats add runs at their seams. */
const LEAST_SHARE = 0.6;
/** Two lines that move in few ways hold all of each other's short runs, but few of these. The share is of the line with fewer. */
const LONG = { notes: 24, leastShare: 0.15 };
const NATS_A_RUN = 0.25;
/** More than this is left to the usual evidence, which such a pair has in plenty unless it is all stock. */
const MOST_NATS = 24;
/** Lines whose habits of motion differ by more cannot be the same, and that is quickly seen. */
const MOST_APART = 0.4;

function runsOf({ records, length }: EncodedLine, notes: number): Set<number> {
  const runs = new Set<number>();
  for (let last = notes - 1; last < length; last++) {
    let hash = 0;
    for (let note = last - notes + 2; note <= last; note++) {
      const pace = records[note * RECORD + FIELD.gap]! - records[last * RECORD + FIELD.gap]!;
      hash = scramble(hash + 256 * pace + records[note * RECORD + FIELD.leap]!);
    }
    runs.add(hash);
  }
  return runs;
}

/** The least log odds that two melodies have for being the same throughout; −∞ if they are not. */
export function oddsThroughout(query?: EncodedLine, source?: EncodedLine): number {
  if (query?.line !== 0 || source?.line !== 0) return -Infinity;
  if (MOTION.some((_, k) => Math.abs(query.habits[k]! - source.habits[k]!) > MOST_APART))
    return -Infinity;
  const runsInBoth = (notes: number) => {
    const [ours, theirs] = [runsOf(query, notes), runsOf(source, notes)];
    const shared = [...ours].filter((run) => theirs.has(run)).length;
    return { shared, sizes: [ours.size, theirs.size] };
  };
  const { shared, sizes } = runsInBoth(RUN_NOTES);
  if (shared < Math.max(LEAST_RUNS, LEAST_SHARE * Math.max(...sizes))) return -Infinity;
  const long = runsInBoth(LONG.notes);
  if (long.shared < LONG.leastShare * Math.min(...long.sizes)) return -Infinity;
  return Math.min(NATS_A_RUN * shared, MOST_NATS);
}
