// Whoever types a tune and its accompaniment into one track often gives each a velocity of its own.
import type { Notes } from "../notes.ts";

const LEAST_GAP = 10;
/** Of the part's notes. Fewer are accents. */
const LEAST_SHARE = 0.2;
const FEWEST_NOTES = 12;
/** Of the loud notes, those that may be struck together or lie below a soft neighbour. */
const MOST_STRAYS = 0.03;
const NEIGHBOURS = 2;

/** The least velocity above the widest gap between those in use, if that gap is wide. */
function loudFrom({ velocity }: Notes): number {
  const levels = [...new Set(velocity)].sort((a, b) => a - b);
  const gaps = levels.map((level, i) => level - (levels[i - 1] ?? level));
  const widest = Math.max(...gaps);
  return widest >= LEAST_GAP ? levels[gaps.indexOf(widest)]! : Infinity;
}

/** The loud notes, where they are a tune that keeps above an accompaniment of soft ones. */
export function louderLine(notes: Notes): number[] | undefined {
  const { length, onset, pitch, velocity } = notes;
  const least = loudFrom(notes);
  if (least === Infinity) return undefined;
  const loud = [...velocity.keys()].filter((i) => velocity[i]! >= least);
  const fewer = Math.min(loud.length, length - loud.length);
  if (fewer < Math.max(LEAST_SHARE * length, FEWEST_NOTES)) return undefined;
  let [strays, steps, accompanied] = [0, 0, 0];
  for (const [k, i] of loud.entries()) {
    const before = loud[k - 1] ?? i;
    let isStray = k > 0 && onset[i]! - onset[before]! < 0.05;
    let isAccompanied = false;
    for (let j = Math.max(i - NEIGHBOURS, 0); j <= i + NEIGHBOURS && j < length; j++) {
      if (velocity[j]! >= least) continue;
      isStray ||= pitch[j]! >= pitch[i]!;
      isAccompanied ||= Math.abs(onset[j]! - onset[i]!) < 0.05;
    }
    strays += +isStray;
    accompanied += +isAccompanied;
    steps += +[1, 2].includes(Math.abs(pitch[i]! - pitch[before]!));
  }
  // The accented tops of broken chords are struck alone, and seldom move by step.
  const isTune = steps >= 0.2 * loud.length && accompanied >= 0.4 * loud.length;
  return isTune && strays <= MOST_STRAYS * loud.length ? loud : undefined;
}
