/** A passage that returns is the tune both times or neither, so its hearings pool their odds. */

import { scramble } from "../../base/random.ts";
import type { Notes, Quarters } from "../notes.ts";
import { bestOfChords } from "./draft.ts";
import type { Described } from "./texture.ts";

/** In log odds: the notes that have a say in whether a passage returns. */
const PLAUSIBLE = -1;
const MOST_LAGS = 10;
/** Lags are counted in this many steps a quarter, and are at least two bars. */
const STEPS = 12;
const SHORTEST_LAG: Quarters = 8;
const SLACK: Quarters = 0.08;
/** A figure votes for the lags to this many of its latest hearings. */
const HEARINGS = 4;
/** Around a note, this share of the plausible ones within so many rows must return with it. */
const AGREEMENT = 0.7;
const AROUND = 10;
/** What another hearing counts for, beside a note's own. */
const WEIGHT = 0.4;

export function poolRepeats(notes: Notes, { note, chord }: Described, odds: Float32Array) {
  const rows = odds.length;
  const time = new Float64Array(rows);
  const pitch = new Uint8Array(rows);
  for (let i = 0; i < rows; i++) {
    time[i] = notes.onset[note[i]!]!;
    pitch[i] = notes.pitch[note[i]!]!;
  }
  const sums = odds.slice();
  const weights = new Float32Array(rows).fill(1);
  const twin = new Int32Array(rows);
  const asked = new Int32Array(rows + 1);
  const agreed = new Int32Array(rows + 1);
  for (const lag of commonLags(time, pitch, bestOfChords(chord, odds, PLAUSIBLE))) {
    for (let i = 0, first = 0; i < rows; i++) {
      const due = time[i]! + lag;
      while (first < rows && time[first]! < due - SLACK) first++;
      twin[i] = -1;
      for (let j = first; j < rows && j < first + AROUND && time[j]! <= due + SLACK; j++) {
        if (pitch[j] === pitch[i]) twin[i] = j;
      }
      const returns = twin[i]! >= 0;
      const counts = odds[i]! > PLAUSIBLE || (returns && odds[twin[i]!]! > PLAUSIBLE);
      asked[i + 1] = asked[i]! + (counts ? 1 : 0);
      agreed[i + 1] = agreed[i]! + (counts && returns ? 1 : 0);
    }
    for (let i = 0; i < rows; i++) {
      if (twin[i]! < 0) continue;
      const from = Math.max(i - AROUND, 0);
      const to = Math.min(i + AROUND + 1, rows);
      const agreeing = agreed[to]! - agreed[from]!;
      if (agreeing < 4 || agreeing < AGREEMENT * (asked[to]! - asked[from]!)) continue;
      sums[i]! += WEIGHT * odds[twin[i]!]!;
      weights[i]! += WEIGHT;
    }
  }
  for (let i = 0; i < rows; i++) sums[i]! /= weights[i]!;
  return sums;
}

/** The times after which the tune's four-note figures most often return, forwards and back. */
function commonLags(time: Float64Array, pitch: Uint8Array, tune: Int32Array): Quarters[] {
  const latest = new Map<number, number>();
  const before = new Int32Array(tune.length);
  const votes = new Map<number, number>();
  for (let t = 0, pitches = 0; t < tune.length; t++) {
    pitches = (pitches << 8) | pitch[tune[t]!]!;
    if (t < 3) continue;
    const now = time[tune[t]!]!;
    const figure = scramble(pitches ^ scramble(Math.round(2 * (now - time[tune[t - 3]!]!)))) >> 2;
    before[t] = latest.get(figure) ?? 0;
    latest.set(figure, t);
    for (let heard = before[t]!, n = 0; heard && n < HEARINGS; heard = before[heard]!, n++) {
      const lag = Math.round(STEPS * (now - time[tune[heard]!]!));
      if (lag >= STEPS * SHORTEST_LAG) votes.set(lag, (votes.get(lag) ?? 0) + 1);
    }
  }
  const common = [...votes].filter(([, count]) => count > 2).sort((a, b) => b[1] - a[1]);
  return common.slice(0, MOST_LAGS).flatMap(([lag]) => [lag / STEPS, -lag / STEPS]);
}
