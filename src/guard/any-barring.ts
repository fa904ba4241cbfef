// Finds a bar among the training notes wherever its barlines fall, and on whatever grid a tokeniser
// has put it. Its rarest few notes in a row point to places, and each place is checked for J.
import { countUpTo } from "../base/arithmetic.ts";
import { scramble } from "../base/random.ts";
import { EARLY, musicalTime } from "../music/grid.ts";
import { type Note, notesFrom } from "../music/notes.ts";
import { pitchedParts } from "../music/piece.ts";
import type { Song } from "../music/song.ts";
import { ANY_KEY } from "../originality/nearest.ts";
import { NgramIndex } from "../originality/passages/ngram-index.ts";
import {
  CHORD_SPREAD,
  ngramsOf,
  type Sequence,
  sequenceOf,
} from "../originality/passages/sequence.ts";

/** A work's pitched notes, as a tokeniser might count their times. */
export interface Timing extends Sequence {
  readonly downbeats: Float32Array;
}

export interface Located {
  /** Its index. */
  readonly work: number;
  readonly bar: number;
  readonly semitones: number;
  readonly similarity: number;
}

/** Steps a quarter that a bar's onsets are taken to be rounded to: the first that holds them all. */
const GRIDS = [4, 3, 6, 8, 12, 16, 24];
/** As a number of steps: not rounded. */
const UNROUNDED = 0;
/** In quarters: what a file's ticks, or a decimal's digits, put an onset off its step. */
const SLACK = 0.004;
const SEED_NOTES = 4;
/** Further seeds, which find copies with a few other notes, are tried while their places stay below this. */
const MOST_PLACES = 1500;

const isOn = (steps: number, time: number) =>
  Math.abs(time - Math.round(time * steps) / steps) < SLACK;

/** From the start of the file and, where the music's own beats lie off that grid, from those too. */
export function timingsOf({ piece, grid }: Song): Timing[] {
  const parts = pitchedParts(piece);
  const asWritten = { ...sequenceOf(parts), downbeats: Float32Array.from(grid.downbeats) };
  if (!grid.pulse && grid.downbeats.every((time) => isOn(4, time))) return [asWritten];
  const first = musicalTime(grid, grid.downbeats[0]!);
  const lead = Math.ceil(first - musicalTime(grid, 0)) - first;
  const inBeats = (time: number) => musicalTime(grid, time) + lead;
  const moved = parts.map(({ notes }) => ({
    notes: { ...notes, onset: notes.onset.map(inBeats) },
  }));
  return [
    asWritten,
    { ...sequenceOf(moved), downbeats: Float32Array.from(grid.downbeats, inBeats) },
  ];
}

const NO_SEED = 0;
/** Sort keys hold a note's place below this. */
const PLACES = 2 ** 22;

/** For each note, a hash of the intervals and steps from it to the next few, in their order on a grid. */
function seedsOn(steps: number, sequence: Sequence): Uint32Array {
  if (steps === UNROUNDED) return ngramsOf(sequence, SEED_NOTES);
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
class Bar {
  readonly sequence: Sequence;
  readonly #steps: number;
  readonly #tolerance: number;
  /** Its length is not known, so it spans the eighths that its notes begin in, from a beat. */
  readonly #from: number;
  readonly #to: number;
  readonly #byPitch: number[][] = [];
  /** For each note, the last round in which it was found. */
  readonly #found: Int32Array;
  #round = 0;

  constructor(sequence: Sequence, steps: number) {
    const { time, pitch } = sequence;
    this.sequence = sequence;
    this.#steps = steps;
    this.#tolerance = steps ? 0.5 / steps + SLACK : EARLY;
    this.#from = Math.floor(time[0]! + SLACK);
    this.#to = Math.floor(2 * (time.at(-1)! + CHORD_SPREAD) + 1) / 2;
    for (const [i, own] of pitch.entries()) this.#byPitch[own] = [...(this.#byPitch[own] ?? []), i];
    this.#found = new Int32Array(time.length);
  }

  /** What is added to its times to lay its note `i` on the source's note `j`. */
  offset(source: Sequence, i: number, j: number): number {
    const [steps, time] = [this.#steps, source.time[j]!];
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

export class NotesInAnyBarring {
  readonly #timings: Timing[] = [];
  readonly #works: number[] = [];
  /** By steps a quarter. Each is built when a bar first needs it. */
  readonly #indexes = new Map<number, NgramIndex>();
  readonly #steps?: number;

  /** `steps` is the generator's grid. Without it, each bar's onsets show theirs. */
  constructor(works: readonly (readonly Timing[])[], steps?: number) {
    for (const [work, timings] of works.entries()) {
      this.#timings.push(...timings);
      this.#works.push(...timings.map(() => work));
    }
    this.#steps = steps;
  }

  #indexOn(steps: number): NgramIndex {
    if (!this.#indexes.has(steps)) {
      const index = new NgramIndex();
      for (const timing of this.#timings) {
        const seeds = seedsOn(steps, timing);
        index.add(seeds, (position) => seeds[position] !== NO_SEED);
      }
      this.#indexes.set(steps, index.close());
    }
    return this.#indexes.get(steps)!;
  }

  /** The place most like a bar, of those with a J of `least` or more. Of equals, the nearest in key. */
  locate(notes: readonly Note[], least: number): Located | undefined {
    const grids = this.#steps ? [this.#steps] : GRIDS;
    const steps = grids.find((each) => notes.every(([onset]) => isOn(each, onset))) ?? UNROUNDED;
    const bar = new Bar(sequenceOf([{ notes: notesFrom(notes) }]), steps);
    const { time, pitch } = bar.sequence;
    const index = this.#indexOn(steps);
    const seeds = Array.from(seedsOn(steps, bar.sequence), (hash, note) => ({
      hash,
      note,
      places: hash === NO_SEED ? 0 : index.count(hash),
    }))
      .filter(({ places }) => places)
      .sort((a, b) => a.places - b.places);
    let best: Located | undefined;
    let tried = 0;
    for (const { hash, note, places } of seeds) {
      if (best?.similarity === 1 || (tried && tried + places > MOST_PLACES)) break;
      index.find(hash, (number, there) => {
        const source = this.#timings[number]!;
        const semitones = pitch[note]! - source.pitch[there]!;
        const needed = best?.similarity ?? least;
        const similarity =
          Math.abs(semitones) > ANY_KEY ? 0 : bar.similarity(source, note, there, needed);
        const isNearer = !best || Math.abs(semitones) < Math.abs(best.semitones);
        if (similarity > needed || (similarity === needed && isNearer)) {
          const middle = (time[0]! + time.at(-1)!) / 2 + bar.offset(source, note, there);
          const work = this.#works[number]!;
          best = { work, bar: countUpTo(source.downbeats, middle + EARLY), semitones, similarity };
        }
        return ++tried > MOST_PLACES ? !!best : best?.similarity === 1 && !best.semitones;
      });
    }
    return best;
  }
}
