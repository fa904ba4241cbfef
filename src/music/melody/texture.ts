/** How each note of a many-voiced part stands among its neighbours, as inputs to a network. */
import type { Notes } from "../notes.ts";
import { chordEnd } from "./voice.ts";

export const TEXTURE_INPUTS = 40;

/** How many chords on each side make a note's surroundings, and how many its near ones. */
const AROUND = 10;
const NEAR = 3;
/** How many notes on each side are searched for the same voice. */
const REACH = 8;
const MOST_HELD = 12;
/** No tune lies under more notes of its chord than this, or this far under the top line. */
const MOST_ABOVE = 2;
const DEEPEST = 17;

/** Maps 0 to ∞ onto 0 to 2, with 1 at `half`. */
export const squash = (value: number, half: number): number => (2 * value) / (value + half);
/** Semitones as octaves, up to two each way. */
export const octaves = (semitones: number): number => Math.max(Math.min(semitones, 24), -24) / 12;
/** Odd in `value`, from −2 to 2. */
export const signed = (value: number, half: number): number =>
  (2 * value) / (Math.abs(value) + half);

/** Columns of running totals over the chords, so that any window's mean costs one subtraction. */
const [COUNT, TOP, VELOCITY, VELOCITY_SQUARED, LENGTH, PITCH, COLUMNS] = [0, 1, 2, 3, 4, 5, 6];

const row = new Float32Array(TEXTURE_INPUTS);

/** Some of a part's notes in time order, each with its chord's number and a row of inputs. */
export interface Described {
  readonly note: Int32Array;
  readonly chord: Int32Array;
  readonly inputs: Float32Array;
}

/** The notes that could be in the tune. `seconds` is the length of a quarter. */
export function describeNotes(notes: Notes, seconds: number): Described {
  const { onset, duration, pitch, velocity } = notes;
  const { chords, starts, tops, totals } = chordsOf(notes, seconds);
  const meanTop = totals[chords * COLUMNS + TOP]! / chords;
  const meanVelocity = totals[chords * COLUMNS + VELOCITY]! / notes.length;
  const held = new Int32Array(MOST_HELD);
  const note = new Int32Array(notes.length);
  const chordOf = new Int32Array(notes.length);
  const inputs = new Float32Array(Math.min(notes.length, chords * 2 * MOST_HELD) * TEXTURE_INPUTS);
  let described = 0;
  let holding = 0;
  for (let chord = 0; chord < chords; chord++) {
    const first = starts[chord]!;
    const end = starts[chord + 1]!;
    const time = onset[first]!;
    let kept = 0;
    for (let h = 0; h < holding; h++) {
      if (onset[held[h]!]! + duration[held[h]!]! > time + 0.1) held[kept++] = held[h]!;
    }
    holding = kept;

    const fromChord = Math.max(chord - AROUND, 0);
    const toChord = Math.min(chord + AROUND + 1, chords);
    const from = fromChord * COLUMNS;
    const to = toChord * COLUMNS;
    const count = totals[to + COUNT]! - totals[from + COUNT]!;
    const localTop = (totals[to + TOP]! - totals[from + TOP]!) / (toChord - fromChord);
    const localVelocity = (totals[to + VELOCITY]! - totals[from + VELOCITY]!) / count;
    const squares = (totals[to + VELOCITY_SQUARED]! - totals[from + VELOCITY_SQUARED]!) / count;
    const spread = Math.sqrt(Math.max(squares - localVelocity * localVelocity, 0));
    let topBefore = 0;
    let topAfter = 0;
    for (let step = 1; step <= NEAR; step++) {
      if (chord >= step) topBefore = Math.max(topBefore, tops[chord - step]!);
      if (chord + step < chords) topAfter = Math.max(topAfter, tops[chord + step]!);
    }
    const toNext = chord + 1 < chords ? onset[end]! - time : 4;
    row[0] = spread / 12;
    row[1] = squash(toNext * seconds, 0.25);
    row[2] = squash((chord ? time - onset[starts[chord - 1]!]! : 4) * seconds, 0.25);
    row[3] = count / (toChord - fromChord) - 2;
    row[4] = (totals[to + LENGTH]! - totals[from + LENGTH]!) / count;

    for (let i = first; i < end && i < first + 2 * MOST_HELD; i++) {
      const key = pitch[i]!;
      if (key < localTop - DEEPEST || !describeChord(notes, i, first, end)) continue;
      let above = 0;
      let highest = key - 24;
      for (let h = 0; h < holding; h++) {
        if (pitch[held[h]!]! > key) above++;
        highest = Math.max(highest, pitch[held[h]!]!);
      }
      row[5] = Math.min(above, 3) / 2;
      row[6] = Math.min(holding - above, 4) / 2;
      row[7] = octaves(key - highest);
      row[8] = octaves(key - 70);
      row[9] = octaves(key - meanTop);
      row[10] = octaves(key - localTop);
      row[11] = octaves(key - (totals[to + PITCH]! - totals[from + PITCH]!) / count);
      row[12] = signed(key - topBefore, 6);
      row[13] = signed(key - topAfter, 6);
      row[14] = squash(duration[i]! * seconds, 0.4);
      row[15] = squash(duration[i]!, toNext);
      row[16] = (velocity[i]! - localVelocity) / (spread + 4);
      row[17] = (velocity[i]! - meanVelocity) / 20;
      describeNeighbour(notes, i, first - 1, -1, seconds, 26);
      describeNeighbour(notes, i, end, 1, seconds, 33);
      inputs.set(row, described * TEXTURE_INPUTS);
      note[described] = i;
      chordOf[described++] = chord;
    }
    for (let i = first; i < end && holding < MOST_HELD; i++) held[holding++] = i;
  }
  return {
    note: note.subarray(0, described),
    chord: chordOf.subarray(0, described),
    inputs: inputs.subarray(0, described * TEXTURE_INPUTS),
  };
}

function chordsOf(notes: Notes, seconds: number) {
  const { length, duration, pitch, velocity } = notes;
  const starts = new Int32Array(length + 1);
  let chords = 0;
  for (let first = 0; first < length; starts[++chords] = first) first = chordEnd(notes, first);
  const tops = new Uint8Array(chords);
  const totals = new Float64Array((chords + 1) * COLUMNS);
  for (let chord = 0; chord < chords; chord++) {
    const at = (chord + 1) * COLUMNS;
    for (let column = at; column < at + COLUMNS; column++)
      totals[column] = totals[column - COLUMNS]!;
    for (let i = starts[chord]!; i < starts[chord + 1]!; i++) {
      tops[chord] = Math.max(tops[chord]!, pitch[i]!);
      totals[at + COUNT]!++;
      totals[at + VELOCITY]! += velocity[i]!;
      totals[at + VELOCITY_SQUARED]! += velocity[i]! * velocity[i]!;
      totals[at + LENGTH]! += squash(duration[i]! * seconds, 0.4);
      totals[at + PITCH]! += pitch[i]!;
    }
    totals[at + TOP]! += tops[chord]!;
  }
  return { chords, starts, tops, totals };
}

/** Inputs 18 to 25: the notes struck with note `i`. False when it lies too deep among them. */
function describeChord(notes: Notes, i: number, first: number, end: number) {
  const { duration, pitch, velocity } = notes;
  let above = 0;
  let gapAbove = 24;
  let gapBelow = 24;
  let loudest = 0;
  let alike = 0;
  let octave = 0;
  for (let other = first; other < end; other++) {
    if (other === i) continue;
    const gap = pitch[other]! - pitch[i]!;
    if (gap > 0) {
      if (++above > MOST_ABOVE) return false;
      gapAbove = Math.min(gapAbove, gap);
    } else gapBelow = Math.min(gapBelow, -gap);
    if (gap === 12 || gap === -12) octave = gap / 12;
    if (Math.abs(duration[other]! - duration[i]!) < 0.12 * duration[i]!) alike++;
    loudest = Math.max(loudest, velocity[other]!);
  }
  row[18] = above;
  row[19] = Math.min(end - first - 1 - above, 5) / 2;
  row[20] = gapAbove / 12 - 1;
  row[21] = gapBelow / 12 - 1;
  row[22] = loudest ? signed(velocity[i]! - loudest, 15) : 0;
  row[23] = Math.min(alike, 3) / 2;
  row[24] = octave;
  row[25] = end - first === 1 ? 1 : 0;
  return true;
}

/** Seven inputs from `at`: the note that best continues the voice of note `i`, one way in time. */
function describeNeighbour(
  { length, onset, duration, pitch, velocity }: Notes,
  i: number,
  nearest: number,
  way: 1 | -1,
  seconds: number,
  at: number,
): void {
  let best = i;
  let bestCost = Infinity;
  let bestRest = 4;
  let higher = 0;
  const stop = way > 0 ? Math.min(nearest + REACH, length) : Math.max(nearest - REACH, -1);
  for (let other = nearest; other !== stop; other += way) {
    const rest = way * (onset[other]! - onset[i]!) - duration[way > 0 ? i : other]!;
    const leap = pitch[other]! - pitch[i]!;
    const cost = Math.abs(leap) + (rest > 0 ? 3 : -8) * rest;
    if (leap > 0) higher++;
    if (cost >= bestCost) continue;
    best = other;
    bestCost = cost;
    bestRest = rest;
  }
  const leap = pitch[best]! - pitch[i]!;
  row[at] = signed(leap, 5);
  row[at + 1] = squash(Math.abs(leap), 3);
  row[at + 2] = signed(bestRest * seconds, 0.15);
  row[at + 3] = squash(Math.abs(onset[best]! - onset[i]!) * seconds, 0.4);
  row[at + 4] = signed(velocity[best]! - velocity[i]!, 15);
  row[at + 5] = squash(duration[best]! * seconds, 0.4);
  row[at + 6] = higher / 3;
}
