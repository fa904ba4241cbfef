// Everything that is worked out once about a line, whatever it is then compared with.
import type { Grid } from "../music/grid.ts";
import type { Notes } from "../music/notes.ts";
import { scramble } from "../music/random.ts";
import { type Contour, contourOf, gapClass } from "./contour.ts";
import { type Rarity, rarityOf } from "./rarity.ts";

/** Steps in a figure. */
export const FIGURE = 4;

export interface Hearing {
  readonly contour: Contour;
  readonly rarity: Rarity;
  /** A code for each note's interval and gap. */
  readonly steps: number[];
  /** For each note, where the figure that ends on it is first played, and where its rhythm is. */
  readonly figures: number[];
  readonly rhythms: number[];
}

/** An open hash table, kept between calls, of note numbers plus 1 with each one's hash beside it. */
let slots = new Int32Array(0);

/** For each note, where the `span` codes that lead to it first occur. */
export function firstOccurrences(codes: readonly number[], span: number): number[] {
  const size = 8 << Math.ceil(Math.log2(codes.length));
  if (slots.length < size) slots = new Int32Array(size);
  slots.fill(0, 0, size);
  const first: number[] = [];
  let rolling = 0;
  let power = 1;
  for (let i = 0; i < span; i++) power = Math.imul(power, 0x01000193);
  for (let i = 0; i < codes.length; i++) {
    rolling = (Math.imul(rolling, 0x01000193) + codes[i]!) | 0;
    if (i >= span) rolling = (rolling - Math.imul(power, codes[i - span]!)) | 0;
    let slot = (rolling ^ (rolling >>> 15)) & (size - 2);
    while (slots[slot] && slots[slot + 1] !== rolling) slot = (slot + 2) & (size - 1);
    slots[slot] ||= i + 1;
    slots[slot + 1] = rolling;
    first.push(slots[slot]! - 1);
  }
  return first;
}

/** Scoring a pair, explaining it and finding its phrases all hear the same few lines in turn. */
const RECENT_LINES = 32;
const recent = new Map<Notes, Hearing & { grid: Grid }>();

export function hear(notes: Notes, grid: Grid): Hearing {
  const known = recent.get(notes);
  if (known?.grid === grid) return known;
  const contour = contourOf(notes, grid);
  const { pitch, time } = contour;
  const gaps = [1];
  const steps = [1];
  for (let i = 1; i < contour.length; i++) {
    gaps.push(scramble(2 + gapClass(time[i]! - time[i - 1]!)) >> 2);
    steps.push(scramble(gaps[i]! + pitch[i]! - pitch[i - 1]!) >> 2);
  }
  const [figures, rhythms] = [firstOccurrences(steps, FIGURE), firstOccurrences(gaps, FIGURE)];
  const hearing = { grid, contour, rarity: rarityOf(contour), steps, figures, rhythms };
  if (recent.size === RECENT_LINES) recent.delete(recent.keys().next().value!);
  recent.set(notes, hearing);
  return hearing;
}
