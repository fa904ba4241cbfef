// A line as the steps that are looked for in a recording: notes and rests, in seconds.
import type { Notes } from "../../music/notes.ts";
import type { Tempo } from "../../music/piece.ts";
import { clockOf } from "../../music/seconds.ts";
import { firstOccurrences } from "../prepare/line-features.ts";
import settings from "./settings.table.json" with { type: "json" };

export const REST = -1;

export interface Tune {
  /** For each step: a MIDI pitch or `REST`, its length, and the note of the line that it is or follows. */
  readonly pitch: number[];
  readonly seconds: number[];
  readonly note: number[];
  /** How much it counts, from 0 to 1. */
  readonly weight: number[];
}

/** A shorter note is an ornament, and a shorter silence a breath. In seconds. */
const LEAST = { note: 0.05, rest: 0.15 };
const LONGEST = 4;
/** A note that ends a run of this many steps, heard within so many notes before, counts less. */
const REPEAT = { steps: 5, within: 48 };

/** A file's tempo may be missing or far from the music's, so the usual note is kept within singable bounds. */
function scaleOf(starts: readonly number[]): number {
  let sum = 0;
  for (let i = 1; i < starts.length; i++) sum += Math.log(starts[i]! - starts[i - 1]! + 1e-3);
  const usual = Math.exp(sum / (starts.length - 1 || 1));
  return Math.min(Math.max(usual, settings.tune.shortest), settings.tune.longest) / usual;
}

export function tuneOf(
  notes: Notes,
  tempos: readonly Tempo[],
  { ignored, isHeard }: { ignored?: ReadonlySet<number>; isHeard?: boolean } = {},
): Tune {
  const clock = clockOf(tempos);
  const starts: number[] = [];
  const intervals: number[] = [];
  for (let i = 0; i < notes.length; i++) {
    starts.push(clock(notes.onset[i]!));
    intervals.push(i ? notes.pitch[i]! - notes.pitch[i - 1]! + 128 : 0);
  }
  const scale = isHeard ? 1 : scaleOf(starts);
  const tune: Tune = { pitch: [], seconds: [], note: [], weight: [] };
  const firsts = firstOccurrences(intervals, REPEAT.steps);
  const latest = new Int32Array(notes.length).fill(-2 * REPEAT.within);
  const add = (pitch: number, seconds: number, note: number, weight: number) => {
    tune.pitch.push(pitch);
    tune.seconds.push(Math.min(seconds, LONGEST));
    tune.note.push(note);
    tune.weight.push(weight);
  };
  let owed = 0;
  for (let i = 0; i < notes.length; i++) {
    const written = scale * (clock(notes.onset[i]! + notes.duration[i]!) - starts[i]!);
    const gap = owed + (i + 1 < notes.length ? scale * (starts[i + 1]! - starts[i]!) : written);
    const isRepeat = i - latest[firsts[i]!]! <= REPEAT.within;
    latest[firsts[i]!] = i;
    owed = gap < LEAST.note ? gap : 0;
    if (gap < LEAST.note) continue;
    const held = Math.max(written, settings.tune.hold);
    const weight = ignored?.has(i) ? 0 : isRepeat ? settings.tune.repeated : 1;
    add(notes.pitch[i]!, gap - held < LEAST.rest ? gap : held, i, weight);
    if (gap - held >= LEAST.rest) add(REST, gap - held, i, 0);
  }
  return tune;
}
