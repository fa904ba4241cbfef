// Finds a bar among one work's notes wherever its barlines fall, and on whatever grid a tokeniser
// has put it. A few notes in a row point to places, and each place is checked for J.
import { countUpTo } from "../base/arithmetic.ts";
import { ngramHashes, stepsBetween } from "../base/ngrams.ts";
import { scramble } from "../base/random.ts";
import { EARLY } from "../music/grid.ts";
import { CHORD_SPREAD, type Sequence } from "../music/layers.ts";
import type { Song } from "../music/song.ts";
import { isOn, SLACK, type Timing, timingsOf } from "../music/timings.ts";
import { ANY_KEY } from "../originality/nearest.ts";

export interface Located {
  readonly bar: number;
  readonly semitones: number;
  readonly similarity: number;
}

/** Steps a quarter that a bar's onsets are taken to be rounded to: the first that holds them all. */
const GRIDS = [4, 3, 6, 8, 12, 16, 24];
/** As a number of steps: not rounded. */
const UNROUNDED = 0;
const SEED_NOTES = 4;
/** In one work, so many places are tried. Only one that repeats a figure endlessly has more. */
const MOST_PLACES = 500;

const NO_SEED = 0;
/** Sort keys hold a note's place below this. */
const PLACES = 2 ** 22;

/** For each note, a hash of the intervals and steps from it to the next few, in their order on a grid. */
function seedsOn(steps: number, sequence: Sequence): Uint32Array {
  if (steps === UNROUNDED) return ngramHashes(stepsBetween(sequence.pitch), SEED_NOTES - 1);
  const { time, pitch } = sequence;
  const keys = new Float64Array(time.length);
  for (let i = 0; i < keys.length; i++)
    keys[i] = (128 * Math.round(time[i]! * steps) + pitch[i]!) * PLACES + i;
  keys.sort();
  const [notes, places] = [[] as number[], [] as number[]];
  for (const key of keys) {
    const note = Math.floor(key / PLACES);
    if (note === notes.at(-1)) continue;
    notes.push(note);
    places.push(key - note * PLACES);
  }
  const seeds = new Uint32Array(time.length);
  for (let i = 0; i + SEED_NOTES <= notes.length; i++) {
    let hash = 0;
    for (let k = i + 1; k < i + SEED_NOTES; k++) hash = scramble(hash + notes[k]! - notes[k - 1]!);
    seeds[places[i]!] = hash;
  }
  return seeds;
}

/** One bar, ready to be laid on many places. */
export class Bar {
  readonly sequence: Sequence;
  readonly steps: number;
  /** The first of its notes that begins each seed. */
  readonly seeds = new Map<number, number>();
  readonly #tolerance: number;
  /** Its length is not known, so it spans the eighths that its notes begin in, from a beat. */
  readonly #from: number;
  readonly #to: number;
  readonly #byPitch: number[][] = [];
  /** For each note, the last round in which it was found. */
  readonly #found: Int32Array;
  #round = 0;

  /** `grid` is the generator's steps a quarter. Without it, the bar's onsets show theirs. */
  constructor(sequence: Sequence, grid?: number) {
    const { time, pitch } = sequence;
    const holds = (each: number) => time.every((onset) => isOn(each, onset));
    const steps = (grid ? [grid] : GRIDS).find(holds) ?? UNROUNDED;
    for (const [note, seed] of seedsOn(steps, sequence).entries())
      if (seed !== NO_SEED && !this.seeds.has(seed)) this.seeds.set(seed, note);
    this.sequence = sequence;
    this.steps = steps;
    this.#tolerance = steps ? 0.5 / steps + SLACK : EARLY;
    this.#from = Math.floor(time[0]! + SLACK);
    this.#to = Math.floor(2 * (time.at(-1)! + CHORD_SPREAD) + 1) / 2;
    for (const [i, own] of pitch.entries()) this.#byPitch[own] = [...(this.#byPitch[own] ?? []), i];
    this.#found = new Int32Array(time.length);
  }

  /** What is added to its times to lay its note `i` on the source's note `j`. */
  offset(source: Sequence, i: number, j: number): number {
    const [steps, time] = [this.steps, source.time[j]!];
    return (steps ? Math.round(time * steps) / steps : time) - this.sequence.time[i]!;
  }

  /** J, with its note `i` on the source's note `j`; or 0 as soon as that cannot reach `least`. */
  similarity(source: Sequence, i: number, j: number, least: number): number {
    const { time, pitch } = this.sequence;
    const [tolerance, round] = [this.#tolerance, ++this.#round];
    const [offset, semitones] = [this.offset(source, i, j), pitch[i]! - source.pitch[j]!];
    const reach = tolerance + CHORD_SPREAD;
    let [shared, others] = [0, 0];
    for (const step of [1, -1]) {
      for (let s = step > 0 ? j : j - 1; s >= 0 && s < source.time.length; s += step) {
        const at = source.time[s]! - offset;
        if (at < this.#from - reach || at > this.#to + reach) break;
        const near = this.#byPitch[source.pitch[s]! + semitones]?.filter(
          (note) => Math.abs(time[note]! - at) <= tolerance,
        );
        const note = near?.find((each) => this.#found[each] !== round);
        if (note !== undefined) {
          this.#found[note] = round;
          shared++;
        } else if (
          !near?.length &&
          at > this.#from - tolerance + 2 * SLACK &&
          at < this.#to - tolerance
        ) {
          if (time.length < least * (time.length + ++others)) return 0;
        }
      }
    }
    return shared / (time.length + others);
  }
}

export class NotesOfWork {
  readonly #timings: Timing[];
  /** For each timing, by steps a quarter. */
  readonly #seeds = new Map<number, Uint32Array[]>();

  constructor(song: Song) {
    this.#timings = timingsOf(song);
  }

  /** The place most like a bar, if it has a J of `least`, and more than `known` or as much in a nearer key. */
  locate(bar: Bar, least: number, known?: Located): Located | undefined {
    const { steps, sequence } = bar;
    if (!this.#seeds.has(steps))
      this.#seeds.set(
        steps,
        this.#timings.map((timing) => seedsOn(steps, timing)),
      );
    let best = known;
    for (const [number, source] of this.#timings.entries()) {
      const seeds = this.#seeds.get(steps)![number]!;
      for (let there = 0, tried = 0; there < seeds.length && tried < MOST_PLACES; there++) {
        const note = bar.seeds.get(seeds[there]!);
        const semitones = sequence.pitch[note!]! - source.pitch[there]!;
        if (note === undefined || Math.abs(semitones) > ANY_KEY) continue;
        const isNearer = !best || Math.abs(semitones) < Math.abs(best.semitones);
        if (best?.similarity === 1 && !isNearer) continue;
        tried++;
        const needed = best?.similarity ?? least;
        const similarity = bar.similarity(source, note, there, needed);
        if (similarity < needed || (similarity === needed && !isNearer)) continue;
        const middle =
          (sequence.time[0]! + sequence.time.at(-1)!) / 2 + bar.offset(source, note, there);
        best = { bar: countUpTo(source.downbeats, middle + EARLY), semitones, similarity };
      }
    }
    return best === known ? undefined : best;
  }
}
