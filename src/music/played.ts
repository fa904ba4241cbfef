import { countUpTo } from "../base/arithmetic.ts";
import { type Note, type Notes, notesFrom } from "./notes.ts";
import type { Stretch } from "./piece.ts";

/** A list of sections could repeat a long one without end. */
const MOST_TIMES = 8;
const JUST_BEFORE = 1e-6;

/** Notes with a score's repeats unfolded. */
export function asPlayed({ onset, duration, pitch }: Notes, played: readonly Stretch[]): Notes {
  const rows: Note[] = [];
  let elapsed = 0;
  for (const [from, to] of played) {
    if (rows.length > MOST_TIMES * onset.length) break;
    for (let i = countUpTo(onset, from - JUST_BEFORE); onset[i]! < to - JUST_BEFORE; i++) {
      rows.push([elapsed + onset[i]! - from, duration[i]!, pitch[i]!]);
    }
    elapsed += to - from;
  }
  return notesFrom(rows);
}
