// The bars of a score that is stored part by part. Where a bar begins depends on every part, so
// times are kept within their bars until all have been read.
import type { Quarters } from "../music/notes.ts";
import { isAtBarEnd, type SignKind } from "./repeats.ts";
import type { Score, Staff } from "./score.ts";

export interface BarNote {
  readonly into: Staff;
  /** Which of its part's staves it stands on. */
  readonly staff: number;
  at: Quarters;
  length: Quarters;
  pitch: number;
  readonly tiedOn: boolean;
  readonly tiedFrom: boolean;
}

/** A bar this near its meter's length is that long, but for rounded tuplets. */
const ROUNDING: Quarters = 0.06;

/** What all the parts say of one bar. */
export class Bar {
  /** Its length where the format states one, whatever the parts hold. */
  stated: Quarters = 0;
  /** Of its fullest part, so that a part that stops short stays in step. */
  length: Quarters = 0;
  /** With what is not printed, which may fill a bar but not overfill it. */
  hiddenLength: Quarters = 0;
  /** Of a whole bar's rest, which programs also write at full length into a pickup. */
  restLength: Quarters = 0;
  readonly notes: BarNote[] = [];
  readonly marks: { at: Quarters; readonly add: (time: Quarters) => void }[] = [];
  /** For each part in turn: its own meter's length, how far it reaches, and where its rows end. */
  readonly shares: { full: Quarters; reach: Quarters; notes: number; marks: number }[] = [];
  /** Each adds a mark to the score, given when the bar ends. */
  readonly endMarks: ((end: Quarters) => void)[] = [];
  /** Repeat-bar signs: how many bars back each looks, and for which notes. */
  readonly repeats: { back: number; covers: (note: BarNote) => boolean }[] = [];

  /** A segno, a coda, or words such as "D.C." that stand at some time in the bar. */
  addJumpSign(score: Score, kind: SignKind | undefined, at: Quarters): void {
    if (!kind) return;
    score.countMark();
    const add = (time: Quarters) => score.addRepeatSign(time, kind);
    if (isAtBarEnd(kind)) this.endMarks.push(add);
    else this.marks.push({ at, add });
  }
}

function lengthOf({ length, hiddenLength, restLength }: Bar, score: Score): Quarters {
  const full = score.barLength;
  if (!score.hasMeter) return Math.max(length, hiddenLength) || restLength || full;
  const filled = Math.max(length, Math.min(hiddenLength, full)) || restLength || full;
  return Math.abs(filled - full) < ROUNDING ? full : filled;
}

/**
 * One part may be in 9/8 against the others' 3/4, its dotted quarter as long as their quarter.
 * The length of the bar before holds if it is one of the two, and otherwise the shorter.
 */
function alignMeters(bar: Bar, before: Quarters): void {
  const { shares, notes, marks } = bar;
  if (shares.every(({ full }) => full === shares[0]!.full)) return;
  const short = Math.min(...shares.map(({ full }) => full));
  if (!shares.every(({ full }) => full === short || full === 1.5 * short)) return;
  const common = before === 1.5 * short ? before : short;
  for (const [i, share] of shares.entries()) {
    const scale = common / share.full;
    for (const note of notes.slice(shares[i - 1]?.notes, share.notes)) {
      note.at *= scale;
      note.length *= scale;
    }
    for (const mark of marks.slice(shares[i - 1]?.marks, share.marks)) mark.at *= scale;
    bar.stated = Math.min(Math.max(bar.stated, share.reach * scale), common);
  }
  bar.stated ||= common;
}

/** Puts the bars into the score, end to end. */
export function layOut(bars: readonly Bar[], score: Score): void {
  let start = 0;
  let length = 0;
  for (const [i, bar] of bars.entries()) {
    alignMeters(bar, length);
    for (const { at, add } of bar.marks) add(start + at);
    for (const { back, covers } of bar.repeats) {
      const earlier = bars[i - back];
      // Some programs write the notes out again beneath the sign.
      if (!earlier || bar.notes.some(covers)) continue;
      for (const note of earlier.notes) if (covers(note)) bar.notes.push(note);
      bar.length ||= earlier.length;
    }
    for (const note of bar.notes) {
      score.addNote(
        note.into,
        start + note.at,
        note.length,
        note.pitch,
        note.tiedOn,
        note.tiedFrom,
      );
    }
    length = bar.stated || lengthOf(bar, score);
    start += length;
    score.addBarline(start);
    for (const add of bar.endMarks) add(start);
  }
}
