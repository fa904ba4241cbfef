/** The lines besides the tune that are worth matching: each costs time and adds chance hits. */

import { scramble } from "../../base/random.ts";
import type { Line } from "../line.ts";
import type { Notes } from "../notes.ts";
import type { Candidate } from "./candidate.ts";
import { type Context, sixteenthAt } from "./context.ts";
import { isBriefTune, tunefulPassages } from "./passages.ts";

const MOST_WHOLE_PARTS = 4;
const MORE_IF_BRIEF = 2;
const FEWEST_NOTES = 8;
/** A voice this close to the best, in log odds, may be the real tune whatever its texture. */
const RUNNER_UP = 2;
/** A line needs this share of its figures, or this many, to be in no better line. */
const NEW_SHARE = 0.3;
const NEW_FIGURES = 24;
/** Less will do for a part that shares the melody, since it may have had the tune throughout. */
const LOST_SHARE = 0.08;
/** A bass lies below E3 on average. */
const BASS_CEILING = 52;

/** `ranked` is best first. So are the whole parts, of which the bass is always one; passages come last. */
export function otherLines(melody: Line, ranked: readonly Candidate[], context: Context): Line[] {
  const heard = new Figures();
  heard.add(melody.notes);
  const bass = bassOf(ranked);
  const lines: Line[] = [];
  const leftOut: Candidate[] = [];
  let bassWaiting = bass ? 1 : 0;
  for (const voice of ranked) {
    if (voice === bass) bassWaiting = 0;
    if (voice.notes === melody.notes || voice.notes.length < FEWEST_NOTES) continue;
    const inMelody = melody.parts.length > 1 && melody.parts.includes(voice.part);
    if (!heard.lacks(voice.notes, inMelody ? LOST_SHARE : NEW_SHARE)) continue;
    const close = voice.score > Math.max(ranked[0]!.score - RUNNER_UP, 0) && !hasNoSteps(voice);
    const room = MOST_WHOLE_PARTS + (isBriefTune(voice) ? MORE_IF_BRIEF : 0);
    const full = voice !== bass && lines.length + bassWaiting >= room;
    if (full || (!close && isAccompaniment(voice, voice === bass, context))) {
      leftOut.push(voice);
      continue;
    }
    heard.add(voice.notes);
    lines.push({
      notes: voice.notes,
      role: voice === bass ? "bass" : "other",
      parts: [voice.part],
    });
  }
  const passages = tunefulPassages(leftOut, context);
  return passages && heard.lacks(passages.notes, NEW_SHARE) ? [...lines, passages] : lines;
}

/** Of the low parts that play single notes, the one heard in most bars. */
function bassOf(ranked: readonly Candidate[]): Candidate | undefined {
  let bass: Candidate | undefined;
  const claim = ({ survey, kind }: Candidate) =>
    survey.activeBars * (BASS_CEILING - survey.meanPitch) * (kind === "whole" ? 2 : 1);
  for (const voice of ranked) if (claim(voice) > (bass ? claim(bass) : 0)) bass = voice;
  return bass;
}

/** Its notes are all repeated or from one chord, but for the changes of chord. */
export const hasNoSteps = ({ survey }: Candidate): boolean => survey.stepShare < 0.08;

export const isDroneOrPad = (voice: Candidate, context: Context): boolean => {
  const { drone, pad } = accompanimentsIn(voice, context);
  return drone || pad;
};

function isAccompaniment(voice: Candidate, isBass: boolean, context: Context): boolean {
  const { drone, pad, strummed, brokenChords } = accompanimentsIn(voice, context);
  return drone || pad || strummed || (brokenChords && !isBass);
}

/** Which of the figures that follow from the harmony a voice plays. */
function accompanimentsIn(voice: Candidate, context: Context) {
  const { length, onset, duration, pitch } = voice.notes;
  const slow = 1.1 / context.secondsPerQuarter;
  let repeats = 0;
  let steps = 0;
  let even = 0;
  let ringing = 0;
  let held = 0;
  let chords = 0;
  let lastGap = 0;
  for (let i = 1; i < length; i++) {
    const size = Math.abs(pitch[i]! - pitch[i - 1]!);
    const gap = onset[i]! - onset[i - 1]!;
    if (size === 0 || size === 12) repeats++;
    else if (size <= 2) steps++;
    if (Math.abs(gap - lastGap) < 0.2 * gap) even++;
    if (duration[i - 1]! > 1.5 * gap) ringing++;
    if (gap > slow && gap > 1.75) held++;
    if (voice.stack[i]! > 2) chords++;
    lastGap = gap;
  }
  const moves = length - 1 - repeats;
  const drone = moves < 0.12 * length || voice.survey.pitchEntropy < 1.1;
  const pad = held > 0.6 * length;
  const strummed = chords > 0.4 * length && (repeats > 0.45 * length || steps < 0.3 * moves);
  const brokenChords =
    steps < (voice.layered ? 0.3 : 0.2) * moves &&
    (voice.layered || ringing > 0.4 * length || (even > 0.7 * length && moves > 0.7 * length));
  return { drone, pad, strummed, brokenChords };
}

const FIGURE_SLOTS = 1 << 15;
/** For each hashed figure, the last collection that holds it, and the last line tested for it. */
const heldBy = new Uint32Array(FIGURE_SLOTS);
const testedBy = new Uint32Array(FIGURE_SLOTS);
let marks = 0;

/** Four-note figures in any key and at any time, so that echoes count as doublings. One at a time. */
class Figures {
  readonly #mark = ++marks;

  add(notes: Notes): void {
    for (let i = 3; i < notes.length; i++) heldBy[figureAt(notes, i)] = this.#mark;
  }

  lacks(notes: Notes, share: number): boolean {
    const test = ++marks;
    let lacking = 0;
    let distinct = 0;
    for (let i = 3; i < notes.length; i++) {
      const figure = figureAt(notes, i);
      if (heldBy[figure] === this.#mark) continue;
      lacking++;
      if (testedBy[figure] !== test && ++distinct >= NEW_FIGURES) return true;
      testedBy[figure] = test;
    }
    return lacking > share * (notes.length - 3);
  }
}

function figureAt({ onset, pitch }: Notes, last: number): number {
  const key = pitch[last]!;
  const shape =
    ((key - pitch[last - 1]!) * 61 + key - pitch[last - 2]!) * 61 + key - pitch[last - 3]!;
  const span = Math.min(sixteenthAt(onset[last]! - onset[last - 3]!), 31);
  return scramble(shape * 32 + span) & (FIGURE_SLOTS - 1);
}
