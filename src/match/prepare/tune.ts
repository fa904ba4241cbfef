// A line as the steps that are looked for in a recording: notes and rests, in seconds.
import { firstOccurrences } from "../../base/ngrams.ts";
import { NO_NOTES, type Notes, noteRows, notesFrom } from "../../music/notes.ts";
import type { Tempo } from "../../music/piece.ts";
import { clockOf } from "../../music/seconds.ts";
import { isRecording } from "../../music/song.ts";
import type { Query } from "../method.ts";

export const REST = -1;

/** A shorter note is an ornament, and a shorter silence a breath; a note is held at least so long before a rest. In seconds. */
const LEAST = { note: 0.05, rest: 0.15, held: 0.25 };
const USUAL = { shortest: 0.26, longest: 0.7 };
const LONGEST = 4;
/** A note that ends a run of this many steps, heard within so many notes before, counts less. */
const REPEAT = { steps: 5, within: 48, weight: 0.5 };

/** A file's tempo may be missing or far from the music's, so the usual note is kept within singable bounds. */
function scaleOf({ onset, length }: Notes, clock: (time: number) => number): number {
  let [logs, product] = [0, 1];
  for (let i = 1, before = clock(onset[0]!); i < length; i++) {
    const start = clock(onset[i]!);
    product *= start - before + 1e-3;
    before = start;
    if (i % 32) continue;
    logs += Math.log(product);
    product = 1;
  }
  const usual = Math.exp((logs + Math.log(product)) / (length - 1 || 1));
  return Math.min(Math.max(usual, USUAL.shortest), USUAL.longest) / usual;
}

/** For each note, the first that ends the same run of intervals. */
export const runsOf = ({ pitch }: Notes): number[] =>
  firstOccurrences(
    Array.from(pitch, (each, i) => (i ? each - pitch[i - 1]! + 128 : 0)),
    REPEAT.steps,
  );

/** A sweep's steps are timed in this part of a second, and a rest has this in place of a pitch class. */
export const STEP_TICKS = 60;
export const REST_CLASS = 12;

export class Tune {
  /** For each step: a MIDI pitch or `REST`, its length, and the note of the line that it is or follows. */
  readonly pitch: number[] = [];
  readonly seconds: number[] = [];
  readonly note: number[] = [];
  readonly #notes: Notes;
  readonly #ignored?: ReadonlySet<number>;
  #weight?: number[];
  #steps?: Uint8Array;

  /** Notes that were heard keep their own time. */
  constructor(
    notes: Notes,
    tempos: readonly Tempo[],
    options: { ignored?: ReadonlySet<number>; isHeard?: boolean } = {},
  ) {
    this.#notes = notes;
    this.#ignored = options.ignored;
    const { onset, duration, pitch, length } = notes;
    const clock = clockOf(tempos);
    const scale = options.isHeard ? 1 : scaleOf(notes, clock);
    for (let i = 0, owed = 0, start = clock(onset[0]!); i < length; i++) {
      const end = clock(onset[i]! + duration[i]!);
      const next = i + 1 < length ? clock(onset[i + 1]!) : end;
      const gap = owed + scale * (next - start);
      const held = Math.max(scale * (end - start), LEAST.held);
      start = next;
      owed = gap < LEAST.note ? gap : 0;
      if (gap < LEAST.note) continue;
      this.#add(pitch[i]!, gap - held < LEAST.rest ? gap : held, i);
      if (gap - held >= LEAST.rest) this.#add(REST, gap - held, i);
    }
  }

  #add(pitch: number, seconds: number, note: number): void {
    this.pitch.push(pitch);
    this.seconds.push(Math.min(seconds, LONGEST));
    this.note.push(note);
  }

  /** Of notes that were heard, whose times are seconds. */
  backwards(): Tune {
    const rows = noteRows(this.#notes);
    const end = rows.reduce((latest, [onset, length]) => Math.max(latest, onset + length), 0);
    const notes = notesFrom(
      rows.map(([onset, length, pitch]) => [end - onset - length, length, pitch]),
    );
    return new Tune(notes, [{ time: 0, quartersPerMinute: 60 }], { isHeard: true });
  }

  /** All that a sweep needs, which a collection keeps: each step's pitch class and its ticks. */
  get steps(): Uint8Array {
    if (this.#steps) return this.#steps;
    this.#steps = new Uint8Array(2 * this.pitch.length);
    for (let step = 0, time = 0, ticks = 0; step < this.pitch.length; step++) {
      time += STEP_TICKS * this.seconds[step]!;
      this.#steps[2 * step] = this.pitch[step] === REST ? REST_CLASS : this.pitch[step]! % 12;
      this.#steps[2 * step + 1] = Math.round(time) - ticks;
      ticks = Math.round(time);
    }
    return this.#steps;
  }

  /** How much each step counts, from 0 to 1. Most tunes of a search never need it. */
  get weight(): readonly number[] {
    if (this.#weight) return this.#weight;
    const latest = new Int32Array(this.#notes.length).fill(-2 * REPEAT.within);
    const ofNotes = runsOf(this.#notes).map((run, i) => {
      const isRepeat = i - latest[run]! <= REPEAT.within;
      latest[run] = i;
      return this.#ignored?.has(i) ? 0 : isRepeat ? REPEAT.weight : 1;
    });
    this.#weight = this.note.map((note, step) => (this.pitch[step] === REST ? 0 : ofNotes[note]!));
    return this.#weight;
  }
}

export function secondsIn(steps: Uint8Array): number {
  let ticks = 0;
  for (let at = 1; at < steps.length; at += 2) ticks += steps[at]!;
  return ticks / STEP_TICKS;
}

export const tuneOf = (song: Query): Tune =>
  new Tune(song.melody.lines[0]?.notes ?? NO_NOTES, song.piece.tempos, {
    ignored: song.ignored?.[0],
    isHeard: isRecording(song),
  });
